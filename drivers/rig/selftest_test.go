package rig

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

// A game is a simulator whose tape jumps at once. Its faults are its fields.
type game struct {
	problem          string
	deaf, noTape     bool
	frozen, oneSpeed bool
	missSec          float64

	began, jumpedAt time.Time
	car, camera     string
	// from is zero at the live edge.
	from, speed float64
}

func (g *game) now() float64 { return 5 + time.Since(g.began).Seconds() }

func (g *game) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

func (g *game) CanDelay() bool { return !g.oneSpeed }

func (g *game) Status() sequence.Status {
	return sequence.Status{Name: "game", Connected: g.problem == "", Problem: g.problem, Cameras: sim.UsualCameras()}
}

func (g *game) Picture() sim.Picture {
	p := sim.Picture{Car: g.car, Camera: g.camera, Cars: []string{"7", "9"}, OneSpeed: g.oneSpeed, Time: g.now(), TapeSec: g.now()}
	if p.Live, p.Speed, p.TapeTime = g.from == 0, 1, g.now()-1; !p.Live {
		p.Speed, p.TapeTime = g.speed, g.from
		if !g.frozen {
			p.TapeTime += g.speed * time.Since(g.jumpedAt).Seconds()
		}
	}
	return p
}

func (g *game) Do(_ context.Context, step sequence.Step) error {
	args := step.Payload
	switch {
	case g.deaf:
	case step.Intent == sequence.IntentShowLiveCam:
		g.car, g.camera = args.Text("carNum"), args.Text("camGroup")
	case g.noTape:
	case step.Intent == sequence.IntentReplay:
		g.from, g.speed, g.jumpedAt = args.Number("sessionTime")+g.missSec, args.Number("speed"), time.Now()
	case args.Number("delayMs") > 0:
		g.from, g.speed, g.jumpedAt = g.now()-args.Number("delayMs")/1000, 1, time.Now()
	default:
		g.from = 0
	}
	return nil
}

// A studio switches scenes and speaks.
type studio struct {
	scene    string
	switches int
	silence  error
}

func (s *studio) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentSwitchScene, sequence.IntentAnnounce)
}

func (s *studio) Status() sequence.Status {
	return sequence.Status{Name: "studio", Connected: true, Scenes: []string{"Race", "Break"}, Scene: s.scene}
}

func (s *studio) Do(_ context.Context, step sequence.Step) error {
	if step.Intent == sequence.IntentAnnounce {
		return s.silence
	}
	s.scene, s.switches = step.Payload.Text("sceneName"), s.switches+1
	return nil
}

func (g *game) run(ctx context.Context, s *studio, test selfTest) Report {
	g.began, g.car, g.camera = time.Now(), "7", "Chase"
	test.devices = []sequence.Device{g, s}
	return test.run(ctx)
}

func outcomes(r Report) string {
	var parts []string
	for _, c := range r.Findings {
		if c.Verdict != Fine {
			parts = append(parts, c.Name+" "+string(c.Verdict))
		}
	}
	return strings.Join(parts, ", ")
}

func TestEachFaultFailsItsOwnCheckAndEverythingIsPutBack(t *testing.T) {
	for name, c := range map[string]struct {
		game       game
		want, says string
	}{
		"healthy":     {says: "the picture ran 8s behind"},
		"one speed":   {game{oneSpeed: true}, "slow motion skipped, delay skipped", "normal speed only"},
		"not running": {game{problem: "start the game"}, "simulator FAILED", "start the game"},
		"deaf":        {game{deaf: true}, "camera cut FAILED", "the simulator shows #7 on Chase, live"},
		"no tape":     {game{noTape: true}, "replay FAILED", "did not happen within 25s"},
		"frozen tape": {game{frozen: true}, "replay FAILED", "plays at 0.00 times"},
		"wide seeks":  {game{missSec: 2}, "replay warning, slow motion warning", "landed 2.00 s from"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &studio{scene: "Race"}
			r := c.game.run(t.Context(), s, selfTest{})
			if outcomes(r) != c.want || r.Passed == strings.Contains(c.want, "FAILED") || !strings.Contains(r.Text, c.says) {
				t.Errorf("%s: want %q and %q in:\n%s", name, c.want, c.says, r.Text)
			}
			if p := c.game.Picture(); !p.Live || p.Car != "7" || p.Camera != "Chase" || s.scene != "Race" || s.switches != 2 {
				t.Errorf("%s: left %+v and %+v", name, p, s)
			}
		})
	}
}

func TestInterruptedTestFailsAndPutsThePictureBackToItsDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		g := &game{}
		r := g.run(ctx, &studio{scene: "Race"}, selfTest{delay: 5 * time.Second, found: func(c Finding) {
			if c.Name == "replay" {
				cancel()
			}
		}})
		if p := g.Picture(); r.Passed || int(p.Time-p.TapeTime+0.5) != 5 || p.Car != "7" {
			t.Errorf("left %+v after:\n%s", p, r.Text)
		}
	})
}

func TestReportHoldsNoSecret(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const key, password = "key-123", `pass"word`
		g := &game{problem: password + " is wrong"}
		r := g.run(t.Context(), &studio{scene: "Race", silence: errors.New("refused " + key)}, selfTest{secrets: []string{"", key, password}})
		if text := r.Text; strings.Contains(text, key) || strings.Contains(text, "word") || !strings.Contains(text, "refused [secret]") {
			t.Error(text)
		}
	})
}

func TestRigWithNothingToTryDoesNotPass(t *testing.T) {
	if r := new(selfTest).run(t.Context()); r.Passed || !strings.Contains(r.Summary, "nothing to try") {
		t.Error(r)
	}
}
