package director_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/sequence"
)

func TestEachOf200TakesPutsItsCarOnAirFirst(t *testing.T) {
	fights := func(s *racetest.Script, o *director.Options) {
		s.Gain["4"], s.Gain["6"], o.Config.Setup = racetest.Ramp(-1, 0, 260), racetest.Ramp(-1, 0, 135), racetest.Setup()
	}
	onAir(t, fights, func(t *testing.T, n night) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			car := strconv.Itoa(1 + rng.IntN(8))
			ok(t, n.Take(car))
			n.wantLive(t, car)
			pass(1.9)
			n.wantLive(t, car)
			pass(5 * rng.Float64())
		}
	})
}

func TestAHoldCountsDownAndCannotFreezeAReplay(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		if err := n.Replay(); err == nil {
			t.Error("a replay began with nothing to replay")
		}
		ok(t, n.Hold(true))
		if pass(45); n.View().HeldSec < 14 || n.View().HeldSec > 16 {
			t.Errorf("%v s of the hold are left", n.View().HeldSec)
		}
		if pass(55); n.View().Held {
			t.Error("the hold did not end")
		}
		ok(t, n.Replay())
		if pass(1); n.Hold(true) == nil {
			t.Error("a replay was held")
		}
	})
}

func TestAReplayHasATrueCountdown(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		var due, first float64
		for v := n.View(); !v.Shot.Replay(); v = n.View() {
			if v.Race.Time > 300 {
				t.Fatal("the spin was not replayed")
			}
			if v.NextInSec > 0 && v.Next.Story.Kind == sequence.StoryReplay && due == 0 {
				due, first = v.Race.Time+v.NextInSec, v.NextInSec
			}
			pass(0.2)
		}
		if began := n.View().Shot.Time; first < 2 || began < due-0.3 || began > due+0.3 {
			t.Errorf("counted down from %.1f s to %.1f, and it began at %.1f", first, due, began)
		}
	})
}

func TestTheReasonFollowsTheRace(t *testing.T) {
	onAir(t, func(s *racetest.Script, _ *director.Options) {
		s.Gain["3"] = racetest.Sum(racetest.Ramp(-1, 0, 110), racetest.Ramp(10, 14, 20))
	}, func(t *testing.T, n night) {
		ok(t, n.Take("3"))
		before := n.View().Reason
		if pass(6); !strings.Contains(before, "0.8 s behind") || !strings.Contains(n.View().Reason, "0.4 s behind") {
			t.Errorf("%q, and then %q", before, n.View().Reason)
		}
	})
}
