package stories

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/internal/schedule"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/sequence"
)

// flyingLap is a timed lap in practice or qualifying. It is worth more the nearer it is to the line and to the best time.
type flyingLap struct{}

func (flyingLap) traits() Traits { return Traits{Kind: sequence.StoryFlyingLap, Brief: true} }

func (flyingLap) offer(m *Board) {
	// A lap that was followed to the line is kept for timeUpSec, until its time comes up.
	const timeUpSec = 2
	if m.Race.Session.Type.IsRace() {
		return
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		telling := m.Telling(sequence.StoryFlyingLap, car)
		switch {
		case telling && car.Status.Running() && car.LastLapSec > 0 && car.Pct*car.LastLapSec < timeUpSec:
			m.add(sequence.StoryFlyingLap, passPoints*phase.Stake(car.Place())/2, car.Number).during(0, timeUpSec).steady = true
		// A lap far off the pace has been given up.
		case car.Flying && (car.DeltaSec <= max(1, 0.03*m.Race.LapSec) || car.BestLapSec == 0):
			m.addLap(car, telling)
		}
	}
}

// addLap values a lap by the place that it should earn, as a pass for that place is.
func (m *Board) addLap(car *phase.Car, telling bool) {
	// With no time to compare it with, a first lap is taken to land in the middle of those that are set.
	lap, _ := forecast.FlyingLap(&m.Race, car)
	timed := slices.IndexFunc(m.Race.Cars, func(c phase.Car) bool { return c.BestLapSec == 0 })
	worth := phase.Stake(cmp.Or(lap.Place, 1+timed/2)) * (0.1 + 0.9*oneIf(lap.Improves))
	for _, e := range m.Ahead {
		if e.Kind == phase.EventFastestLap && e.Car == car.Number {
			worth = 3
		}
	}
	o := m.add(sequence.StoryFlyingLap, lullPoints+min(2, m.UnseenSec(car.Number)/100)+2*fightPoints*worth*car.Pct*car.Pct, car.Number)
	if telling {
		// A lap is followed to its end, and then another driver's.
		o.Score *= 1 / (1 + m.toldSec(&o.Story, 2*tiringSec)/m.LapSec())
	}
	if inSec := car.ToLineSec; m.Race.Session.Type == phase.Qualify && inSec > 0 && inSec < schedule.HorizonSec+runInSec {
		line := m.add(sequence.StoryFlyingLap, passPoints*worth, car.Number).whole(inSec-shotSec, inSec+1)
		line.steady, line.reachM = inSec < staySec && lap.Improves, inFrameM
	}
}

func (flyingLap) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	switch {
	case !car.Flying:
		return m.who(car.Number) + " is on track"
	case car.DeltaSec == 0:
		return m.who(car.Number) + " is on a flying lap"
	}
	return fmt.Sprintf("%s is on a flying lap, %+.2f s to the best", m.who(car.Number), car.DeltaSec)
}

func (flyingLap) cue(_ *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	switch {
	case !car.Flying:
		return words.Cue{}
	case car.DeltaSec < -0.05:
		return words.About("flying-lap-up", car.Number)
	}
	return words.About("flying-lap", car.Number)
}

// pole is the car with the best time in qualifying: each time that changes, and when the session is over.
type pole struct{}

func (pole) traits() Traits { return Traits{Kind: sequence.StoryPole} }

func (pole) offer(m *Board) {
	// A new time stays news for freshSec, if the viewer has not been shown its driver.
	const freshSec = 25
	if m.Race.Session.Type != phase.Qualify || len(m.Race.Cars) == 0 || m.Race.Cars[0].BestLapSec == 0 {
		return
	}
	best, e := &m.Race.Cars[0], m.Race.Last(phase.EventFastestLap, "", freshSec)
	switch {
	case best.Status == phase.Gone || best.Away:
	case e != nil && e.Car == best.Number && !m.heldSince(e):
		m.addEvent(sequence.StoryPole, passPoints/4, e)
	case m.Race.Stage == phase.Final:
		m.add(sequence.StoryPole, startPoints, best.Number)
	}
}

// heldSince reports whether the pole story of an event has had its time on air.
func (m *Board) heldSince(e *phase.Event) bool {
	for i := len(m.History) - 1; i >= 0 && m.EndOf(&m.History[i]) > e.Time; i-- {
		if a := &m.History[i]; a.Story.Kind == sequence.StoryPole && a.Story.Subject() == e.Car && m.EndOf(a)-max(a.Start, e.Time) >= payOffSec {
			return true
		}
	}
	return false
}

func (pole) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	if car.Place() != 1 {
		return m.runs(car)
	}
	return m.who(car.Number) + " has the best time"
}

func (pole) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	cue := words.Cue{Topic: "provisional-pole", Cars: []string{car.Number}, Sec: car.BestLapSec}
	if m.Race.Stage == phase.Final {
		cue.Topic = "pole"
	}
	return cue
}
