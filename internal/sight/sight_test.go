package sight_test

import (
	"testing"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func TestHowAPassReachedTheViewer(t *testing.T) {
	pass := phase.Event{Kind: phase.EventPass, Time: 100, Car: "4", Other: "5", Near: []string{"6"}}
	away := sequence.Shot{Time: 50, Car: "1"}
	for name, c := range map[string]struct {
		shots []sequence.Shot
		want  sight.Verdict
	}{
		"on the loser":               {[]sequence.Shot{{Time: 90, Car: "5"}}, sight.Live},
		"on a car beside them":       {[]sequence.Shot{{Time: 90, Car: "6"}}, sight.Live},
		"with a cut between the two": {[]sequence.Shot{{Time: 90, Car: "5"}, {Time: 100, Car: "4"}}, sight.Live},
		"arriving as it happened":    {[]sequence.Shot{away, {Time: 99.5, Car: "4"}}, sight.Missed},
		"in a replay":                {[]sequence.Shot{away, {Time: 120, Car: "4", ReplayOf: 97, Speed: 1}}, sight.Replayed},
		"in one that was cut off":    {[]sequence.Shot{away, {Time: 120, Car: "4", ReplayOf: 97, Speed: 1}, {Time: 123, Car: "1"}}, sight.Missed},
	} {
		if got := sight.In([]sequence.Aired{{Shots: c.shots}}, &pass, 140); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
