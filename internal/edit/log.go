package edit

import (
	"math"

	"github.com/director/director/phase"
)

const (
	// glimpseEverySec spaces the notes of a car's ordinary running.
	glimpseEverySec = 4
	// A car slower than standingSpeed, in metres a second, is worth watching for lingerSec more.
	standingSpeed, lingerSec = 1, 4
)

// A Log holds what a reel needs and a journal lacks: when each car could be filmed, and whom it was racing. The zero Log is ready.
type Log struct{ cars map[string]*carLog }

type carLog struct {
	// tape runs from when the car was first in the world until it last did anything.
	tape
	movedAt  float64
	glimpses []glimpse
	// run is the stretch on track that the car is on, or nil.
	run *tape
}

// A glimpse is a car on track at one instant.
type glimpse struct {
	time       float64
	lap, place int
	driver     string
	// rival is a car within a second, and stake the place that they are fighting for.
	rival, rivalDriver string
	stake              int
	slowed             bool
	run                *tape
}

// Watch takes one session, about once a second.
func (l *Log) Watch(race *phase.RaceContext) {
	if l.cars == nil {
		l.cars = map[string]*carLog{}
	}
	for i := range race.Cars {
		c := &race.Cars[i]
		if c.Status == phase.Gone || c.Away {
			if log := l.cars[c.Number]; log != nil {
				log.run = nil
			}
			continue
		}
		if l.cars[c.Number] == nil {
			l.cars[c.Number] = &carLog{tape: tape{race.Time, race.Time}, movedAt: math.Inf(-1)}
		}
		l.cars[c.Number].watch(race, c)
	}
}

// Drove reports whether a car of the race was seen on track in it.
func (l *Log) Drove(race *phase.RaceContext, number string) bool {
	log, car := l.cars[number], race.Car(number)
	return log != nil && len(log.glimpses) > 0 && car != nil && !car.NonStarter
}

func (l *carLog) watch(race *phase.RaceContext, c *phase.Car) {
	moving := math.Abs(c.Speed) >= standingSpeed
	if moving {
		l.movedAt = race.Time
	}
	if race.Time <= l.movedAt+lingerSec {
		l.last = race.Time
	}
	if !moving || !c.Status.Running() || race.State.BeforeStart() {
		l.run = nil
		return
	}
	if l.run == nil {
		l.run = &tape{first: race.Time}
	}
	l.run.last = race.Time
	if n := len(l.glimpses); c.Unsure || n > 0 && race.Time-l.glimpses[n-1].time < glimpseEverySec {
		return
	}
	g := glimpse{time: race.Time, lap: c.Laps + 1, place: c.Place(), driver: c.Driver, slowed: race.Neutralised(), run: l.run}
	if rival := rivalOf(race, c); rival != nil && !g.slowed && race.Session.Type.IsRace() {
		g.rival, g.rivalDriver, g.stake = rival.Number, rival.Driver, min(c.Place(), rival.Place())
	}
	l.glimpses = append(l.glimpses, g)
}

// rivalOf returns the car that is in a battle with c, the one ahead if there are two, or nil.
func rivalOf(race *phase.RaceContext, c *phase.Car) *phase.Car {
	near := func(behind *phase.Car) bool {
		return behind.ClassGapSec > 0 && behind.ClassGapSec <= phase.BattleGapSec
	}
	for i := range race.Cars {
		other := &race.Cars[i]
		if other.Class == c.Class && other.Status.Running() && (other.Place() == c.Place()-1 && near(c) || other.Place() == c.Place()+1 && near(other)) {
			return other
		}
	}
	return nil
}
