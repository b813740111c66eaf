package scorecard

import (
	"fmt"
	"math"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func on(time float64, car string) sequence.Shot {
	return sequence.Shot{Time: time, Car: car, CameraCar: car, Camera: "TV1"}
}

func replayOn(time float64, car string, of float64) sequence.Shot {
	shot := on(time, car)
	shot.ReplayOf, shot.Speed = of, 1
	return shot
}

// aired is a completed sequence from its first shot until end.
func aired(name string, end float64, shots ...sequence.Shot) sequence.Aired {
	a := sequence.Aired{Start: shots[0].Time, End: end, Shots: shots, Ending: sequence.Completed}
	a.Sequence.Name, a.By, a.Phase = name, sequence.ByRules, phase.Action
	return a
}

func wantPercent(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil || math.Abs(*got-want) > 0.35 {
		t.Errorf("%s = %s, want %.1f%%", name, percent(got), want)
	}
}

// A script is a race of five cars on a 1 km lap. Car 2 runs 10 m behind car 1,
// car 3 is 20 m behind that, and cars 4 and 5 are far away in another class.
type script struct {
	session phase.Session
	events  []phase.Event
	// change alters each snapshot.
	change func(*phase.RaceContext)
}

func (s script) at(time float64) phase.RaceContext {
	r := phase.RaceContext{Time: time, Session: s.session, State: phase.Racing, LeaderLap: 1 + int(time/20)}
	r.Session.TrackLengthM = 1000
	for i, behindM := range []float64{0, 10, 30, 300, 600} {
		_, pct := math.Modf(1 + (time*50-behindM)/1000)
		r.Cars = append(r.Cars, phase.Car{
			Number: fmt.Sprint(i + 1), Driver: []string{"Ana Reis", "Tom Vale", "Driver 3", "Ida Holm", "Max Orr"}[i],
			Class: []string{"GT3", "GT4"}[i/3], Position: i + 1, Status: phase.Running, Pct: pct, Speed: 50,
			ClassGapSec: []float64{0, 0.2, 1.2, 0, 6}[i],
		})
	}
	// An event is reported two seconds late.
	for i, e := range s.events {
		if e.ID = i + 1; e.Kind == phase.EventPass && e.Involves("2") {
			e.Near = []string{"3"}
		}
		if car := r.Car(e.Car); car != nil {
			e.Position = car.Position
		}
		if time >= e.Time+2 {
			r.Events = append(r.Events, e)
		}
	}
	if s.change != nil {
		s.change(&r)
	}
	return r
}

// record plays the script five times a second, and reports each sequence as it ends.
func (s script) record(r *Recorder, history ...sequence.Aired) *Recorder {
	tick := int(history[0].Start * 5)
	for _, a := range history {
		for ; float64(tick)/5 <= a.End; tick++ {
			r.Race(s.at(float64(tick) / 5))
		}
		r.Aired(a)
	}
	return r
}

func (s script) coverage(history ...sequence.Aired) *Coverage {
	return s.record(new(Recorder), history...).Scorecard().Race
}

func pass(time float64, car, other string, place int) phase.Event {
	return phase.Event{Kind: phase.EventPass, Time: time, Car: car, Other: other, Place: place}
}

func incident(time float64, car string) phase.Event {
	return phase.Event{Kind: phase.EventIncident, Time: time, Car: car, Place: 1}
}
