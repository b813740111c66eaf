package acc

import (
	"math"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestASessionAndItsFrame(t *testing.T) {
	w := onAir(t)
	w.rain, w.cars[1].location, w.cars[2].location, w.cars[0].last, w.cars[0].best = 3, 3, 0, 40.5, 40.5
	before := w.session
	w.run(stepSec)
	if w.session != before {
		t.Error("an unchanged session was published again")
	}
	equal(t, "session", w.session.Session, phase.Session{
		ID: w.session.ID, Type: phase.Race, Track: "Monza", TrackLengthM: 2000, TotalTimeSec: 600, Cautions: phase.LocalCautions,
	})
	equal(t, "entry", w.session.Cars[0], timing.Entry{Number: "7", Driver: "Zoë Driver7", Class: "GT3", Model: "Ferrari 296 GT3", Team: "Team"})
	var cameras []string
	for _, group := range w.session.CameraGroups {
		cameras = append(cameras, group.Name)
	}
	equal(t, "cameras", cameras, []string{
		"Drivable/Chase", "Drivable/Cockpit", "Helicam", "Onboard/Onboard0", "Onboard/Onboard3", "pitlane", "set1", "set2",
	})
	equal(t, "the device's cameras", w.client.status(w.now).Cameras, w.session.CameraGroups)

	f := w.frame
	f.Time, f.TimeRemainSec = math.Round(f.Time*1000)/1000, math.Round(f.TimeRemainSec*1000)/1000
	for i := range f.Cars {
		f.Cars[i].Pct = math.Round(f.Cars[i].Pct*1e4) / 1e4
	}
	equal(t, "frame", f, timing.Frame{Time: 102.1, State: phase.Racing, TimeRemainSec: 497.9, Rain: true, TimesLaps: true, OnCamera: "7", Cars: []timing.Sample{
		{Present: true, Laps: 2, Pct: 0.5525, LastLapSec: 40.5, BestLapSec: 40.5},
		{Present: true, Pit: true, Laps: 2, Pct: 0.5425},
		{},
		{Present: true, Laps: 2, Pct: 0.5225},
	}})
}

func TestKindsAndStages(t *testing.T) {
	for _, c := range []struct {
		kind, stage uint8
		want        phase.SessionType
		state       phase.State
	}{
		{0, 5, phase.Practice, phase.Racing},
		{4, 4, phase.Qualify, phase.Grid},
		{9, 6, phase.Qualify, phase.Checkered},
		{10, 2, phase.Race, phase.Grid},
		{10, 3, phase.Race, phase.Pacing},
		{10, 4, phase.Race, phase.Pacing},
		{10, 6, phase.Race, phase.Racing},
		{10, 8, phase.Race, phase.Cooldown},
		{99, 5, "", phase.Racing},
	} {
		w := wire(t, newGame(), passwords)
		w.kind, w.stage = c.kind, c.stage
		if w.run(1); w.session.Type != c.want || w.frame.State != c.state {
			t.Errorf("kind %d, stage %d: %s, %s", c.kind, c.stage, w.session.Type, w.frame.State)
		}
	}
}

func TestNoTimeLimitNeverEndsARace(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.length = 0
	if w.run(90); w.frame.State != phase.Racing || w.frame.TimeRemainSec != 0 || w.session.TotalTimeSec != 0 {
		t.Errorf("%+v, %+v", w.session.Session, w.frame)
	}
}

func TestNewSessions(t *testing.T) {
	for name, change := range map[string]func(*wired){
		"index":            func(w *wired) { w.index++ },
		"kind":             func(w *wired) { w.kind = 4 },
		"restart":          func(w *wired) { w.time = 0 },
		"back to the grid": func(w *wired) { w.stage = 2 },
		"another track":    func(w *wired) { w.registered, w.track = false, "Spa" },
	} {
		w := onAir(t)
		id := w.session.ID
		change(w)
		w.cars, w.focus = w.cars[2:], 1004
		if w.run(7); w.session.ID == id || w.session.Track != w.track {
			t.Errorf("%s: the session is %+v", name, w.session.Session)
		}
		equal(t, name+": roster", w.numbers(), []string{"911", "54"})
		equal(t, name+": changes by hand", w.client.status(w.now).Manual, 0)
	}
}

func TestALateDatagramIsNoRestart(t *testing.T) {
	w := onAir(t)
	id, old := w.session.ID, w.sessionUpdate()
	w.run(0.3)
	w.send(old)
	if w.run(1); w.session.ID != id || math.Abs(w.frame.Time-w.time) > 0.001 {
		t.Errorf("session %s at %v", w.session.ID, w.frame.Time)
	}
}

func TestAPauseStopsTheClock(t *testing.T) {
	w := onAir(t)
	before := w.frame.Time
	w.now = w.now.Add(2 * askEvery)
	w.report()
	equal(t, "time", w.frame.Time, before)
}

func TestDriverSwapsAndLateTeamMates(t *testing.T) {
	w := onAir(t)
	first := w.session
	w.cars[0].driver = 1
	w.run(stepSec)
	equal(t, "driver", w.session.Cars[0].Driver, "Zoë Relief")
	equal(t, "the earlier session's driver", first.Cars[0].Driver, "Zoë Driver7")
	w.wantLog()

	w.cars[0].drivers, w.cars[0].driver = append(w.cars[0].drivers, "Third\r\nMan"), 2
	w.run(3)
	w.wantLog("entries")
	equal(t, "driver", w.session.Cars[0].Driver, "Zoë Third Man")
	equal(t, "session", w.session.ID, first.ID)
}

func TestCarsLeaveAndJoin(t *testing.T) {
	w := onAir(t)
	w.cars[1].silent = true
	if w.run(2); w.frame.Cars[1].Present || math.Abs(w.frame.Time-w.time) > 0.001 {
		t.Errorf("at %v the frame is %+v", w.time, w.frame)
	}
	twin := *w.cars[0]
	twin.index, twin.model = 2000, 61
	w.cars = append([]*gameCar{&twin, w.cars[0]}, w.cars[2:]...)
	w.run(3)
	w.wantLog("entries")
	equal(t, "roster", w.numbers(), []string{"7", "911", "54", "7-2"})
	equal(t, "class", w.session.Cars[3].Class, "GT4")
	w.do(shot("7-2", ""))
	w.run(stepSec)
	equal(t, "on camera", w.frame.OnCamera, "7-2")
}

func TestTooManyCars(t *testing.T) {
	w := wire(t, newGame(), passwords)
	for i := range timing.MaxCars {
		w.cars = append(w.cars, &gameCar{index: uint16(i), location: 1})
	}
	w.run(3)
	w.wantStatus(true, "limit of 256")
	w.wantLog("register", "entries", "track")
	must(t, new(timing.Tracker).SetSession(*w.session))
}

// Wherever on the lap the client joins and whichever turns first, counter or
// spline, and through lost datagrams, laps plus fraction is the true distance.
func TestDistanceNeverJumpsALap(t *testing.T) {
	for _, lag := range []float64{-0.04, 0, 0.04} {
		for _, start := range []float64{-0.05, 0.3, 0.7, 0.97, 1, 3.02, 3.97} {
			w := wire(t, newGame(), passwords)
			c := w.cars[0]
			c.dist, c.counterLag = start, lag
			w.time, c.crossedAt = (start+0.06)*40, 0
			if laps := c.counter(); laps > 0 {
				c.crossedAt = (float64(laps) + lag + 0.06) * 40
			}
			sent, seen := 0, 0
			w.lose = func(d []byte) bool { sent++; return d[0] == 3 && sent%7 == 0 }
			w.onFrame = func(u sim.Update) {
				if s := u.Frame.Cars[0]; s.Present {
					if seen++; math.Abs(float64(s.Laps)+s.Pct-c.dist) > 0.01 {
						t.Fatalf("lag %v, from %v: %+v at %v", lag, start, s, c.dist)
					}
				}
			}
			if w.run(90); seen < 700 {
				t.Errorf("the car was in %d frames", seen)
			}
		}
	}
}

func BenchmarkSecondOf64Cars(b *testing.B) {
	w := onAir(b)
	for i := range 60 {
		w.cars = append(w.cars, &gameCar{index: uint16(i), number: int32(100 + i), location: 1, speed: 50})
	}
	w.run(2)
	var second [][]byte
	w.lose = func(d []byte) bool { second = append(second, d); return true }
	w.run(1)
	for b.Loop() {
		w.client.session.latest.time = 0
		for _, d := range second {
			w.client.receive(w.now, d)
			w.client.tick(w.now)
		}
	}
}
