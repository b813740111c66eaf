package original

import (
	"slices"

	"github.com/director/director/phase"
)

const (
	// An event about a car is news for newsSec, and a flag for flagSec. Both can be resent long after.
	newsSec, flagSec = 30, 180
	// skewSec allows for the clocks of two PCs, and sampleLagSec for a sample being older than an event.
	skewSec, sampleLagSec = 60, 2
	// A car is stricken for strickenSec after a spin, and parked after parkedSec on pit road.
	strickenSec, parkedSec = 8, 90
	eventLifeSec           = 180
	maxEvents              = 40
)

// A spell is a car's status, and the time and the lap at which it began.
type spell struct {
	Status phase.Status `json:"status"`
	Since  float64      `json:"since"`
	Laps   int          `json:"laps,omitempty"`
	// Stopped is set when the car came to rest on track.
	Stopped bool `json:"stopped,omitempty"`
}

// Race builds the race from the sample given to [Memory.Advance] and the events not yet heard.
func (m *Memory) Race(c *ClientContext, in *Inbox) phase.RaceContext {
	r := c.leaderboard()
	r.Time = m.Time
	if m.Cars == nil {
		m.Cars = map[string]spell{}
	}
	wasNeutralised, wasPacing := m.Flags.Caution || m.Flags.Red, m.State.BeforeStart()
	// The sample says "caution" for a local yellow too. Only an event can tell which.
	yellow := c.flag("caution") || c.flag("yellow")
	m.Flags.Red, m.Flags.Yellow = c.Red(), yellow && m.Flags.Yellow
	m.Flags.Caution, m.FullCourse = yellow && !m.Flags.Yellow, yellow && m.FullCourse
	if m.State == "" || wasPacing {
		if m.State = phase.Racing; len(c.Drivers) > 0 && !slices.ContainsFunc(c.Drivers, func(d ClientCar) bool { return d.LapsCompleted >= 0 }) {
			m.State = phase.Pacing
		}
	}
	for _, e := range in.since(m.Heard) {
		if age, known := m.age(e); known && age <= flagSec {
			m.hearFlag(e, age, &r, wasNeutralised)
			if age <= newsSec {
				m.hearCar(e, &r)
			}
		}
	}
	m.Heard = in.Count
	for _, news := range c.RecentEvents {
		if passed := r.Car(news.Data.Text("previousLeader")); news.Type == "LEADER_CHANGE" && passed != nil && passed.Status.Running() {
			m.note(phase.Event{Kind: phase.EventPass, Car: news.Data.Text("newLeader"), Other: passed.Number, Place: 1})
		}
	}
	switch neutralised := m.Flags.Caution || m.Flags.Red; {
	case wasPacing && !m.State.BeforeStart():
		m.note(phase.Event{Kind: phase.EventStart})
	case neutralised && !wasNeutralised:
		m.note(phase.Event{Kind: phase.EventCaution})
	case wasNeutralised && !neutralised && !m.Flags.Yellow && m.State == phase.Racing:
		m.note(phase.Event{Kind: phase.EventRestart})
	}
	m.followCars(&r)
	m.Flags.Green = !m.Flags.Caution && !m.Flags.Red && m.State == phase.Racing
	m.Events = slices.DeleteFunc(latest(m.Events, maxEvents), func(e phase.Event) bool { return m.Time-e.Time > eventLifeSec })
	r.State, r.Flags, r.Events = m.State, m.Flags, m.Events
	return r
}

// age is how long before the sample an event happened. One from an earlier session has none.
func (m *Memory) age(e TelemetryEvent) (seconds float64, known bool) {
	if e.Timestamp > 0 {
		seconds = (float64(m.At.UnixMilli()) - e.Timestamp) / 1000
	}
	if e.SessionTime <= 0 || m.ElapsedSec <= 0 {
		return seconds, true
	}
	inSession := m.Time - e.SessionTime
	return inSession, inSession > -newsSec && seconds < flagSec+skewSec
}

func (m *Memory) hearFlag(e TelemetryEvent, age float64, r *phase.RaceContext, wasNeutralised bool) {
	switch f := &m.Flags; e.Type {
	case green:
		if m.State != phase.Checkered {
			m.State = phase.Racing
		}
		if r.LeaderLap == 1 && age <= newsSec && !wasNeutralised {
			m.note(phase.Event{Kind: phase.EventStart})
		}
	case localYellow:
		// This event can arrive after the sample that showed its flag.
		if f.Caution && !m.FullCourse {
			f.Caution, f.Yellow = false, true
		}
	case fullYellow:
		if f.Caution || f.Yellow || age < sampleLagSec {
			f.Caution, f.Yellow, m.FullCourse = true, false, true
			m.note(phase.Event{Kind: phase.EventCaution})
		}
	case red:
		f.Red = f.Red || age < sampleLagSec
	case white:
		f.White = !f.Checkered
	case checkered:
		f.White, f.Checkered, m.State = false, true, phase.Checkered
	}
}

func (m *Memory) hearCar(e TelemetryEvent, r *phase.RaceContext) {
	number := e.Car.CarNumber
	at := slices.IndexFunc(r.Cars, func(c phase.Car) bool { return c.Number == number })
	switch {
	case number == "":
	case e.Type == spin || e.Type == stopped:
		if at < 0 {
			// It is outside the first twenty, or has just fallen out of them.
			at, r.Cars = len(r.Cars), append(r.Cars, phase.Car{Number: number, Driver: e.Car.DriverName})
		}
		if car := &r.Cars[at]; !car.Status.InPits() {
			m.Cars[number] = spell{Status: phase.Stricken, Since: m.Time, Laps: car.Laps, Stopped: e.Type == stopped}
			m.note(phase.Event{Kind: phase.EventIncident, Car: number, Place: car.Place()})
		}
	case (e.Type == overtake || e.Type == leadTaken) && at >= 0 && at+1 < len(r.Cars):
		if car, passed := &r.Cars[at], &r.Cars[at+1]; car.Class == passed.Class && passed.Status.Running() {
			m.note(phase.Event{Kind: phase.EventPass, Car: number, Other: passed.Number, Place: car.Place()})
		}
	}
}

// note dates an event from now, the first chance to show it, and drops what several rigs reported.
func (m *Memory) note(e phase.Event) {
	if e.Time = m.Time; !m.happened(e) {
		m.Events = append(m.Events, e)
	}
}

func (m *Memory) happened(e phase.Event) bool {
	return slices.ContainsFunc(m.Events, func(was phase.Event) bool {
		return was.Kind == e.Kind && was.Car == e.Car && m.Time-was.Time < strickenSec
	})
}

// followCars gives each car its status and how long it has had it.
func (m *Memory) followCars(r *phase.RaceContext) {
	spells := map[string]spell{}
	for i := range r.Cars {
		car := &r.Cars[i]
		s, known := m.Cars[car.Number]
		was := s.Status
		switch {
		case car.Status.InPits() && was != phase.PitLane:
			s = spell{Status: phase.PitLane, Since: m.Time}
			m.note(phase.Event{Kind: phase.EventPitEntry, Car: car.Number, Place: car.Place()})
		case car.Status.InPits():
		case was == phase.PitLane:
			s = spell{Status: phase.Running, Since: m.Time}
			m.note(phase.Event{Kind: phase.EventPitExit, Car: car.Number})
		case was == phase.Stricken && m.Time-s.Since < strickenSec:
		case s.Stopped && car.Laps == s.Laps:
			s.Status = phase.Parked
		case !known || was != phase.Running:
			s = spell{Status: phase.Running, Since: m.Time - eventLifeSec}
		}
		car.Status, car.StatusSec = s.Status, m.Time-s.Since
		if s.Status == phase.PitLane && car.StatusSec > parkedSec {
			car.Status = phase.Parked
		}
		if s.Status != phase.Running || car.StatusSec < newsSec {
			spells[car.Number] = s
		}
	}
	m.Cars = spells
}
