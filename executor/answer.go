package executor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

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
		Target     string `json:"targetDriver"`
		Second     string `json:"secondDriver,omitempty"`
		Third      string `json:"thirdDriver,omitempty"`
		Camera     string `json:"cameraGroup,omitempty"`
		DurationMs int    `json:"durationMs,omitempty" jsonschema:"minimum=2000,maximum=60000"`
		Message    string `json:"ttsMessage,omitempty"`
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
		Omit: m.unwanted(),
	})
}

func (m consultation) unwanted() []string {
	if m.Style.Talk == sequence.TalkNone || !m.Rig.Serves(sequence.IntentAnnounce) && !m.Rig.Serves(sequence.IntentTalkToChat) {
		return []string{sequence.VarMessage, "lines"}
	}
	return nil
}

// accept turns a model's text into a decision, or says why it cannot be one. Sound guidance is returned in either case.
func (m consultation) accept(reply string, form *schema.Schema) (sequence.Decision, error) {
	a, err := m.read(reply, form)
	if err != nil {
		return sequence.Decision{}, fmt.Errorf("the model's answer is invalid: %w", err)
	}
	d, err := m.cast(a)
	d.Guidance = m.guidance(a.Guidance)
	return d, err
}

func (m consultation) cast(a answer) (sequence.Decision, error) {
	t, v := &m.Plan.Templates[a.TemplateIndex], a.Variables
	story, found := m.storyOf(t, v.Target, v.Second)
	if !found {
		return sequence.Decision{}, fmt.Errorf("the model cast car %s in %s, and it is in no such story", ask.Quote(v.Target), ask.Quote(t.Name))
	}
	c := casting.Choice{Camera: v.Camera, Line: m.trusted(v.Message, story.Cars), HoldMs: float64(v.DurationMs), TotalMs: float64(a.DurationMs)}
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
	d.By = sequence.ByModel
	return d, nil
}

// read forgives a number for a car's text, or a line that was not asked for, and then demands the schema.
func (m consultation) read(reply string, form *schema.Schema) (a answer, err error) {
	object, err := ask.Object(reply)
	if err != nil {
		return a, err
	}
	a.TemplateIndex = -1
	if err := loose.DecodeJSON(object, &a, true); err != nil {
		return a, err
	}
	if cameras := m.Rig.CamerasFor(a.Variables.Camera); len(cameras) > 0 {
		a.Variables.Camera = cameras[0]
	}
	if m.unwanted() != nil {
		a.Variables.Message, a.Guidance.Lines = "", nil
	}
	return a, form.Decode([]byte(ask.JSON(a)), &a)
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

// trusted returns a model's line, or "" if it holds a placeholder or is about someone outside the cast.
func (m consultation) trusted(line string, cast []string) string {
	if line = text.Line(line, 240); strings.Contains(line, "$") || m.namesOthers(line, cast) {
		return ""
	}
	return line
}

var carMention = regexp.MustCompile(`(?i)(?:#|\b(?:car|cars|number|no\.?|the)\s+#?)(\d+)\b(\s*(?:laps?|seconds?|minutes?|cars)\b|[.,]\d)?`)

// namesOthers reports whether a line names a car or a driver outside the cast.
func (m consultation) namesOthers(line string, cast []string) bool {
	for _, mention := range carMention.FindAllStringSubmatch(line, -1) {
		if mention[2] == "" && !slices.Contains(cast, mention[1]) {
			return true
		}
	}
	var ours, theirs []string
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		names := []string{spaced(car.Driver), spaced(m.Speaker().Name(car))}
		for part := range strings.FieldsSeq(names[0]) {
			if len(part) > 2 && !unicode.IsDigit(rune(part[0])) {
				names = append(names, " "+part+" ")
			}
		}
		if slices.Contains(cast, car.Number) {
			ours = append(ours, names...)
		} else {
			theirs = append(theirs, names...)
		}
	}
	said := spaced(line)
	return slices.ContainsFunc(theirs, func(name string) bool {
		return strings.TrimSpace(name) != "" && strings.Contains(said, name) && !slices.Contains(ours, name)
	})
}

// spaced returns the words of s in lower case, with a space on each side of each.
func spaced(s string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}
