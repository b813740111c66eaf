package scorecard

import (
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func TestJumps(t *testing.T) {
	caution := script{change: func(r *phase.RaceContext) { r.Flags.Caution = r.Time > 30 }}
	for name, c := range map[string]struct {
		race  script
		shots []sequence.Shot
		want  float64
	}{
		"cuts within a fight":         {script{}, []sequence.Shot{on(0, "1"), on(10, "3"), on(20, "2")}, 0},
		"away and back":               {script{}, []sequence.Shot{on(0, "1"), on(10, "4"), on(20, "2")}, 2},
		"to no car":                   {script{}, []sequence.Shot{on(0, "1"), on(10, "")}, 1},
		"a replay of the same car":    {script{}, []sequence.Shot{on(0, "1"), replayOn(20, "1", 5), on(28, "1")}, 2},
		"a second angle on a replay":  {script{}, []sequence.Shot{on(0, "1"), replayOn(20, "1", 5), replayOn(24, "2", 9), on(28, "1")}, 2},
		"two replays together":        {script{}, []sequence.Shot{on(0, "1"), replayOn(20, "1", 5), replayOn(24, "1", 15), on(28, "1")}, 3},
		"half the minute is cautions": {caution, []sequence.Shot{on(0, "1"), on(10, "4"), on(40, "1"), on(50, "5")}, 2},
	} {
		if got := c.race.coverage(aired("a", 60, c.shots...)).Following.JumpsPerMin; got != c.want {
			t.Errorf("%s: %g jumps a minute, want %g", name, got, c.want)
		}
	}
}

func TestTheLongestTimeWithoutTheLeader(t *testing.T) {
	for name, c := range map[string]struct {
		history []sequence.Aired
		want    float64
	}{
		"a car beside the leader":     {[]sequence.Aired{aired("a", 100, on(0, "3"))}, 0},
		"never":                       {[]sequence.Aired{aired("a", 100, on(0, "4"))}, 100},
		"a glimpse":                   {[]sequence.Aired{aired("a", 100, on(0, "4"), on(30, "1"), on(37, "4"))}, 100},
		"a proper look":               {[]sequence.Aired{aired("a", 100, on(0, "4"), on(30, "1"), on(39, "4"))}, 61},
		"a look across two sequences": {[]sequence.Aired{aired("a", 65, on(0, "4"), on(60, "1")), aired("b", 100, on(65, "2"), on(70, "4"))}, 60},
		"only in a replay":            {[]sequence.Aired{aired("a", 100, on(0, "4"), replayOn(30, "1", 5), on(50, "4"))}, 100},
	} {
		if got := (script{}).coverage(c.history...).Following.LeaderGapSec; got != c.want {
			t.Errorf("%s: %g s, want %g", name, got, c.want)
		}
	}
}

func TestFrontShareIsOfLiveTime(t *testing.T) {
	race := script{change: func(r *phase.RaceContext) { r.Cars[3].ClassPosition, r.Cars[4].ClassPosition = 5, 6 }}
	got := race.coverage(aired("a", 50, on(0, "4"), on(30, "5"), replayOn(40, "1", 5)))
	wantPercent(t, "FrontShare", got.Following.FrontShare, 75)
}

func TestPodiumPassesAndPayoff(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 1), pass(30, "1", "2", 3), pass(50, "1", "2", 4), pass(70, "1", "2", 2), pass(90, "1", "2", 2)}}
	got := race.coverage(aired("a", 120,
		on(0, "1"), on(12, "3"), // stays with the fight
		on(33, "4"),                       // leaves 3 s after the second pass
		on(45, "1"), replayOn(54, "1", 1), // cuts to a replay 4 s after the third
		on(60, "4"), replayOn(100, "1", 66), on(108, "4"))).Following
	wantPercent(t, "Payoff", got.Payoff, 33.3)
	wantPercent(t, "PodiumShown", got.PodiumShown, 75)
}

func TestWhichReplaysMattered(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 10), pass(20, "1", "2", 11), incident(30, "4")}}
	for name, c := range map[string]struct {
		replay []sequence.Shot
		want   float64
	}{
		"a pass with time on each side":  {[]sequence.Shot{replayOn(50, "2", 6)}, 100},
		"from two angles":                {[]sequence.Shot{replayOn(50, "4", 6), replayOn(53, "1", 9)}, 100},
		"no build-up":                    {[]sequence.Shot{replayOn(50, "1", 9)}, 0},
		"cut off":                        {[]sequence.Shot{replayOn(50, "1", 3)}, 0},
		"the wrong car":                  {[]sequence.Shot{replayOn(50, "5", 6)}, 0},
		"a pass far down the order":      {[]sequence.Shot{replayOn(50, "1", 16)}, 0},
		"the mistake before an incident": {[]sequence.Shot{replayOn(50, "4", 22)}, 100},
		"one of two":                     {[]sequence.Shot{replayOn(50, "1", 7.5), replayOn(55, "1", 40)}, 50},
	} {
		shots := append(append([]sequence.Shot{on(0, "5")}, c.replay...), on(58, "5"))
		wantPercent(t, name, race.coverage(aired("a", 70, shots...)).Following.ReplayWorth, c.want)
	}
}

func TestTheExecutorsShareOfTheAirtime(t *testing.T) {
	history := []sequence.Aired{
		aired("custom", 30, on(0, "1")), aired("model", 50, on(30, "1")), aired("guided", 65, on(50, "1")),
		aired("reflex", 75, on(65, "1")), aired("fallback", 95, on(75, "1")), aired("operator", 100, on(95, "1")),
	}
	history[0].By, history[1].By, history[3].By, history[5].By = "", sequence.ByModel, sequence.ByReflex, sequence.ByOperator
	history[2].Guided, history[4].Fallback = true, "the answer was late"
	got := Of(history)
	wantPercent(t, "ExecutorShare", got.ExecutorShare, 50)
	wantPercent(t, "GuidedShare", got.GuidedShare, 15)
}
