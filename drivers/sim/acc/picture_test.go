package acc

import (
	"cmp"
	"math"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

var backToLive = sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{})

func replayOf(at float64, car, camera string) sequence.Step {
	return sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: at, CarNum: car, CamGroup: camera, DurationMs: 8000})
}

func (w *wired) wantManual(n int) {
	w.t.Helper()
	w.run(0.3)
	equal(w.t, "changes by hand", w.client.status(w.now).Manual, n)
}

func TestShots(t *testing.T) {
	w := onAir(t)
	for _, c := range [][3]string{
		{"23", "SET2", "focus 1002 set2/CameraB1"},
		{"911", "set2", "focus 1003 /"},
		{"911", "Onboard/Onboard3", "focus 1003 Onboard/Onboard3"},
		{"911", "onboard/onboard0", "focus 1003 Onboard/Onboard0"},
		{"54", "", "focus 1004 /"},
	} {
		w.do(shot(c[0], c[1]))
		w.run(2)
		w.wantLog(c[2])
		equal(t, "on camera", w.frame.OnCamera, c[0])
	}
	w.wantManual(0)
	wantError(t, w.client.do(w.now, shot("1001", "")), `number "1001"`)
	wantError(t, w.client.do(w.now, shot("", "set1")), "no car")
	wantError(t, w.client.do(w.now, shot("7", "Helicopter")), `did you mean "Helicam"`)
	wantError(t, w.client.do(w.now, sequence.Step{Intent: sequence.IntentAnnounce}), "cannot do")
}

func TestAnIgnoredShotIsSentAgainThenReported(t *testing.T) {
	const sent = "focus 1002 Helicam/Helicam"
	w := onAir(t)
	w.deaf = 3
	w.do(shot("23", "Helicam"))
	w.run(5)
	w.wantLog(sent, sent, sent)
	w.wantStatus(true, "ignoring camera commands")

	w.deaf = 1
	w.do(shot("23", "Helicam"))
	w.run(5)
	w.wantLog(sent, sent)
	w.wantStatus(true, "")
}

func TestOnlyAPersonsChangesAreManual(t *testing.T) {
	w := onAir(t)
	w.camera = "CameraTV2"
	w.wantManual(0)

	// Two quick shots, the second of them back to the first view, reach the game one by one.
	w.do(shot("23", "set2"))
	w.do(shot("7", "set1"))
	second := w.toGame[1]
	w.toGame = w.toGame[:1]
	w.run(stepSec)
	w.handle(second)
	w.wantManual(0)
	equal(t, "set", w.set, "set1")

	w.focus = 1002
	w.wantManual(1)
	w.set, w.camera = "Onboard", "Onboard0"
	w.wantManual(2)
	w.camera = "Onboard3"
	w.wantManual(3)

	w.cars[1].silent, w.focus = true, 1001
	w.wantManual(3)

	w.replayLeft, w.beforeReplay = 1, func() { w.focus = 1003 }
	w.run(3)
	w.wantManual(4)
}

func TestAPersonWinsOverAShotOnItsWay(t *testing.T) {
	w := onAir(t)
	w.deaf, w.focus = 1, 1004
	w.do(shot("23", ""))
	w.run(3)
	w.wantLog("focus 1002 /")
	w.wantManual(1)
}

func TestAReplayEndsByItself(t *testing.T) {
	w := onAir(t)
	w.run(20)
	w.do(replayOf(110, "911", "set1"))
	w.run(9)
	w.do(backToLive)
	w.run(2)
	w.wantLog("replay 110.0 8.0 1003 set1/CameraTV1")
	w.wantManual(0)
}

func TestAShotOutlastsTheEndOfAReplay(t *testing.T) {
	w := onAir(t)
	w.do(replayOf(101, "911", "Helicam"))
	w.run(4)
	w.do(backToLive)
	w.do(shot("23", "set2"))
	w.run(2)
	w.wantLog("replay 101.0 8.0 1003 Helicam/Helicam", "replay 106.0 0.0 -1 /", "focus 1002 set2/CameraB1", "focus 1002 set2/CameraB1")
	if w.replayLeft > 0 || w.focus != 1002 || w.set != "set2" {
		t.Errorf("%v s of replay left, on %d %s", w.replayLeft, w.focus, w.set)
	}
	w.wantManual(0)
}

func TestReplaysThatTheGameIgnores(t *testing.T) {
	w := onAir(t)
	w.deaf = 3
	w.do(replayOf(101, "", ""))
	w.run(6)
	w.wantStatus(true, "did not start a replay")

	w.do(replayOf(101, "", ""))
	w.run(1)
	w.wantStatus(true, "")
	w.deaf = 4
	w.do(backToLive)
	w.do(shot("23", ""))
	w.run(5)
	w.wantStatus(true, "did not end a replay")
	w.run(4)
	equal(t, "on camera once it has ended", w.frame.OnCamera, "23")
}

func TestAReplaysViewIsConfirmedAndSentAgain(t *testing.T) {
	for car, want := range map[string]string{"911": "focus 1003 Helicam/Helicam", "": "focus -1 Helicam/Helicam"} {
		w := onAir(t)
		w.replayKeepsView = true
		w.do(replayOf(101, car, "Helicam"))
		w.run(3)
		equal(t, "what followed the request", w.log[1:], []string{want})
		if shown := w.client.shown(); shown.Live || shown.Car != cmp.Or(car, "7") || shown.Camera != "Helicam" || len(shown.Cars) != 4 {
			t.Errorf("showing %+v", shown)
		}
		w.wantManual(0)
	}
}

func TestAShotAfterARequestForAReplayWins(t *testing.T) {
	w := onAir(t)
	w.do(replayOf(101, "911", "Helicam"))
	w.do(shot("23", "set2"))
	w.run(3)
	w.wantLog("replay 101.0 8.0 1003 Helicam/Helicam", "focus 1002 set2/CameraB1")
}

func TestReplaysThatKeepFailingTurnOffForAWhile(t *testing.T) {
	w := onAir(t)
	w.deaf = 9
	for range 3 {
		w.do(replayOf(101, "", ""))
		w.run(1)
		equal(t, "seeking", w.client.status(w.now).Seeking, true)
		w.run(5)
	}
	w.wantStatus(true, "replays are off")
	equal(t, "off", w.client.status(w.now).Off, []string{sequence.IntentReplay})
	wantError(t, w.client.do(w.now, replayOf(101, "", "")), "replays are off")

	w.run(600)
	w.do(replayOf(101, "", ""))
	w.run(10)
	w.do(shot("23", ""))
	w.run(1)
	if s := w.client.status(w.now); s.Off != nil || s.Problem != "" || s.Seeking || s.SeekSec != stepSec || s.CutSec != stepSec {
		t.Errorf("after a replay and a cut that worked: %+v", s)
	}
}

func TestReplayTimesAreTheGames(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.stage, w.time = 3, 0
	w.run(60)
	wantError(t, w.client.do(w.now, replayOf(30, "", "")), "before the session starts")
	w.stage, w.log = 5, nil
	w.run(20)
	if math.Abs(w.frame.Time-80) > 0.2 {
		t.Fatalf("the time is %v after 80 s", w.frame.Time)
	}
	wantError(t, w.client.do(w.now, replayOf(90, "", "")), "in the past")
	w.do(replayOf(w.frame.Time-5, "", ""))
	w.do(sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: 50}))
	w.run(1)
	w.wantLog("replay 15.0 8.0 -1 /", "replay 0.1 10.0 -1 /")
}

func TestTimingNeverFollowsTheTape(t *testing.T) {
	for name, c := range map[string]struct {
		behind float64
		clock  bool
		frames int
	}{
		"live timing":              {frames: 100},
		"cars from the tape":       {behind: 3, frames: 20},
		"cars and clock from tape": {behind: 30, clock: true, frames: 20},
	} {
		w := onAir(t)
		id := w.session.ID
		w.tapeBehind, w.tapeClock, w.frames = c.behind, c.clock, 0
		w.onFrame = func(u sim.Update) {
			if s := u.Frame.Cars[0]; math.Abs(float64(s.Laps)+s.Pct-w.cars[0].dist) > 1e-4 || math.Abs(u.Frame.Time-w.time) > 0.001 {
				t.Fatalf("%s: at %v the frame is %+v", name, w.time, u.Frame)
			}
		}
		w.do(replayOf(101, "", ""))
		if w.run(10); w.session.ID != id || w.frames < c.frames-2 || w.frames > c.frames {
			t.Errorf("%s: %d frames, of session %s", name, w.frames, w.session.ID)
		}
	}
}
