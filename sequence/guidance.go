package sequence

import (
	"errors"
	"fmt"
)

// Guidance is a slow Executor's standing wishes. The ranking of stories, the
// reflex and the rules obey it between that Executor's answers. The zero
// Guidance asks for nothing.
type Guidance struct {
	// Cars multiply the scores of those cars' stories.
	Cars []CarWeight `json:"cars,omitempty"`
	// Stories multiply the scores of those kinds of story.
	Stories []Weight `json:"stories,omitempty"`
	// Templates are the ids of templates to prefer wherever they fit.
	Templates []string `json:"templates,omitempty"`
	// Lines are spoken in place of the built-in words, each once, when its story airs. They outlast later answers.
	Lines []Line `json:"lines,omitempty"`
	// ForSec is how long it holds if no other answer comes. Zero means a minute, and five for the Lines.
	ForSec float64 `json:"forSec,omitempty"`
}

// A CarWeight multiplies the score of a car's stories, from 0.01 to 10. Above 1, the car also gets a story when it is alone.
type CarWeight struct {
	// Car is the car's number.
	Car string `json:"car"`
	// Weight is the multiplier. 1 changes nothing.
	Weight float64 `json:"weight"`
}

// A Line is a sentence for the announcer.
type Line struct {
	// Car must be in the story. Empty matches any car.
	Car string `json:"car,omitempty"`
	// Story is the kind that the story must be. Empty matches any kind.
	Story StoryKind `json:"story,omitempty"`
	// Text may hold the placeholders of [Variables], which are filled as it is spoken.
	Text string `json:"text"`
}

const (
	maxGuidanceSec = 600
	maxLineBytes   = 400
)

// Empty reports whether the guidance asks for nothing.
func (g *Guidance) Empty() bool { return g.size() == 0 }

func (g *Guidance) size() int { return len(g.Cars) + len(g.Stories) + len(g.Templates) + len(g.Lines) }

// Validate names every value that is out of range or unknown.
func (g *Guidance) Validate() error {
	if g.size() > maxStyleItems {
		return fmt.Errorf("guidance holds at most %d weights, templates and lines", maxStyleItems)
	}
	faults := []error{within("forSec", g.ForSec, 0, maxGuidanceSec)}
	for _, w := range g.Cars {
		faults = append(faults, named("cars.car", w.Car), within("cars.weight", w.Weight, 0.01, 10))
	}
	for _, w := range g.Stories {
		faults = append(faults, validKind("stories.story", w.Story), within("stories.weight", w.Weight, 0.01, 10))
	}
	for _, l := range g.Lines {
		faults = append(faults, within("the length of lines.text", len(l.Text), 1, maxLineBytes))
	}
	return errors.Join(faults...)
}
