package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/graphic"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Finding is something wrong with one of the operator's sequences.
type Finding struct {
	// Sequence is its File, or else its id in quotes.
	Sequence string
	// Step is a step's id, or else its number. It is empty when the whole sequence is meant.
	Step  string
	Cause string
	// Mistake is not set for what another rig, or a program's own devices and stories, could make right.
	Mistake bool
}

func (f Finding) String() string {
	if f.Step == "" {
		return f.Sequence + ": " + f.Cause
	}
	return fmt.Sprintf("%s: step %s: %s", f.Sequence, f.Step, f.Cause)
}

// Check finds what is wrong with s, which may call the sequences of library, by casting it on
// trial and asking the gate. With a nil rig it finds only what holds on every rig.
func Check(s sequence.PortableSequence, library []sequence.PortableSequence, rig *sequence.Rig) []Finding {
	c := check{s: s, brief: Brief{Library: library}, anyRig: rig == nil}
	if rig != nil {
		c.brief.Rig = *rig
	} else {
		for _, intent := range sequence.BuiltinIntents() {
			c.brief.Rig.Capabilities.Intents = append(c.brief.Rig.Capabilities.Intents, sequence.Capability{Intent: intent.Name, Active: true})
		}
	}
	t, isStory := fromSequence(s)
	c.metadata(&t)
	values := trialValues(&t, &c.brief)
	// Steps are named by their place, which tells their faults from those of the sequences that they call.
	for i := range t.Steps {
		t.Steps[i].ID = ownStep + strconv.Itoa(i)
		c.step(i, t.Steps[i], values)
	}
	played, faults, err := try(&t, &c.brief, values)
	for _, f := range append(faults, ignoredKeys(t.Steps, c.brief.Rig.Registry)...) {
		c.fault(f, played)
	}
	switch nothingLeft := errors.Is(err, sequence.ErrNothingLeft); {
	case err != nil && !nothingLeft:
		c.add(whole, true, "%v", err)
	case c.anyRig:
	case nothingLeft:
		c.add(whole, false, "it is not used: %v", err)
	case !isStory && !c.brief.isSegment(s.ID) && slices.ContainsFunc(s.Steps, sequence.Step.Picture):
		c.add(whole, false, "it is not used: %s", tellsNoStory)
	}
	return c.found
}

// A check is one run of [Check].
type check struct {
	s      sequence.PortableSequence
	brief  Brief
	anyRig bool
	found  []Finding
}

// whole stands in for the index of a step, and ownStep begins the id of each step on trial.
const whole, ownStep = -1, "\x00"

func (c *check) add(step int, mistake bool, format string, args ...any) {
	f := Finding{Sequence: cmp.Or(c.s.File, strconv.Quote(c.s.ID)), Cause: fmt.Sprintf(format, args...), Mistake: mistake}
	if step != whole {
		f.Step = cmp.Or(c.s.Steps[step].ID, strconv.Itoa(step+1))
	}
	c.found = append(c.found, f)
}

func (c *check) metadata(t *sequence.Template) {
	if err := t.Applicability.Conditions.Validate(); err != nil {
		c.add(whole, true, "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	phases := append(text.Strings(phase.Phases()), "field")
	if p := strings.ToLower(strings.TrimSpace(c.s.Metadata.RacePhase)); p != "" && !slices.Contains(phases, p) {
		c.add(whole, true, "racePhase cannot be %q%s", p, text.Suggest(p, phases))
	}
	if r := t.DurationRange; r.Max > 0 && r.Min > r.Max {
		c.add(whole, true, "durationRange has min %d over max %d", r.Min, r.Max)
	}
}

// step finds what the gate cannot. It gives a value to each placeholder that the gate is not to name.
func (c *check) step(i int, step sequence.Step, values sequence.Values) {
	if hint := step.Metadata.HoldHint; hint.MaxMs > 0 && hint.MinMs > hint.MaxMs {
		c.add(i, true, "holdHint has minMs %d over maxMs %d", hint.MinMs, hint.MaxMs)
	}
	filled, unfilled := sequence.Resolve(sequence.PortableSequence{Steps: []sequence.Step{step}, Variables: c.s.Variables}, nil)
	payload := filled.Steps[0].Payload
	if id := payload.Text("overlayId"); id != "" && !strings.Contains(id, "$") {
		if _, err := graphic.Find(id); err != nil {
			// Sim RaceCenter's client has graphics of its own, which name their extension.
			c.add(i, payload.Text("extensionId") == "", "%v", err)
		}
	}
	// A template's cars may be entered later, but a segment airs as it is.
	car, roster := payload.Text("carNum"), c.brief.Rig.Capabilities.Drivers
	if car != "" && !strings.Contains(car, "$") && len(roster) > 0 && c.brief.isSegment(c.s.ID) &&
		!slices.ContainsFunc(roster, func(d sequence.Competitor) bool { return d.CarNumber == car }) {
		c.add(i, false, "no car has the number %q", car)
	}
	known := sequence.Variables()
	for _, name := range unfilled {
		_, castable := values[name]
		switch {
		case slices.Contains(known, name):
			if !c.anyRig {
				continue
			}
		// Short names such as "gap" and "lap" are near each other without being slips.
		case len(name) > 5 && slices.ContainsFunc(known, func(k string) bool { return text.Near(name, k) }):
			c.add(i, true, "nothing fills the placeholder %q%s", name, text.Suggest(name, known))
		case slices.ContainsFunc(c.s.Variables, func(v sequence.Variable) bool { return v.Name == name }):
			// Sim RaceCenter's client asks its operator for the value.
			if !c.anyRig {
				continue
			}
		case !castable:
			c.add(i, true, "nothing fills the placeholder %q, and it has no default%s", name, text.Suggest(name, known))
		case c.anyRig:
			c.add(i, false, "only a program's own data can fill the placeholder %q", name)
		}
		if !castable {
			values[name] = "1"
		}
	}
}

// fault takes one of the gate's faults, unless it only says that this rig or any rig changes the step.
func (c *check) fault(f sequence.Fault, played sequence.PortableSequence) {
	place, own := strings.CutPrefix(f.Step, ownStep)
	i, _ := strconv.Atoi(place)
	switch {
	case errors.Is(f.Err, errIgnoredKey):
		c.add(i, false, "%v", f.Err)
	case !f.Invalid && (c.anyRig || has(played, f.Step)):
	case !own:
		c.add(whole, false, "in a sequence that it calls, %v", f)
	default:
		c.add(i, f.Invalid && !foreign(c.s.Steps[i].Intent), "%v", f.Err)
	}
}

// foreign reports whether an intent is no slip for a built-in one: a program's own, or one in Sim RaceCenter's files that no director runs.
func foreign(intent string) bool {
	family, _, dotted := strings.Cut(intent, ".")
	ours := slices.ContainsFunc([]string{"broadcast", "communication", "obs", "overlay", "system"}, func(f string) bool { return text.Near(family, f) })
	return dotted && !ours || slices.Contains([]string{"broadcast.selectCamera", "broadcast.setReplayState", "system.waitUntilSessionTime"}, intent)
}
