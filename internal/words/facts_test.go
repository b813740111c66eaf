package words

import "testing"

func TestPlainTextHoldsNoPlaceholder(t *testing.T) {
	for name, want := range map[string]string{
		"${targetDriver}": "{targetDriver}", "$${targetDriver}": "{targetDriver}", "$$$var(x)": "var(x)", "Ca$h Racing": "Ca$h Racing",
	} {
		if got := Plain(name, 40); got != want {
			t.Errorf("%q becomes %q, want %q", name, got, want)
		}
	}
}
