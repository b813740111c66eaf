package discord

import (
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	for message, want := range map[string]string{
		"Car #7 (Jean-Luc) sets 1:23.456!": "Car #7 (Jean-Luc) sets 1:23.456!",
		"**x_X_x** ~~a~~ ||b|| `c` \\":     "\\*\\*x\\_X\\_x\\*\\* \\~\\~a\\~\\~ \\|\\|b\\|\\| \\`c\\` \\\\",
		"<@&12> @here":                     `\<\@&12> \@here`,
		"[win](https://example.com)":       `\[win\](https:\/\/example.com)`,
		"# big\r\n> quote":                 `\# big > quote`,
		" -# small":                        `\-# small`,
		"12. place":                        `12\. place`,
		"a" + strings.Repeat("*", 1999):    "a" + strings.Repeat(`\*`, 999),
		strings.Repeat("🏁", 2000):          strings.Repeat("🏁", 1000),
	} {
		if got := plain(message); got != want {
			t.Errorf("plain(%.40q) = %.60q, want %.60q", message, got, want)
		}
	}
}
