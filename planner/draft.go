package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/internal/ask"
	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/schema"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

type answer struct {
	Style     sequence.Style `json:"style"`
	Templates []draft        `json:"templates"`
}

// A draft is a template as a model writes it. Its payloads are lists, since Gemini's schemas have no open objects.
type draft struct {
	Name          string                 `json:"name"`
	Category      string                 `json:"category"`
	Description   string                 `json:"description"`
	AdaptedFrom   string                 `json:"adaptedFrom,omitempty"`
	Priority      sequence.Priority      `json:"priority" jsonschema:"enum=normal,enum=incident,enum=caution"`
	Conditions    sequence.Conditions    `json:"conditions"`
	Score         float64                `json:"score,omitempty" jsonschema:"minimum=0,maximum=10"`
	DurationRange sequence.DurationRange `json:"durationRange"`
	Narrative     sequence.Narrative     `json:"narrative"`
	Steps         []draftStep            `json:"steps"`
}

type draftStep struct {
	Intent           string            `json:"intent"`
	Payload          []argument        `json:"payload,omitempty"`
	NarrativePurpose sequence.Purpose  `json:"narrativePurpose,omitempty"`
	HoldHint         sequence.HoldHint `json:"holdHint,omitzero"`
}

type argument struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// schemas holds what the model is asked for, and what its parts are checked by.
type schemas struct{ answer, draft, style *schema.Schema }

func newSchemas(b *Brief) (s schemas, err error) {
	kinds, phases := text.Strings(sequence.StoryKinds()), text.Strings(phase.Phases())
	o := schema.Options{Ordered: true, Enums: map[string][]string{
		"story": kinds, "stories": kinds, "racePhase": phases, "when": append(slices.Clip(phases), "start", "restart"),
		"sessionTypes": {"practice", "qualify", "race"}, "trends": {"closing", "steady", "fading"},
		"requiresFlag": {"green", "caution", "white", "checkered"}, "teamDriverOut": {"off-track", "in-pit"},
		"replayOf": {"pass", "incident"}, "paceModifier": {"stretch-on-caution", "compress-on-action"},
		"narrativePurpose": {"establish", "build", "action", "reaction", "resolve"},
	}}
	var faults [3]error
	s.draft, faults[0] = schema.For[draft](o)
	s.style, faults[1] = schema.For[sequence.Style](o)
	// A wrong intent costs only its step, so the checks leave it to the gate.
	for _, c := range offered(b) {
		o.Enums["intent"] = append(o.Enums["intent"], c.Intent)
	}
	s.answer, faults[2] = schema.For[answer](o)
	return s, errors.Join(faults[:]...)
}

// readDraft repairs what has only one sensible reading, and then demands the schema.
func readDraft(raw json.RawMessage, s *schema.Schema) (d draft, repairs []sequence.Dropped, err error) {
	err = loose.DecodeJSON(raw, &d, false)
	if d.Name = text.Line(d.Name, 80); err != nil {
		return d, nil, err
	}
	if d.Name == "" || len(d.Steps) == 0 {
		return d, nil, errors.New("it needs a name and steps")
	}
	repaired := func(what string) {
		repairs = append(repairs, sequence.Dropped{Template: d.Name, Step: "all", Reason: "repaired: " + what})
	}
	if d.Priority != sequence.PriorityNormal && d.Priority != sequence.PriorityIncident && d.Priority != sequence.PriorityCaution {
		repaired(fmt.Sprintf("priority %s is now normal", ask.Quote(d.Priority)))
		d.Priority = sequence.PriorityNormal
	}
	var hinted sequence.DurationRange
	for i := range d.Steps {
		if h := &d.Steps[i].HoldHint; h.MinMs != 0 || h.MaxMs != 0 {
			h.MinMs, h.MaxMs = sensible(h.MinMs, h.MaxMs, 1500, 40_000)
			hinted.Min, hinted.Max = hinted.Min+h.MinMs, hinted.Max+h.MaxMs
		}
	}
	given := d.DurationRange
	if given.Max < 1000 {
		d.DurationRange = sequence.DurationRange{Min: cmp.Or(hinted.Min, 8000), Max: cmp.Or(hinted.Max, 30_000)}
	}
	r := &d.DurationRange
	if r.Min, r.Max = sensible(r.Min, r.Max, 5000, 90_000); *r != given {
		repaired(fmt.Sprintf("durationRange is now %d to %d ms", r.Min, r.Max))
	}
	d.Score = max(0, min(10, d.Score))
	return d, repairs, s.Decode([]byte(ask.JSON(d)), &d)
}

// sensible puts two bounds in order and within limits.
func sensible(a, b, least, most int) (low, high int) {
	return max(least, min(a, b, most)), min(most, max(a, b, least))
}

func (d draft) template() sequence.Template {
	t := sequence.Template{
		ID: "ai-" + text.Squash(d.Name), Name: d.Name, Category: text.Line(d.Category, 40), Priority: d.Priority,
		Applicability: sequence.Applicability{Description: d.Description, Conditions: d.Conditions, Score: d.Score},
		DurationRange: d.DurationRange, Narrative: d.Narrative, Source: sequence.OriginPlanner,
	}
	for _, given := range d.Steps {
		step := sequence.Step{Intent: given.Intent, Payload: sequence.Payload{}}
		step.Metadata.NarrativePurpose, step.Metadata.HoldHint = given.NarrativePurpose, given.HoldHint
		for _, a := range given.Payload {
			step.Payload[a.Key] = a.Value
		}
		if strings.EqualFold(step.Intent, sequence.IntentWait) {
			step.Payload = sequence.Payload{"durationMs": "${" + sequence.VarDuration + "}"}
		}
		t.Steps = append(t.Steps, step)
	}
	t.Steps = lowerOverlays(t.Steps)
	return t
}

// takeStyle keeps each setting and each rule that is valid by itself.
func takeStyle(plan *sequence.Plan, b *Brief, settings map[string]json.RawMessage, s *schema.Schema) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		values := []string{string(settings[key])}
		var items []json.RawMessage
		if json.Unmarshal(settings[key], &items) == nil {
			values = nil
			for _, item := range items[:min(len(items), 12)] {
				values = append(values, "["+string(item)+"]")
			}
		}
		for _, value := range values {
			var one sequence.Style
			err := s.Decode(fmt.Appendf(nil, "{%s:%s}", ask.JSON(key), value), &one)
			if err == nil {
				err = cmp.Or(one.Validate(), fitsRig(one, b))
			}
			if err != nil {
				plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: "Style", Step: text.Line(key, 40), Reason: err.Error()})
				continue
			}
			featured := append(plan.Style.Featured, one.Featured...)
			plan.Style = plan.Style.Over(one)
			plan.Style.Featured = featured
		}
	}
}

// fitsRig refuses a rule that names a car, scene or camera that is not there.
func fitsRig(s sequence.Style, b *Brief) error {
	var scenes, cameras []string
	for _, o := range s.Openings {
		scenes, cameras = append(scenes, o.Scene), append(cameras, o.Camera)
	}
	for _, r := range s.Scenes {
		scenes = append(scenes, r.Scene, r.FollowedBy)
	}
	for _, f := range s.FavouriteCameras {
		if cameras = append(cameras, f.Camera); f.Corner != "" && f.IsFor(&b.Session.Session) && b.Rig.Track(&b.Session.Session).Find(f.Corner) == nil {
			return fmt.Errorf("no corner here is known as %s; name the corners in the config, or give a file of them", ask.Quote(f.Corner))
		}
	}
	for _, scene := range scenes {
		if scene != "" && b.Rig.SceneFor(scene) == "" {
			return fmt.Errorf("OBS has no scene %s", ask.Quote(scene))
		}
	}
	for _, camera := range cameras {
		if camera != "" && len(b.Rig.CamerasFor(camera)) == 0 {
			return fmt.Errorf("this track has no camera %s", ask.Quote(camera))
		}
	}
	for _, number := range s.Featured {
		if cars := roster(b); len(cars) > 0 && !slices.ContainsFunc(cars, func(c rosterLine) bool { return c.number == number }) {
			return fmt.Errorf("no car has the number %s", ask.Quote(number))
		}
	}
	return nil
}
