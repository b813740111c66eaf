// Package forecast says what is likely to happen in a session: where a car will come out of the pits, who
// will lead once everyone has stopped, when a chase will end, and what a flying lap will earn. Each is a
// pure function of a race and its journal. They are estimates, and should be told as such.
package forecast

import (
	"slices"

	"github.com/director/director/phase"
)

// An Outlook is every forecast that can be made of a race at one instant. Treat it as immutable.
type Outlook struct {
	Rejoins    []Rejoin   `json:"rejoins,omitempty"`
	Strategies []Strategy `json:"strategies,omitempty"`
	Chases     []Chase    `json:"chases,omitempty"`
}

// Of returns a race's outlook. There is none before the start, after the flag, or while racing is suspended.
func Of(race *phase.RaceContext) (o Outlook) {
	if !race.Session.Type.IsRace() || race.State.BeforeStart() || race.Stage.Flagged() || race.Neutralised() {
		return o
	}
	p := pitsOf(race)
	for i := range race.Cars {
		car := &race.Cars[i]
		if car.Status.InPits() {
			if rejoin, known := p.rejoin(car); known {
				o.Rejoins = append(o.Rejoins, rejoin)
			}
		}
		if car.Place() == 1 {
			if s, known := p.strategy(car.Class); known {
				o.Strategies = append(o.Strategies, s)
			}
		}
	}
	o.Chases = Chases(race)
	return o
}

// Rejoin returns the forecast for a car that is in the pits, or nil.
func (o *Outlook) Rejoin(car string) *Rejoin {
	return find(o.Rejoins, func(r Rejoin) bool { return r.Car == car })
}

// Strategy returns that of a class, or nil.
func (o *Outlook) Strategy(class string) *Strategy {
	return find(o.Strategies, func(s Strategy) bool { return s.Class == class })
}

// Chase returns the chase that a car is making, or nil.
func (o *Outlook) Chase(car string) *Chase {
	return find(o.Chases, func(c Chase) bool { return c.Car == car })
}

func find[T any](all []T, is func(T) bool) *T {
	if at := slices.IndexFunc(all, is); at >= 0 {
		return &all[at]
	}
	return nil
}

// A Call is a forecast at the time that it was made, as a line of a log.
type Call struct {
	Time float64 `json:"t"`
	// Kind is "rejoin", which has a Place, or "catch", which has a Target and InSec.
	Kind   string  `json:"kind"`
	Car    string  `json:"car"`
	Place  int     `json:"place,omitempty"`
	Target string  `json:"target,omitempty"`
	InSec  float64 `json:"inSec,omitempty"`
}

// Since returns what is new in an outlook of some time, beside the one before it.
func (o *Outlook) Since(before *Outlook, time float64) (calls []Call) {
	for _, r := range o.Rejoins {
		if before.Rejoin(r.Car) == nil {
			calls = append(calls, Call{Time: time, Kind: "rejoin", Car: r.Car, Place: r.Place})
		}
	}
	for _, c := range o.Chases {
		if was := before.Chase(c.Car); was == nil || was.Target != c.Target || !slices.Equal(was.Gaps, c.Gaps) {
			calls = append(calls, Call{Time: time, Kind: "catch", Car: c.Car, Target: c.Target, InSec: c.InSec})
		}
	}
	return calls
}

// leftSec is about how much longer the race will run.
func leftSec(race *phase.RaceContext) float64 {
	const unknownSec = 3600
	switch {
	case race.LapsRemain > 0:
		return race.Cars[0].ToLineSec + float64(race.LapsRemain-1)*race.LapSec
	case race.TimeRemainSec > 0:
		return race.TimeRemainSec
	}
	return unknownSec
}

// median sorts its argument. It is zero for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// lapsSince returns the end of the journal's laps, from some session time on.
func lapsSince(race *phase.RaceContext, time float64) []phase.Lap {
	from := len(race.Laps)
	for from > 0 && race.Laps[from-1].Time >= time {
		from--
	}
	return race.Laps[from:]
}

func isClean(l *phase.Lap) bool { return !l.Pit && !l.Caution }
