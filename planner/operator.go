package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// fromSequence makes a template of one of the operator's sequences. Unless it says when it fits, it tells no story
// if it follows no car, or has a caption that is the same for every car, as a sponsor's message does.
func fromSequence(s sequence.PortableSequence) (t sequence.Template, isStory bool) {
	t = sequence.Template{
		ID: s.ID, Name: cmp.Or(s.Name, s.ID), Description: s.Description, Applicability: s.Metadata.Applicability,
		Priority: sequence.PriorityNormal, DurationRange: s.Metadata.DurationRange, Variables: s.Variables,
		Source: sequence.OriginOperator,
	}
	if s.Priority {
		t.Priority = sequence.PriorityIncident
	}
	t.Applicability.Description = cmp.Or(t.Applicability.Description, s.Description)
	c := &t.Applicability.Conditions
	c.RequiresFlag, c.TeamDriverOut = strings.Fields(strings.ToLower(strings.Join(c.RequiresFlag, " "))), strings.ToLower(c.TeamDriverOut)
	switch p := phase.Phase(strings.ToLower(strings.TrimSpace(s.Metadata.RacePhase))); {
	case p == "field" && len(c.Stories) == 0:
		c.Stories = []sequence.StoryKind{sequence.StoryField, sequence.StoryLeader}
	case slices.Contains(phase.Phases(), p) && len(c.RacePhase) == 0:
		c.RacePhase = []phase.Phase{p}
	}
	prose := strings.ToLower(t.Name)
	c.RequiresPaceCar = c.RequiresPaceCar || strings.Contains(prose, "pace car") || strings.Contains(prose, "safety car")

	renamed, _ := sequence.Resolve(sequence.PortableSequence{Steps: s.Steps}, standardNames(s.Variables))
	t.Steps = renamed.Steps
	isStory = saysWhen(&t) || slices.ContainsFunc(t.Steps, followsACar) && !slices.ContainsFunc(t.Steps, hasFixedCaption)
	if c.Stories = t.Stories(); c.Stories[0] == sequence.StoryRestart || c.Stories[0] == sequence.StoryIncident {
		// These can come at any point of a race, whichever phase the file is kept under.
		c.RacePhase = nil
	}
	t.Category = string(c.Stories[0])
	return t, isStory
}

// saysWhen reports whether anything in a template says which moments it is for.
func saysWhen(t *sequence.Template) bool {
	c := &t.Applicability.Conditions
	return len(c.Stories)+len(c.RacePhase) > 0 || !slices.Equal(t.Stories(), new(sequence.Template).Stories())
}

func followsACar(step sequence.Step) bool {
	return step.Payload.Text("carNum") != "" || strings.EqualFold(step.Intent, sequence.IntentExecuteSequence) ||
		strings.Contains(strings.ToLower(step.Payload.Text("sceneName")), "onboard")
}

func hasFixedCaption(step sequence.Step) bool {
	caption := step.Payload.Text("text")
	return strings.EqualFold(step.Intent, sequence.IntentShowOverlay) && caption != "" && !strings.Contains(caption, "${") && !strings.Contains(caption, "$var(")
}

// standardNames renames the variables that ask for a driver or a session time to those that an executor fills.
func standardNames(variables []sequence.Variable) sequence.Values {
	names := sequence.Values{}
	cars := []string{sequence.VarTarget, sequence.VarSecond, sequence.VarThird}
	for _, v := range variables {
		switch {
		case v.Default != nil:
		case strings.HasSuffix(v.ContextKey, ".drivers") && len(cars) > 0:
			names[v.Name], cars = "${"+cars[0]+"}", cars[1:]
		case strings.EqualFold(v.Type, "sessionTime"):
			names[v.Name] = "${" + sequence.VarReplayTime + "}"
		}
	}
	return names
}
