package cli

import "testing"

func TestClock(t *testing.T) {
	for seconds, want := range map[float64]string{-1.5: "-0:01.5", 750.5: "12:30.5", 90_000: "25:00:00.0", 1_790_000_000: "14:13:20.0"} {
		if got := Clock(seconds); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}
