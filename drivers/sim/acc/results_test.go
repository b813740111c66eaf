package acc

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"os"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func accidentOf(index int32) []byte { return encode(uint8(7), uint8(4), "Accident", int32(5), index) }

func (w *wired) place(positions ...uint16) {
	for i, c := range w.cars {
		c.position = positions[i]
	}
}

func TestTheGridIsTheOrderBeforeTheFormationLap(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.stage, w.time = 2, 0
	w.place(2, 1, 4, 3)
	w.run(2)
	for _, w.stage = range []uint8{3, 5} {
		w.place(1, 2, 3, 4)
		w.run(2)
	}
	for i, grid := range []int{2, 1, 4, 3} {
		equal(t, "grid", w.session.Cars[i].Grid, grid)
		equal(t, "position", w.frame.Cars[i].Position, i+1)
	}
}

func TestJoiningLateGivesPositionsButNoGrid(t *testing.T) {
	w := wire(t, newGame(), passwords)
	w.place(2, 1, 4, 3)
	w.cars[1].location, w.cars[1].last, w.cars[1].best, w.cars[1].speed = 0, 60, 60, 0
	w.run(2)
	equal(t, "a car in the garage", w.frame.Cars[1], timing.Sample{Position: 1, Laps: 2, LastLapSec: 60, BestLapSec: 60})
	equal(t, "its grid", w.session.Cars[1].Grid, 0)
}

func TestAnInvalidLapIsMarkedAndTheNextIsNot(t *testing.T) {
	w := onAir(t)
	w.cars[0].cut, w.cars[0].counterLag = true, 0.02
	marked := map[int]bool{}
	w.onFrame = func(u sim.Update) {
		car := u.Frame.Cars[0]
		marked[car.Laps] = marked[car.Laps] || car.Invalid
	}
	w.run(30)
	equal(t, "invalid laps", marked, map[int]bool{2: true, 3: false})
	equal(t, "the best lap", w.frame.Cars[0].BestLapSec, 0)
}

func TestTheBestLapIsTheGamesEvenWhenADatagramIsLost(t *testing.T) {
	w := onAir(t)
	for _, best := range []float64{39.5, 41.2, 0} {
		w.cars[0].best, w.cars[0].silent = best, false
		w.run(1)
		equal(t, "the best lap", w.frame.Cars[0].BestLapSec, best)
		w.cars[0].silent = true
		w.run(1)
		equal(t, "a silent car", w.frame.Cars[0], timing.Sample{BestLapSec: best})
	}
}

func TestThePositionsOnTheResultScreenArrive(t *testing.T) {
	w := onAir(t)
	w.stage = 8
	w.place(4, 1, 2, 3)
	for _, c := range w.cars {
		c.location = 0
	}
	w.run(1)
	equal(t, "the state", w.frame.State, phase.Cooldown)
	equal(t, "the first car on the road", w.frame.Cars[0], timing.Sample{Position: 4, Laps: 2})
}

func TestATrackStaysWetAfterTheRain(t *testing.T) {
	w := onAir(t)
	for wetness, want := range map[uint8]bool{0: false, 2: false, 3: true, 10: true} {
		w.wetness = wetness
		w.run(1)
		equal(t, "wet and raining", []bool{w.frame.Wet, w.frame.Rain}, []bool{want, false})
	}
}

func TestAnAccidentIsInOneFrame(t *testing.T) {
	w := onAir(t)
	var crashed []string
	w.onFrame = func(u sim.Update) {
		for i, car := range u.Frame.Cars {
			if car.Accident {
				crashed = append(crashed, u.Session.Cars[i].Number)
			}
		}
	}
	w.send(accidentOf(1003))
	w.send(accidentOf(5))
	w.run(2)
	equal(t, "accidents", crashed, []string{"911"})
}

// playCapture feeds a client what the game sent in a real capture.
func playCapture(t *testing.T) (c client, updates []sim.Update) {
	data, err := os.ReadFile(testenv.Shared(t, "acc", "zolder-one-car.jsonl"))
	must(t, err)
	c = newClient(usualAddr, Options{}, func([]byte) {}, func(u sim.Update) { updates = append(updates, u) })
	start := time.Date(2026, 6, 1, 14, 0, 0, 0, time.UTC)
	for line := range bytes.Lines(data) {
		var captured struct {
			T         float64
			From, Hex string
		}
		must(t, json.Unmarshal(line, &captured))
		datagram, err := hex.DecodeString(captured.Hex)
		must(t, err)
		now := start.Add(time.Duration(captured.T * float64(time.Second)))
		if captured.From == "game" {
			if parse(datagram) == nil && datagram[0] != 7 {
				t.Errorf("the datagram at %v s was not understood", captured.T)
			}
			c.receive(now, datagram)
		}
		c.tick(now)
	}
	return c, updates
}

func TestARealCaptureIsFollowed(t *testing.T) {
	c, updates := playCapture(t)
	if status := c.status(time.Time{}); !status.Connected || status.Problem != "" || status.Manual != 0 || len(status.Cameras) != 15 {
		t.Errorf("status: %+v", status)
	}
	if len(updates) < 85 {
		t.Fatalf("%d frames from 22 s at four a second", len(updates))
	}
	first := updates[0].Session
	equal(t, "session", first.Session, phase.Session{
		ID: first.ID, Type: phase.Qualify, Track: "Circuit Zolder", TrackLengthM: 4011, TotalTimeSec: 7200, Cautions: phase.LocalCautions,
	})
	equal(t, "roster", first.Cars, []timing.Entry{{Number: "75", Driver: "Driver Numberon", Class: "GT3", Model: "Ferrari 488 GT3 Evo"}})
	for i, u := range updates {
		car := u.Frame.Cars[0]
		car.Pct = math.Round(car.Pct*1000) / 1000
		equal(t, "the car", car, timing.Sample{Present: true, Pit: true, Laps: 5, Pct: 0.066, LastLapSec: 94.878, BestLapSec: 90.651, Position: 1})
		if f := u.Frame; u.Session != first || f.OnCamera != "75" || math.Abs(f.Time+f.TimeRemainSec-7200) > 0.01 || i > 0 && f.Time <= updates[i-1].Frame.Time {
			t.Fatalf("frame %d: %+v", i, f)
		}
	}
}
