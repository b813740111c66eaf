package words

import "github.com/director/director/phase"

// memory is what an Announcer keeps of a session, beyond the last few minutes that a race's events cover.
type memory struct {
	cars map[string]*past
	// leads holds each class's lead.
	leads map[string]*lead
	// beganAt is when the announcer first saw the race under way, and watchedAt when it last looked.
	beganAt, watchedAt float64
	champions          map[string]string
}

// A past is one car's race so far.
type past struct {
	driver    string
	swappedAt float64
	// worst is its lowest place since the first lap, and troubleLap the lap of its last incident.
	worst, troubleLap int
	// It has been within a second or two of rival since fightLap, and last was at foughtAt.
	rival    string
	fightLap int
	foughtAt float64
}

// A lead is who heads a class, since when, and who the viewer last heard did.
type lead struct {
	car, known string
	since      float64
	// lostAt is when the known leader last gave up the lead.
	lostAt float64
	// missing is a car that lost the lead by dropping out of the timing.
	missing string
}

// Watch brings the memory up to date. It may be called as often as the race is looked at.
func (m *memory) Watch(race *phase.RaceContext) {
	const everySec = 0.5
	if m.cars == nil {
		m.cars, m.leads, m.champions, m.beganAt = map[string]*past{}, map[string]*lead{}, map[string]string{}, race.Time
	} else if race.Time-m.watchedAt < everySec {
		return
	}
	if m.watchedAt = race.Time; race.State.BeforeStart() {
		m.beganAt = race.Time
	}
	for i := range race.Cars {
		m.watchCar(race, &race.Cars[i])
	}
	for _, b := range race.Battles {
		m.watchFight(race, b.Behind, b.Ahead)
	}
}

func (m *memory) watchCar(race *phase.RaceContext, car *phase.Car) {
	p := m.cars[car.Number]
	if p == nil {
		p = &past{driver: car.Driver}
		m.cars[car.Number] = p
	}
	if p.driver != car.Driver && p.driver != "" && car.Laps > 0 {
		p.swappedAt = race.Time
	}
	p.driver = car.Driver
	// A place that is lost in the pits comes back when the others stop, which is no comeback.
	if car.Laps > 0 && car.Status.Running() && (car.Stops == 0 || p.troubleLap > 0) {
		p.worst = max(p.worst, car.Place())
	}
	if car.Status == phase.Stricken && !race.State.BeforeStart() && car.StatusSec < 1 {
		p.troubleLap = car.Laps + 1
	}
	if car.Place() != 1 {
		return
	}
	l := m.leads[car.Class]
	if l == nil || race.State.BeforeStart() {
		l = &lead{known: car.Number}
		m.leads[car.Class] = l
	}
	if l.car != car.Number {
		if l.car == l.known {
			l.lostAt = race.Time
		}
		l.car, l.since = car.Number, race.Time
	}
}

func (m *memory) watchFight(race *phase.RaceContext, behind, ahead string) {
	const brokenSec = 20
	p, car := m.cars[behind], race.Car(behind)
	if p == nil || car == nil {
		return
	}
	if p.rival != ahead || race.Time-p.foughtAt > brokenSec {
		p.rival, p.fightLap = ahead, car.Laps+1
	}
	p.foughtAt = race.Time
}
