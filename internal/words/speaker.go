package words

import (
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A Speaker words what is true of a race at one instant.
type Speaker struct {
	Race    *phase.RaceContext
	Rig     *sequence.Rig
	Style   *sequence.Style
	History []sequence.Aired
	// Outlook and Earlier are for an Announcer: the race's forecasts, and the evening up to this session.
	Outlook *forecast.Outlook
	Earlier league.Evening
	// Written is set for text that is read on a screen, which takes names as they are spelt.
	Written bool
}

// A Cue is something to say: a topic of the wordings, and the facts that fill it. The zero Cue says nothing.
type Cue struct {
	Topic string
	// Cars are the target, the second and the third.
	Cars []string
	// Drivers are those of the Cars, in a cue about the past. Otherwise the present ones are named.
	Drivers []string
	// Place, Count and Sec fill ${place}, ${count}, and ${gap} or ${time}.
	Place, Count int
	Sec          float64
	// Event is the one that the cue tells of, or nil. It places the cars where it happened.
	Event *phase.Event
	// Facts fill the placeholders of their own names.
	Facts map[string]string
	// InOrder takes the first wording that has all its facts, where they would otherwise take turns.
	InOrder bool
	// Opening is a sentence to say first.
	Opening string
}

// About returns a cue for a topic and its cars.
func About(topic string, cars ...string) Cue { return Cue{Topic: topic, Cars: cars} }

// Say words a cue. It starts from the wording that variety picks, and skips any that
// lacks a fact or was spoken lately. It returns "" when none is left.
func (s Speaker) Say(cue Cue, variety int) string {
	const lately = 12
	if cue.InOrder {
		variety = 0
	}
	recent := s.History[max(0, len(s.History)-lately):]
	for _, wording := range inTurn(s.lines(cue.Topic), variety) {
		line, whole := s.Fill(wording, cue)
		if cue.Opening != "" {
			line = cue.Opening + " " + line
		}
		if whole && !slices.ContainsFunc(recent, func(a sequence.Aired) bool { return slices.Contains(a.Spoken, line) }) {
			return line
		}
	}
	return ""
}

// Caption says who and what a replay of an event shows, with the drivers of that moment.
func (s Speaker) Caption(e *phase.Event) string {
	cue := Cue{Topic: "caption-other", Cars: []string{e.Car, e.Other}, Drivers: []string{e.Driver, e.OtherDriver}, Place: e.Place, Event: e}
	switch e.Kind {
	case phase.EventStart, phase.EventRestart, phase.EventPass, phase.EventIncident, phase.EventPitStop, phase.EventFastestLap, phase.EventFinish,
		phase.EventLead, phase.EventRetirement, phase.EventPenalty, phase.EventDriverSwap:
		cue.Topic = "caption-" + string(e.Kind)
	}
	first := e.Place == 1 && !s.Race.Multiclass()
	switch {
	case e.Kind == phase.EventPass && first:
		cue.Topic = "caption-lead"
	case e.Kind == phase.EventFinish && first:
		cue.Topic = "caption-win"
	case e.Kind == phase.EventIncident && e.Other != "":
		cue.Topic = "caption-collision"
	}
	s.Written, s.History = true, nil
	if caption := s.Say(cue, 0); caption != "" {
		return caption
	}
	cue.Topic = "caption-other"
	return s.Say(cue, 0)
}

// Solo is what there is to say of a car by itself.
func (s Speaker) Solo(car *phase.Car) Cue {
	cue, place := About("running", car.Number), Place(s.Race, car)
	next := s.inPlace(car.Class, place+1)
	switch {
	case !s.Race.Session.Type.IsRace() && !car.Status.Running():
		return Cue{}
	case !s.Race.Session.Type.IsRace():
		cue.Topic = "on-track"
	case car.Unsure:
		return Cue{}
	case s.Race.State.BeforeStart():
		cue.Topic = "grid"
	case car.Status == phase.Finished && car.Provisional:
		return Cue{}
	case car.Status == phase.Finished:
		cue.Topic = "finished"
	case place == 1 && next != nil && next.ClassGapSec > 0 && next.Status.Running() && !s.Race.Neutralised():
		cue = Cue{Topic: s.ByClass("leader"), Cars: []string{car.Number, next.Number}, Sec: next.ClassGapSec}
	}
	return cue
}

// ByClass returns a topic, or in a race of several classes its twin that names the class.
func (s Speaker) ByClass(topic string) string {
	if s.Race.Multiclass() {
		return "class-" + topic
	}
	return topic
}

// inPlace returns the car that holds a place in a class, or nil.
func (s Speaker) inPlace(class string, place int) *phase.Car {
	for i := range s.Race.Cars {
		if car := &s.Race.Cars[i]; car.Class == class && Place(s.Race, car) == place {
			return car
		}
	}
	return nil
}

// Place is a car's class position, taken from the order of the leaderboard when it gives none.
func Place(race *phase.RaceContext, car *phase.Car) int {
	if place := car.Place(); place > 0 {
		return place
	}
	return 1 + slices.IndexFunc(race.Cars, func(c phase.Car) bool { return c.Number == car.Number })
}

// SpeakingSec estimates how long a line takes to say.
func SpeakingSec(line string) float64 {
	const bytesPerSec = 14
	return float64(len(line)) / bytesPerSec
}

// QuietSince returns when the last line of a history ended, and false if none was spoken.
func QuietSince(history []sequence.Aired) (float64, bool) {
	for i := len(history) - 1; i >= 0; i-- {
		a := &history[i]
		if n := len(a.Spoken); n > 0 && len(a.SpokenAt) == n {
			return a.SpokenAt[n-1] + SpeakingSec(a.Spoken[n-1]), true
		} else if n > 0 {
			return a.Start + SpeakingSec(a.Spoken[n-1]), true
		}
	}
	return 0, false
}

// RestSec is the silence that the Style asks for before a line that is not news.
func RestSec(talk sequence.Talk) float64 {
	switch talk {
	case sequence.TalkLittle:
		return 90
	case sequence.TalkMuch:
		return 2
	}
	return 5
}
