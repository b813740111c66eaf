package lmu

import (
	"errors"
	"go/build"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/simtest"
	"github.com/director/director/internal/harness/lmutest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	simtest.Run(t, func(t *testing.T) sim.Source {
		t.Parallel()
		race := underWay()
		race.Speed = 2
		s, err := New(lmutest.New(t, race).Listen(), nil)
		must(t, err)
		t.Cleanup(func() { must(t, s.Close()) })
		return s
	})
}

func TestItNeedsOnlyThePublicAPI(t *testing.T) {
	adapter, err := build.ImportDir(".", 0)
	must(t, err)
	for _, path := range adapter.Imports {
		if strings.Contains(path, "/internal") {
			t.Errorf("the adapter imports %s, which a stranger's could not", path)
		}
	}
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for typed, addr := range map[string]string{
		"": "127.0.0.1:6397", " 10.0.0.2:7000\n": "10.0.0.2:7000", "sim-pc": "sim-pc:6397", ":7000": "127.0.0.1:7000",
		"HTTP://localhost:6397/": "localhost:6397", "[::1]:6397": "[::1]:6397",
		"6397": "", "https://sim-pc": "", "sim-pc:70000": "", "sim-pc:0": "", "sim pc": "", "me:secret@sim-pc": "", "sim-pc/rest": "",
	} {
		if g, err := newGame(typed, nil); addr == "" {
			wantRefusal(t, err, "should look like 127.0.0.1:6397")
		} else if err != nil || g.addr != addr {
			t.Errorf("%q gives %+v, %v; want %s", typed, g, err, addr)
		}
	}
}

func TestEachMishapHasALampAndPasses(t *testing.T) {
	everyCar := func(change func(*lmutest.Car)) lmutest.Conditions {
		return lmutest.Conditions{Edit: func(timing *lmutest.Timing) {
			for i := range timing.Cars {
				change(&timing.Cars[i])
			}
		}}
	}
	redirect := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) }
	for name, c := range map[string]struct {
		lmutest.Conditions
		lamp string
	}{
		"down":          {lmutest.Conditions{Down: true}, "does not answer at stand-in.invalid:6397; start the game"},
		"menus":         {lmutest.Conditions{Reply: replying(400, "")}, "no session; join one"},
		"empty body":    {lmutest.Conditions{Reply: replying(200, "")}, "no session"},
		"null":          {lmutest.Conditions{Reply: replying(200, "null\n")}, "no session"},
		"empty object":  {lmutest.Conditions{Reply: replying(200, "{}")}, "no session"},
		"no cars":       {lmutest.Conditions{Edit: func(t *lmutest.Timing) { t.Cars = []lmutest.Car{} }}, "no session"},
		"too many cars": {lmutest.Conditions{Edit: func(t *lmutest.Timing) { t.Cars = make([]lmutest.Car, 257) }}, "the limit is 256"},
		"hung":          {lmutest.Conditions{Lag: time.Minute}, "takes over 2s to answer"},
		"a web page":    {lmutest.Conditions{Reply: replying(200, "<html>")}, "not the JSON that was expected"},
		"changed value": {lmutest.Conditions{Reply: replying(200, `{"gamePhase":"GREEN"}`)}, "unknown kind of value for gamePhase"},
		"redirect":      {lmutest.Conditions{Reply: redirect}, "sessionInfo has status 302"},
		"too large":     {lmutest.Conditions{Reply: replying(200, strings.Repeat(" ", maxReply+1))}, "over the limit of 4 MiB"},
		"saved replay":  {everyCar(func(c *lmutest.Car) { c.Control = 3 }), "saved replay"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := &booth{T: t, game: lmutest.New(t, underWay())}
				b.game.Set(c.Conditions)
				b.sim = connect(t, b.game, Options{})
				var ids []string
				// The mishap comes once before the director has met the game, and once after.
				for range 2 {
					b.game.Set(c.Conditions)
					b.run(0.5)
					before := b.frames
					b.run(2.5)
					b.wantLamp(false, c.lamp)
					wantRefusal(t, b.sim.Do(t.Context(), cutTo("33", "")), c.lamp)
					want(t, "the frames meanwhile", b.frames, before)
					want(t, "the picture", b.sim.Picture(), sim.Picture{})

					b.game.Set(lmutest.Conditions{})
					b.run(3)
					b.wantLamp(true, "")
					b.do(cutTo("33", "Chase"))
					b.run(1)
					b.wantScreen(1, "SWINGMAN", false)
					ids = append(ids, b.session.ID)
				}
				want(t, "the session after the mishap", ids[1], ids[0])
			})
		})
	}
}

func TestABlipLightsNoLamp(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.game.Set(lmutest.Conditions{Reply: replying(200, "")})
		b.run(1)
		b.wantLamp(true, "")
	})
}

func TestASlowGameIsStillDirected(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.game.Set(lmutest.Conditions{Lag: 450 * time.Millisecond})
		before := b.frames
		b.do(cutTo("33", "Nose"))
		b.run(15)
		b.wantLamp(true, "answers slowly")
		b.wantScreen(1, "NOSECAM", false)
		if b.frames-before < 10 || b.sim.Status().Manual > 0 {
			b.Errorf("%d frames came, and the status is %+v", b.frames-before, b.sim.Status())
		}
		b.game.Set(lmutest.Conditions{})
		b.run(12)
		b.wantLamp(true, "")
	})
}

func TestAPauseHasALampAndNoFrames(t *testing.T) {
	inBooth(t, func(b *booth) {
		before, at := b.frames, b.frame.Time
		b.edit(func(t *lmutest.Timing) { t.Info.Phase, t.Info.Time = 9, at })
		b.run(5)
		b.wantLamp(true, "paused")
		if b.frames > before+1 {
			b.Errorf("%d frames came during the pause", b.frames-before)
		}
	})
}

func TestARestartOrAnotherSessionGetsANewID(t *testing.T) {
	inBooth(t, func(b *booth) {
		for name, change := range map[string]func(){
			"restart": func() { b.game.Restart(lmutest.Options{Race: underWay().Race}) },
			"session": func() { b.edit(func(t *lmutest.Timing) { t.Info.Session = "RACE2" }) },
			"track":   func() { b.edit(func(t *lmutest.Timing) { t.Info.Track = "Another" }) },
			"server":  func() { b.edit(func(t *lmutest.Timing) { t.Info.Server = "Another" }) },
		} {
			id := b.session.ID
			change()
			if b.run(3); b.session.ID == id {
				b.Errorf("a new %s kept the ID", name)
			}
			b.wantLamp(true, "")
		}
	})
}

func TestASlowReaderGetsTheLatestFramesAndTheRoster(t *testing.T) {
	inBooth(t, func(b *booth) {
		b.edit(func(t *lmutest.Timing) { t.Cars[0].Driver = "Relief Driver" })
		time.Sleep(time.Minute)
		b.run(0.01)
		if late := b.game.Timing().Info.Time - b.frame.Time; late > 0.5 || b.numberOf("Relief Driver") != "501" {
			b.Errorf("the last frame is %.1f s old, with the roster %v", late, b.session.Cars)
		}
		must(b, b.sim.Close())
		if _, err := b.sim.Next(b.Context()); !errors.Is(err, io.EOF) {
			b.Errorf("after Close, Next returns %v", err)
		}
		b.wantLamp(false, "closed")
	})
}
