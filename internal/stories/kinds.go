package stories

import (
	"fmt"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/text"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A kind is all that there is to know about one kind of story.
type kind interface {
	// traits names the kind, and says how it behaves on air.
	traits() Traits
	// offer adds the offers of this kind. It reads no other kind's.
	offer(*Board)
	// explain says in a viewer's words why a story about a car is worth showing. It tells nothing of what is to come.
	explain(*Board, *sequence.Story, *phase.Car) string
	// cue is what to say as the story goes on air.
	cue(*Board, *sequence.Story, *phase.Car) words.Cue
}

// A stager is a kind whose story can reach a stage that needs another template.
type stager interface {
	hasMovedOn(*Board, *sequence.Story) bool
}

// Traits are how a kind of story behaves.
type Traits struct {
	Kind sequence.StoryKind
	// Continues names the kind that this one is a later stage of. The sequence on air plays on from one to the other.
	Continues sequence.StoryKind
	// Pair is a story about two cars together, whichever of them leads.
	Pair bool
	// Field is one story whichever cars are in it.
	Field bool
	// Quiet is filler, which gives way to another car when its sequence ends.
	Quiet bool
	// AnyCar can be told about any car that is running.
	AnyCar bool
	// Brief is over as soon as the race stops offering it.
	Brief bool
	// Away is not the live race.
	Away bool
	// Once takes one sequence, and plays to its end though the race may stop offering it.
	Once bool
}

// builtIn lists the kinds.
var builtIn = [...]kind{
	grid{}, start{}, restart{}, caution{}, lineUp{},
	battle{}, pass{}, rivals{}, finalLap{}, victory{}, finish{}, celebration{},
	flyingLap{}, pole{}, leader{}, featured{}, field{}, scenic{}, recap{},
	chase{}, strategy{}, incident{}, pit{}, rejoin{}, replay{}, segment{},
	standings{}, corner{}, offTrack{},
}

type entry struct {
	kind
	Traits
}

// byName is a constant index of builtIn.
var byName = func() map[sequence.StoryKind]*entry {
	index := map[sequence.StoryKind]*entry{"": {custom{}, Traits{}}}
	for _, k := range builtIn {
		index[k.traits().Kind] = &entry{k, k.traits()}
	}
	return index
}()

func kindOf(name sequence.StoryKind) *entry {
	if e := byName[name]; e != nil {
		return e
	}
	return &entry{custom{}, custom{}.traits()}
}

// TraitsOf returns how a kind of story behaves.
func TraitsOf(name sequence.StoryKind) *Traits { return &kindOf(name).Traits }

// Pairing reports whether a story is about two cars together.
func Pairing(s *sequence.Story) bool { return len(s.Cars) > 1 && TraitsOf(s.Kind).Pair }

// Same reports whether two stories are one, perhaps at different stages.
func Same(a, b *sequence.Story) bool {
	bothCars := len(a.Cars) > 1 && len(b.Cars) > 1 && (a.Cars[0] == b.Cars[0] && a.Cars[1] == b.Cars[1] || a.Cars[0] == b.Cars[1] && a.Cars[1] == b.Cars[0])
	if !bothCars && a.Subject() != b.Subject() {
		return a.Kind == b.Kind && TraitsOf(a.Kind).Field
	}
	first, second := TraitsOf(a.Kind), TraitsOf(b.Kind)
	switch {
	case first.Pair && second.Pair && len(a.Cars) > 1 && len(b.Cars) > 1:
		return bothCars
	case a.Kind != b.Kind:
		return a.Subject() == b.Subject() && (first.Continues != "" && first.Continues == b.Kind || second.Continues != "" && second.Continues == a.Kind)
	}
	return first.Field || a.Subject() == b.Subject() && (!first.Once || a.Time == b.Time)
}

// Reason says in a viewer's words why a story is worth the camera, as the race stands now.
func (m *Board) Reason(s sequence.Story) string {
	if car := m.Car(s.Subject()); car != nil {
		return kindOf(s.Kind).explain(m, &s, car)
	}
	return string(s.Kind)
}

// Reason is [Board.Reason] without the cost of a survey.
func Reason(r *moment.Request, s sequence.Story) string {
	return (&Board{Moment: moment.Of(r)}).Reason(s)
}

// Cue is what to say as a story goes on air.
func (m *Board) Cue(s sequence.Story) words.Cue {
	var cue words.Cue
	if car := m.Car(s.Subject()); car != nil {
		cue = kindOf(s.Kind).cue(m, &s, car)
	}
	if s.Event != "" {
		cue.Event = m.EventOf(&s)
	}
	if m.CallsNews() {
		return words.BesideNews(cue)
	}
	return cue
}

// who names a car for the desk.
func (m *Board) who(number string) string {
	if car := m.Car(number); car != nil && car.Driver != "" {
		return "#" + number + " " + text.Line(car.Driver, 40)
	}
	return "#" + number
}

func (m *Board) placeName(car *phase.Car, place int) string {
	if m.Classes() > 1 && car.Class != "" {
		return fmt.Sprintf("P%d in %s", place, car.Class)
	}
	return fmt.Sprintf("P%d", place)
}

// runs says where a car is in the order.
func (m *Board) runs(car *phase.Car) string {
	if !m.Race.Session.Type.IsRace() && car.BestLapSec == 0 {
		return m.who(car.Number) + " has no time yet"
	}
	if car.Status == phase.Finished {
		return m.who(car.Number) + " finished " + m.placeName(car, car.Place())
	}
	if place := car.Place(); place > 1 || m.Classes() > 1 || !m.Race.Session.Type.IsRace() {
		return m.who(car.Number) + " is " + m.placeName(car, place)
	}
	return m.who(car.Number) + " leads"
}
