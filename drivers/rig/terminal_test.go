package rig

import (
	"testing"

	"github.com/director/director/sequence"
)

func TestClock(t *testing.T) {
	for seconds, want := range map[float64]string{-1.5: "-0:01.5", 750.5: "12:30.5", 90_000: "25:00:00.0", 1_790_000_000: "14:13:20.0"} {
		if got := Clock(seconds); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}

func TestNamesStayTextInTheNews(t *testing.T) {
	var told string
	r, err := New(NewSettings(), &Options{OnNews: func(line string) { told = line }})
	must(t, err)
	aired := sequence.Aired{Start: 3725.9, End: 3738}
	aired.Sequence.Name, aired.Reason = "Ann\x1b[2J\r\n\u202e%d", "a reason"
	if r.tell(describeAired(aired)); told != "1:02:05  12 s  Ann [2J   %d: a reason" {
		t.Errorf("told %q", told)
	}
}
