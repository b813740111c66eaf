// Package stories finds what is worth showing, and has the scheduler choose. Each kind of
// story is one type, which makes offers without reading another's, and explains and words
// them. kinds.go lists the kinds, and params.go holds the numbers that steer them.
package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/chance"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/schedule"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Board is a moment and all that it offers.
type Board struct {
	*moment.Moment
	offers []offer
	// hopes holds the points that each of the Fights may bring in passes.
	hopes []float64
	// debt is the value of a first look at a driver.
	debt float64
	// preferred is the answer of Preferred, once that has been asked for.
	preferred []sequence.Story
}

// An offer is a story, and when and how a camera earns its Score. One story may make several.
type offer struct {
	sequence.Story
	timing schedule.Timing
	// from and until are in seconds from now.
	from, until float64
	// A camera that is on another story earns this one too if it is within reachM of its cars, or on a car that is near.
	reachM float64
	near   []string
	// steady is set while a cut, even to another angle, would spoil it.
	steady bool
	// sudden does not wait for the stay on air to end, and atOnce not even for its shot to be read.
	sudden, atOnce bool
	// run is the value of the best run that begins with it, once Preferred has been asked for.
	run float64
	// The traits and the first two cars are looked up once, since offers are compared in pairs.
	traits        *Traits
	first, second *phase.Car
}

func (m *Board) lookUp(o *offer) {
	if o.traits, o.first = TraitsOf(o.Kind), m.Car(o.Subject()); len(o.Cars) > 1 {
		o.second = m.Car(o.Cars[1])
	}
}

// tells reports whether an offer is of a story, whose first car is given.
func (o *offer) tells(s *sequence.Story, first *phase.Car) bool {
	return (o.first == first || o.second == first || o.traits.Field) && (s == &o.Story || Same(&o.Story, s))
}

// Survey gathers the offers of a request.
func Survey(r *moment.Request) *Board {
	m := &Board{Moment: moment.Of(r)}
	if len(m.Race.Cars) == 0 {
		return m
	}
	m.hopes, m.debt = make([]float64, len(m.Fights)), m.lookDebt()
	m.offers = make([]offer, 0, len(m.Fights)*(1+int(oneIf(m.debt > 0)))+len(m.Ahead)+12)
	for i := range m.Fights {
		m.hopes[i] = passPoints * phase.Stake(m.Fights[i].Place) * chance.Of(&m.Race, &m.Fights[i])
	}
	// Until the timing has settled, it may be telling of the last session.
	for i := 0; i < len(builtIn) && (!m.Race.Settling || !m.Race.Stage.Flagged()); i++ {
		builtIn[i].offer(m)
	}
	custom{}.offer(m)
	for i := range m.offers {
		m.lookUp(&m.offers[i])
	}
	m.weigh()
	if !slices.ContainsFunc(m.offers, func(o offer) bool { return o.timing == schedule.Open && o.from <= 0 }) {
		field{}.offerAnyCar(m)
	}
	return m
}

// add offers a story about the first car's place, from now on. The result is valid until the next add.
func (m *Board) add(kind sequence.StoryKind, points float64, cars ...string) *offer {
	o := offer{Story: sequence.Story{Kind: kind, Score: points, Cars: cars}, until: math.Inf(1)}
	if car := m.Car(cars[0]); car != nil {
		o.Place = car.Place()
	}
	m.offers = append(m.offers, o)
	return &m.offers[len(m.offers)-1]
}

// addEvent offers a story that tells of an event.
func (m *Board) addEvent(kind sequence.StoryKind, points float64, e *phase.Event) *offer {
	o := m.add(kind, points, e.Cars()...)
	o.Event, o.Time, o.Place, o.near = e.Kind, e.Time, cmp.Or(e.Place, o.Place), e.Near
	return o
}

// during limits an offer to a time.
func (o *offer) during(from, until float64) *offer {
	o.from, o.until = from, until
	return o
}

// whole makes an offer pay only to a camera that sees all of a time.
func (o *offer) whole(from, until float64) *offer {
	o.timing = schedule.Whole
	return o.during(from, until)
}

// must marks an offer as one that may not be missed, once its time has come.
func (o *offer) must() *offer {
	o.Must = o.from <= 0
	return o
}

// racing reports whether this is a race, under green.
func (m *Board) racing() bool {
	return m.Race.Session.Type.IsRace() && m.Phase != phase.PreGreen && m.Phase != phase.Caution
}

// WithFollower returns a car's number and that of the next car in its class, if one is running.
func (m *Board) WithFollower(car *phase.Car) []string {
	if next := m.Neighbour(car, +1); next != nil {
		return []string{car.Number, next.Number}
	}
	return []string{car.Number}
}

// Stories lists what can be shown now, each once, with those that must be shown first and then the best.
func (m *Board) Stories() []sequence.Story {
	return storiesOf(m.listed())
}

// listed returns the offers of the Stories.
func (m *Board) listed() []*offer {
	offers := make([]*offer, 0, len(m.offers))
	for i := range m.offers {
		if o := &m.offers[i]; o.isPlace() && o.isDue() && m.find(&o.Story) == i {
			offers = append(offers, o)
		}
	}
	slices.SortStableFunc(offers, func(a, b *offer) int {
		return cmp.Or(cmp.Compare(oneIf(b.Must), oneIf(a.Must)), cmp.Compare(b.Score, a.Score))
	})
	return offers
}

func storiesOf(offers []*offer) []sequence.Story {
	stories := make([]sequence.Story, len(offers))
	for i, o := range offers {
		stories[i] = o.Story
	}
	return stories
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// isPlace reports whether the camera can be sent to an offer. One that is under way only rewards a camera that is there.
func (o *offer) isPlace() bool { return o.timing != schedule.Whole || o.from > 0 || o.Must }

// isDue reports whether an offer's story could be told now. An event that is known to be coming can be waited for.
func (o *offer) isDue() bool { return o.from <= 0 || o.Ahead }

// find returns the index of the best offer that could be told now of a story, or -1.
func (m *Board) find(s *sequence.Story) int {
	best, first := -1, m.Car(s.Subject())
	for i := range m.offers {
		if o := &m.offers[i]; o.tells(s, first) && o.isDue() && (best < 0 || outranks(o, &m.offers[best])) {
			best = i
		}
	}
	return best
}

func outranks(a, b *offer) bool {
	if a.isPlace() != b.isPlace() {
		return a.isPlace()
	}
	return a.Must && !b.Must || a.Must == b.Must && a.Score > b.Score
}

// Find returns a story as it stands now, and whether the race still offers it.
func (m *Board) Find(s sequence.Story) (sequence.Story, bool) {
	if at := m.find(&s); at >= 0 {
		return m.offers[at].Story, true
	}
	return s, false
}

// Matters reports whether a story is more than filler, and so is told even when the plan has no template for it.
func Matters(s *sequence.Story) bool {
	return s.Must || s.Score > fightPoints && !TraitsOf(s.Kind).Away
}
