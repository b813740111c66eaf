package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// fit returns the template without the steps that this rig cannot play. It
// finds them by casting the template on trial and asking the gate.
func fit(t sequence.Template, b *Brief) (sequence.Template, []sequence.Fault, error) {
	t.Applicability.Conditions.Stories = t.Stories()
	if err := cmp.Or(t.Applicability.Conditions.Validate(), suitsSession(&t, b.Session.Session)); err != nil {
		return t, nil, err
	}
	t.Steps = withIDs(t.Steps)
	played, faults, err := try(&t, b, trialValues(&t, b))
	if err != nil {
		return t, faults, err
	}
	if !slices.ContainsFunc(played.Steps, sequence.Step.Picture) {
		return t, faults, errors.New("it changes no camera or scene, so it plays only when the operator fires it")
	}
	faults = slices.DeleteFunc(faults, func(f sequence.Fault) bool { return !f.Invalid && has(played, f.Step) })
	t.Steps = slices.DeleteFunc(t.Steps, func(s sequence.Step) bool {
		return s.Intent == sequence.IntentWait && !has(played, s.ID) ||
			slices.ContainsFunc(faults, func(f sequence.Fault) bool { return f.Step == s.ID })
	})
	t.Variables = declare(t.Steps, t.Variables)
	return t, faults, nil
}

// try fills a template and passes it through the gate.
func try(t *sequence.Template, b *Brief, values sequence.Values) (sequence.PortableSequence, []sequence.Fault, error) {
	trial, _ := sequence.Resolve(t.Sequence(), values)
	gate := sequence.Gate{Rig: b.Rig, Library: b.Library}
	// Which cars are entered can change before the template is cast.
	gate.Rig.Capabilities.Drivers = nil
	played, faults, err := gate.Sanitize(trial)
	if errors.Is(err, sequence.ErrNothingLeft) {
		err = sequence.ErrNothingLeft
	}
	return played, faults, err
}

func has(s sequence.PortableSequence, stepID string) bool {
	return slices.ContainsFunc(s.Steps, func(step sequence.Step) bool { return step.ID == stepID })
}

var errIgnoredKey = errors.New("is ignored")

// ignoredKeys finds the payload keys that their intent does not have, which are most often typing mistakes.
func ignoredKeys(steps []sequence.Step, registry sequence.Registry) (faults []sequence.Fault) {
	for _, step := range steps {
		var declared struct{ Properties map[string]json.RawMessage }
		if intent, err := registry.Lookup(step.Intent); err != nil || json.Unmarshal(intent.Schema(), &declared) != nil {
			continue
		}
		known := slices.Sorted(maps.Keys(declared.Properties))
		for _, key := range slices.Sorted(maps.Keys(step.Payload)) {
			if !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) }) {
				faults = append(faults, sequence.Fault{Step: step.ID, Err: fmt.Errorf("the key %q %w; %s takes %s", key, errIgnoredKey, step.Intent, strings.Join(known, ", "))})
			}
		}
	}
	return faults
}

func suitsSession(t *sequence.Template, s phase.Session) error {
	c := &t.Applicability.Conditions
	only := func(kinds ...sequence.StoryKind) bool {
		return !slices.ContainsFunc(c.Stories, func(k sequence.StoryKind) bool { return !slices.Contains(kinds, k) })
	}
	kind := cmp.Or(s.Type, phase.Race)
	switch {
	case len(c.SessionTypes) > 0 && !slices.Contains(c.SessionTypes, kind):
		return fmt.Errorf("it is not for a %s session", kind)
	case c.RequiresPaceCar && (s.Cautions == phase.LocalCautions || s.Cautions == phase.NoCautions):
		return errors.New("this session has no pace car")
	case kind == phase.Qualify && (t.Priority == sequence.PriorityCaution || only(sequence.StoryCaution, sequence.StoryLineUp)):
		return errors.New("qualifying has no cautions")
	case !kind.IsRace() && only(sequence.StoryGrid, sequence.StoryStart, sequence.StoryRestart, sequence.StoryLineUp,
		sequence.StoryBattle, sequence.StoryPass, sequence.StoryRejoin, sequence.StoryFinalLap, sequence.StoryVictory, sequence.StoryFinish,
		sequence.StoryCelebration, sequence.StoryRecap):
		return errors.New("only a race has such a moment")
	case kind != phase.Qualify && only(sequence.StoryPole):
		return errors.New("only qualifying has such a moment")
	}
	return nil
}

func withIDs(steps []sequence.Step) []sequence.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		if strings.EqualFold(steps[i].Intent, sequence.IntentWait) {
			steps[i].Intent = sequence.IntentWait
		}
		for n := i + 1; steps[i].ID == "" || slices.ContainsFunc(steps[:i], func(s sequence.Step) bool { return s.ID == steps[i].ID }); n++ {
			steps[i].ID = "step_" + strconv.Itoa(n)
		}
	}
	return steps
}

func trialValues(t *sequence.Template, b *Brief) sequence.Values {
	values := sequence.Values{
		sequence.VarTarget: "1", sequence.VarSecond: "2", sequence.VarThird: "3", sequence.VarCamera: sequence.CameraTrackside,
		sequence.VarDuration: 8000, sequence.VarMessage: "Words.", sequence.VarReplayTime: 1,
	}
	free := []string{sequence.VarTargetOnboard, sequence.VarSecondOnboard}
	for _, d := range b.Rig.Setup.Drivers {
		if len(free) > 0 && b.Rig.SceneFor(d.Onboard) != "" && (b.Rig.DelaySec == 0 || d.OnboardDelayed) {
			values[free[0]], free = d.Onboard, free[1:]
		}
	}
	if len(free) == 1 {
		values[free[0]] = values[sequence.VarTargetOnboard]
	}
	for _, name := range sequence.Placeholders(t.Steps...) {
		if _, given := values[name]; !given && !strings.HasSuffix(name, "Onboard") && canFill(t, name) {
			values[name] = "1"
		}
	}
	return values
}

// canFill reports whether a placeholder of a template can get a value when it is cast: it is one of
// sequence.Variables, names a car's own data, or may be a fact of a program's own story.
func canFill(t *sequence.Template, name string) bool {
	car, _, dotted := strings.Cut(name, ".")
	known := sequence.Variables()
	return dotted && slices.Contains(known, car+".name") || slices.Contains(known, name) || slices.ContainsFunc(t.Stories(), sequence.StoryKind.Custom)
}

// declare returns a Variable for each placeholder that steps use, and no others.
func declare(steps []sequence.Step, declared []sequence.Variable) []sequence.Variable {
	variables := []sequence.Variable{}
	for _, name := range sequence.Placeholders(steps...) {
		v := sequence.Variable{Name: name, Type: "text", Required: true, Source: "cloud"}
		if at := slices.IndexFunc(declared, func(d sequence.Variable) bool { return d.Name == name }); at >= 0 {
			v = declared[at]
		} else if name == sequence.VarDuration || name == sequence.VarReplayTime {
			v.Type = "number"
		}
		variables = append(variables, v)
	}
	return variables
}
