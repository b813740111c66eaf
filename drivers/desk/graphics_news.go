package desk

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/phase"
)

const (
	bestLapLasts, winnerLasts = 7 * time.Second, 10 * time.Second
	// A fastest lap is news for newsSec, which lets it wait out a replay.
	newsSec = 40
)

// A bestLap is the fastest lap of a class. In qualifying that is the pole.
type bestLap struct {
	Car  plate `json:"car"`
	Pole bool  `json:"pole,omitempty"`
	// Provisional marks a pole that can still be taken away.
	Provisional bool `json:"provisional,omitempty"`
}

// bestLap returns the lap that has been asked for, or else one that has just been set.
func (o *runningOrder) bestLap(m *moment) *bestLap {
	id := overlayFastestLap
	if m.Race.Session.Type == phase.Qualify {
		id = overlayPole
	}
	for _, asked := range []string{overlayFastestLap, overlayPole} {
		if !m.wants(asked) {
			continue
		}
		class := m.classOf(m.asked[asked].car)
		if asked == overlayPole && m.Race.Session.Type.IsRace() && m.Race.State.BeforeStart() {
			return &bestLap{Car: class[0], Pole: true}
		} else if holder := holderOf(class, asked); holder != nil && (asked == id || asked == overlayFastestLap) {
			return m.bestLapOf(holder, asked)
		}
	}
	for e := range m.Race.Recent(newsSec) {
		if e.Kind != phase.EventFastestLap || m.off[id] {
			continue
		}
		// Everyone's first lap of a race is their best, and a lap that has been beaten is no longer news.
		car := m.Race.Car(e.Car)
		if car == nil || m.Race.Session.Type.IsRace() && car.Laps < 2 {
			continue
		}
		if holder := holderOf(m.classOf(e.Car), id); holder != nil && holder.Number == e.Car && o.spend(fmt.Sprint("lap ", e.Car, e.Time)) < bestLapLasts {
			return m.bestLapOf(holder, id)
		}
	}
	return nil
}

func (m *moment) bestLapOf(holder *plate, id string) *bestLap {
	return &bestLap{Car: *holder, Pole: id == overlayPole, Provisional: id == overlayPole && m.Race.Stage != phase.Final}
}

// holderOf returns who has a class's fastest lap, or its pole, which the stewards can give to another. It is nil before anyone has a time.
func holderOf(class []plate, id string) *plate {
	if id == overlayPole && class[0].Place == 1 {
		return &class[0]
	}
	return fastestOf(class)
}

// finalPole shows each class's pole once, when nobody can take it any more.
func (o *runningOrder) finalPole(m *moment) *bestLap {
	if m.off[overlayPole] || m.Race.Session.Type != phase.Qualify || m.Race.Stage != phase.Final || m.Ended {
		return nil
	}
	for _, p := range m.plates {
		if p.Place == 1 && o.spend("pole "+p.Number) < winnerLasts {
			return m.bestLapOf(&p, overlayPole)
		}
	}
	return nil
}

// classOf returns the plates of a car's class or, for no such car, of the leader's.
func (m *moment) classOf(car string) []plate {
	class := m.plates[max(0, m.indexOf(car))].Class
	return slices.DeleteFunc(slices.Clone(m.plates), func(p plate) bool { return p.Class != class })
}

// fastestOf returns the holder of the best lap, or nil before anyone has set one.
func fastestOf(plates []plate) *plate {
	timed := slices.DeleteFunc(slices.Clone(plates), func(p plate) bool { return p.BestLap <= 0 })
	if len(timed) == 0 {
		return nil
	}
	return new(slices.MinFunc(timed, func(a, b plate) int { return cmp.Compare(a.BestLap, b.BestLap) }))
}

// winner shows each class's winner once, as it takes the flag. Nobody is shown before they have won.
func (o *runningOrder) winner(m *moment) *plate {
	if m.off[overlayWinner] || !m.Race.Session.Type.IsRace() || m.Ended {
		return nil
	}
	hasWon := func(p plate) bool { return p.Place == 1 && p.Status == phase.Finished && !p.Provisional }
	if m.wants(overlayWinner) {
		if leader := m.classOf(m.asked[overlayWinner].car)[0]; hasWon(leader) {
			return &leader
		}
	}
	for _, p := range m.plates {
		if hasWon(p) && o.spend("winner "+p.Number) < winnerLasts {
			return &p
		}
	}
	return nil
}
