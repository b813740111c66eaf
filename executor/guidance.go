package executor

import (
	"slices"

	"github.com/director/director/sequence"
)

// guidanceAnswer is the standing guidance in a model's answer.
type guidanceAnswer struct {
	Cars []struct {
		Car    string  `json:"car"`
		Weight float64 `json:"weight" jsonschema:"minimum=0.1,maximum=10"`
	} `json:"cars,omitempty" jsonschema:"maxItems=6"`
	Stories []struct {
		Story  sequence.StoryKind `json:"story"`
		Weight float64            `json:"weight" jsonschema:"minimum=0.1,maximum=10"`
	} `json:"stories,omitempty" jsonschema:"maxItems=4"`
	Templates []int `json:"templates,omitempty" jsonschema:"maxItems=6"`
	Lines     []struct {
		Car  string `json:"car"`
		Text string `json:"text"`
	} `json:"lines,omitempty" jsonschema:"maxItems=3"`
	ForSec int `json:"forSec,omitempty" jsonschema:"minimum=10,maximum=600"`
}

// guidable returns the kinds of story that the plan has templates for.
func (m consultation) guidable() []string {
	var kinds []string
	for i := range m.Plan.Templates {
		for _, kind := range m.Plan.Templates[i].Stories() {
			if !slices.Contains(kinds, string(kind)) {
				kinds = append(kinds, string(kind))
			}
		}
	}
	return kinds
}

// guide gives a decision the guidance of an answer that has passed the schema. It leaves out unknown templates, and lines that cannot be trusted.
func (m consultation) guide(d *sequence.Decision, a guidanceAnswer) {
	g := sequence.Guidance{ForSec: float64(a.ForSec)}
	for _, w := range a.Cars {
		g.Cars = append(g.Cars, sequence.CarWeight(w))
	}
	for _, w := range a.Stories {
		g.Stories = append(g.Stories, sequence.Weight(w))
	}
	for _, index := range a.Templates {
		if index >= 0 && index < len(m.Plan.Templates) {
			g.Templates = append(g.Templates, m.Plan.Templates[index].ID)
		}
	}
	for _, l := range a.Lines {
		if line := m.trusted(d, l.Text, []string{l.Car}); line != "" {
			g.Lines = append(g.Lines, sequence.Line{Car: l.Car, Text: line})
		}
	}
	d.Guidance = g
}
