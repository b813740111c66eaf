package executor

import (
	"fmt"
	"slices"

	"github.com/director/director/internal/ask"
	"github.com/director/director/internal/casting"
	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/schema"
	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

// An answer is a model's decision.
type answer struct {
	TemplateIndex int `json:"templateIndex"`
	Variables     struct {
		Target string `json:"targetDriver"`
		Second string `json:"secondDriver,omitempty"`
		Third  string `json:"thirdDriver,omitempty"`
		Camera string `json:"cameraGroup,omitempty"`
		// HoldMs is not asked for. A model that fills the template's ${durationMs} all the same is heeded.
		HoldMs  int    `json:"durationMs,omitempty" jsonschema:"-"`
		Message string `json:"ttsMessage,omitempty"`
	} `json:"variables"`
	DurationMs int            `json:"durationMs" jsonschema:"minimum=0,maximum=600000"`
	Guidance   guidanceAnswer `json:"guidance,omitzero"`
}

// answerSchema admits only the candidates, the cars that the prompt lists, and this track's cameras.
func (m consultation) answerSchema(candidates []int) (*schema.Schema, error) {
	var cars, cameras []string
	for _, car := range m.listed() {
		cars = append(cars, car.Number)
	}
	for _, g := range m.Rig.Capabilities.CameraGroups {
		cameras = append(cameras, g.Name)
	}
	return schema.For[answer](schema.Options{
		Ordered: true, Integers: map[string][]int{"templateIndex": candidates},
		Enums: map[string][]string{
			sequence.VarTarget: cars, sequence.VarSecond: cars, sequence.VarThird: cars, sequence.VarCamera: cameras, "car": cars, "story": m.guidable(),
		},
		Omit: m.unwanted(candidates),
	})
}

// unwanted names the parts of an answer that would have no effect.
func (m consultation) unwanted(candidates []int) (names []string) {
	if m.silence() != "" {
		names = []string{sequence.VarMessage, "lines"}
	}
	if !slices.ContainsFunc(candidates, func(i int) bool { return asksForCamera(&m.Plan.Templates[i]) }) {
		names = append(names, sequence.VarCamera)
	}
	return names
}

func asksForCamera(t *sequence.Template) bool {
	return slices.Contains(sequence.Placeholders(t.Steps...), sequence.VarCamera)
}

// accept turns a model's text into a decision, or says why it cannot be one. Sound guidance, and the lines that are lost, are returned in either case.
func (m consultation) accept(reply string, form *schema.Schema, candidates []int) (d sequence.Decision, err error) {
	a, err := m.read(reply, form, candidates)
	lost := []string{a.Variables.Message}
	if err != nil {
		err = fmt.Errorf("the model's answer is invalid: %w", err)
		for _, l := range a.Guidance.Lines {
			lost = append(lost, l.Text)
		}
	} else {
		d, err = m.cast(a)
		m.guide(&d, a.Guidance)
	}
	for _, line := range lost {
		if err != nil && line != "" {
			d.Unspoken = append(d.Unspoken, sequence.Unspoken{Text: text.Line(line, 240), Reason: "its answer could not be used"})
		}
	}
	return d, err
}

func (m consultation) cast(a answer) (sequence.Decision, error) {
	t, v := &m.Plan.Templates[a.TemplateIndex], a.Variables
	story, found := m.storyOf(t, v.Target, v.Second)
	if !found {
		return sequence.Decision{}, fmt.Errorf("the model cast car %s in %s, and it is in no such story", ask.Quote(v.Target), ask.Quote(t.Name))
	}
	var refused sequence.Decision
	c := casting.Choice{Camera: v.Camera, Line: m.trusted(&refused, v.Message, story.Cars), HoldMs: float64(v.HoldMs), TotalMs: float64(a.DurationMs)}
	for _, number := range slices.Concat([]string{v.Target, v.Second, v.Third}, story.Cars) {
		if slices.Contains(story.Cars, number) && !slices.Contains(c.Cars, number) {
			c.Cars = append(c.Cars, number)
		}
	}
	d, faults, err := m.Cast(t, story, c, m.Random())
	if at := slices.IndexFunc(faults, func(f sequence.Fault) bool { return f.Invalid }); err == nil && at >= 0 {
		err = faults[at]
	}
	if err != nil {
		return sequence.Decision{}, fmt.Errorf("the model's choice did not pass the gate: %w", err)
	}
	d.By, d.Line, d.Unspoken = sequence.ByModel, c.Line, refused.Unspoken
	return d, nil
}

// read forgives a number for a car's text, or a value that was not asked for, and then demands the schema.
func (m consultation) read(reply string, form *schema.Schema, candidates []int) (a answer, err error) {
	object, err := ask.Object(reply)
	if err != nil {
		return a, err
	}
	a.TemplateIndex = -1
	if err := loose.DecodeJSON(object, &a, true); err != nil {
		return a, err
	}
	unwanted := m.unwanted(candidates)
	if cameras := m.Rig.CamerasFor(a.Variables.Camera); slices.Contains(unwanted, sequence.VarCamera) {
		a.Variables.Camera = ""
	} else if len(cameras) > 0 {
		a.Variables.Camera = cameras[0]
	}
	asked := a
	if asked.Variables.HoldMs = 0; slices.Contains(unwanted, sequence.VarMessage) {
		asked.Variables.Message, asked.Guidance.Lines = "", nil
	}
	return a, form.Decode([]byte(ask.JSON(asked)), &asked)
}

// storyOf finds the story that a model means by a template and its cars.
func (m consultation) storyOf(t *sequence.Template, target, second string) (sequence.Story, bool) {
	for _, second := range []string{second, ""} {
		for _, s := range m.offered {
			lead := s.Cars[:1]
			if stories.Pairing(&s) {
				lead = s.Cars[:2]
			}
			if slices.Contains(lead, target) && (second == "" || slices.Contains(s.Cars, second)) && m.Tells(t, s) {
				return s, true
			}
		}
	}
	// Any running car can be the subject of a look at the field.
	for _, offered := range m.offered {
		kind, car := offered.Kind, m.Car(target)
		if !stories.TraitsOf(kind).AnyCar || !car.Status.Running() || m.Style.LockFeatured {
			continue
		}
		s := sequence.Story{Kind: kind, Cars: []string{target}, Score: 1}
		if len(offered.Cars) > 1 {
			s.Cars = m.WithFollower(car)
		}
		if m.Tells(t, s) {
			return s, true
		}
	}
	return sequence.Story{}, false
}
