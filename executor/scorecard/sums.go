package scorecard

import (
	"cmp"
	"slices"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
)

// sums add up the Coverage of every session.
type sums struct {
	passes                         int
	seen                           PassCounts
	passLive, passShown, incidents ratio
	battle, dead, replay           ratio
	cars                           map[string]*CarShare
	drivers                        map[seat]*CarShare
	following                      followSums
}

// A seat is a driver in a car.
type seat struct{ number, driver string }

// meet keeps the roster. A number is one car through all sessions, under its latest driver.
func (s *sums) meet(cars []phase.Car) {
	if s.cars == nil {
		s.cars = map[string]*CarShare{}
	}
	for i := range cars {
		c := &cars[i]
		if known := s.cars[c.Number]; known != nil {
			known.Driver, known.Class = c.Driver, c.Class
		} else if len(s.cars) < maxNames {
			s.cars[c.Number] = &CarShare{Number: c.Number, Driver: c.Driver, Class: c.Class}
		}
	}
}

func (s *sums) meetDriver(c *phase.Car) {
	if s.drivers == nil {
		s.drivers = map[seat]*CarShare{}
	}
	if key := (seat{c.Number, c.Driver}); s.drivers[key] == nil && len(s.drivers) < maxNames {
		s.drivers[key] = &CarShare{Number: c.Number, Driver: c.Driver, Class: c.Class}
	}
}

func (s *sums) credit(number string, seconds float64) {
	if car := s.cars[number]; car != nil {
		car.Seconds += seconds
	}
}

func (s *sums) addMoment(m *moment) {
	if m.Kind == phase.EventIncident {
		s.incidents.count(m.verdict != sight.Missed)
		return
	}
	s.passes++
	if m.verdict == sight.Live {
		s.seen.Live++
	}
	if m.verdict != sight.Missed {
		s.seen.Shown++
	}
	s.passLive.weigh(m.verdict == sight.Live, m.weight())
	s.passShown.weigh(m.verdict != sight.Missed, m.weight())
	if m.Place <= podiumPlaces {
		s.following.podium.count(m.verdict != sight.Missed)
	}
	if m.verdict == sight.Live {
		s.following.payoff.count(m.paidOff)
	}
}

// coverage works on a copy, since the pending verdicts may yet change.
func (s sums) coverage(pending []moment) *Coverage {
	for i := range pending {
		s.addMoment(&pending[i])
	}
	c := &Coverage{
		Passes: s.passes, PassCounts: &s.seen, PassesLive: s.passLive.percent(), PassesShown: s.passShown.percent(),
		Incidents: int(s.incidents.whole), IncidentsShown: s.incidents.percent(),
		BattleShare: s.battle.percent(), DeadAir: s.dead.percent(), ReplayShare: s.replay.percent(),
		Following: s.following.figures(), Classes: []ClassShare{}, Cars: shareOut(s.cars), Drivers: shareOut(s.drivers),
	}
	for _, car := range c.Cars {
		at := slices.IndexFunc(c.Classes, func(k ClassShare) bool { return k.Class == car.Class })
		if at < 0 {
			at, c.Classes = len(c.Classes), append(c.Classes, ClassShare{Class: car.Class})
		}
		c.Classes[at].Cars++
		c.Classes[at].Share += car.Share
	}
	for _, shares := range [][]CarShare{c.Cars, c.Drivers} {
		for i := range shares {
			shares[i].Seconds, shares[i].Share = tenths(shares[i].Seconds), tenths(shares[i].Share)
		}
	}
	for i := range c.Classes {
		c.Classes[i].Share = tenths(c.Classes[i].Share)
	}
	slices.SortStableFunc(c.Classes, func(a, b ClassShare) int { return cmp.Compare(b.Share, a.Share) })
	return c
}

// shareOut lists airtimes with their shares, the longest first.
func shareOut[K comparable](airtimes map[K]*CarShare) []CarShare {
	shares := make([]CarShare, 0, len(airtimes))
	for _, car := range airtimes {
		shares = append(shares, *car)
	}
	slices.SortFunc(shares, func(a, b CarShare) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Number, b.Number), cmp.Compare(a.Driver, b.Driver))
	})
	total := 0.0
	for _, car := range shares {
		total += car.Seconds
	}
	for i := range shares {
		shares[i].Share = 100 * ratio{shares[i].Seconds, total}.value()
	}
	return shares
}
