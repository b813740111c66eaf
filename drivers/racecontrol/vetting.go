package racecontrol

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A vetting is what is wrong with a sequence, as far as can be told without a rig.
type vetting struct {
	// faults are mistakes. doubts may be right for a program that adds its own devices or stories.
	faults, doubts []string
}

func (v *vetting) fault(format string, args ...any) {
	v.faults = append(v.faults, fmt.Sprintf(format, args...))
}
func (v *vetting) doubt(format string, args ...any) {
	v.doubts = append(v.doubts, fmt.Sprintf(format, args...))
}

// vetAll refuses sequences with faults, and returns their doubts. If unchecked, faults only count as doubts.
func vetAll(sequences library, unchecked bool) (warnings []string, err error) {
	const mostListed = 20
	var faults []error
	for _, s := range sequences {
		v := vet(s)
		if unchecked {
			v.faults, v.doubts = nil, append(v.faults, v.doubts...)
		}
		for _, fault := range v.faults[:min(len(v.faults), mostListed-len(faults))] {
			faults = append(faults, errors.New(text.Line(fmt.Sprintf("%q: %s", s.ID, fault), 500)))
		}
		for _, doubt := range v.doubts[:min(len(v.doubts), mostListed-len(warnings))] {
			warnings = append(warnings, text.Line(fmt.Sprintf("%q: %s", s.ID, doubt), 500))
		}
	}
	return warnings, invalid(faults...)
}

func vet(s sequence.PortableSequence) (v vetting) {
	v.checkConditions(s.Metadata)
	if r := s.Metadata.DurationRange; r.Max > 0 && r.Min > r.Max {
		v.fault("durationRange has min %d over max %d", r.Min, r.Max)
	}
	for i, step := range s.Steps {
		v.checkIntent(i+1, step)
		if hint := step.Metadata.HoldHint; hint.MaxMs > 0 && hint.MinMs > hint.MaxMs {
			v.fault("step %d has minMs %d over maxMs %d", i+1, hint.MinMs, hint.MaxMs)
		}
	}
	// A placeholder with a default is filled by that.
	_, unfilled := sequence.Resolve(s, nil)
	for _, name := range unfilled {
		v.checkPlaceholder(name, &s)
	}
	return v
}

func (v *vetting) checkConditions(m sequence.Metadata) {
	// The planner takes these in any letter case.
	c := m.Applicability.Conditions
	c.RequiresFlag, c.TeamDriverOut = strings.Fields(strings.ToLower(strings.Join(c.RequiresFlag, " "))), strings.ToLower(c.TeamDriverOut)
	if err := c.Validate(); err != nil {
		v.faults = append(v.faults, strings.Split(err.Error(), "\n")...)
	}
	phases := append(text.Strings(phase.Phases()), "field")
	if p := strings.ToLower(strings.TrimSpace(m.RacePhase)); p != "" && !slices.Contains(phases, p) {
		v.fault("racePhase cannot be %q%s", p, text.Suggest(p, phases))
	}
}

// unimplemented are intents in Sim RaceCenter's own sequences that no director runs.
var unimplemented = []string{"broadcast.selectCamera", "system.waitUntilSessionTime"}

func (v *vetting) checkIntent(number int, step sequence.Step) {
	intent, err := sequence.Registry{}.Lookup(step.Intent)
	family, _, dotted := strings.Cut(strings.ToLower(step.Intent), ".")
	ours := slices.ContainsFunc([]string{"broadcast", "communication", "obs", "overlay", "system"}, func(f string) bool { return text.Near(family, f) })
	switch {
	case err == nil:
		v.checkKeys(number, step, intent)
	case errors.Is(err, sequence.ErrErasesTape):
		v.doubt("step %d is skipped: %v", number, err)
	case slices.Contains(unimplemented, step.Intent):
		v.doubt("step %d is skipped, since no director runs %s", number, step.Intent)
	case ours || !dotted:
		v.fault("step %d: %v", number, err)
	default:
		v.doubt("step %d is skipped, unless a device of the rig's own serves %q", number, step.Intent)
	}
}

func (v *vetting) checkKeys(number int, step sequence.Step, intent sequence.Intent) {
	var schema struct{ Properties map[string]json.RawMessage }
	if json.Unmarshal(intent.Schema(), &schema) != nil {
		return
	}
	known := slices.Sorted(maps.Keys(schema.Properties))
	for _, key := range slices.Sorted(maps.Keys(step.Payload)) {
		if !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) }) {
			v.doubt("step %d: %s ignores the key %q%s", number, intent.Name, key, text.Suggest(key, known))
		}
	}
}

func (v *vetting) checkPlaceholder(name string, s *sequence.PortableSequence) {
	known := sequence.Variables()
	declared := slices.ContainsFunc(s.Variables, func(d sequence.Variable) bool { return d.Name == name })
	// Short names such as "gap" and "lap" are near each other without being slips.
	slip := len(name) > 5 && slices.ContainsFunc(known, func(k string) bool { return text.Near(name, k) })
	template := sequence.Template{Applicability: s.Metadata.Applicability}
	switch {
	case slices.Contains(known, name):
	case slip:
		v.fault("nothing fills the placeholder %q%s", name, text.Suggest(name, known))
	case declared:
	case template.Fills(name):
		v.doubt("only a program's own data can fill the placeholder %q", name)
	default:
		v.fault("nothing fills the placeholder %q, and it has no default%s", name, text.Suggest(name, known))
	}
}
