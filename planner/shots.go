package planner

import (
	"slices"
	"strings"

	"github.com/director/director/sequence"
)

// The vocabulary that the built-in library is written in.
const (
	target  = "${" + sequence.VarTarget + "}"
	second  = "${" + sequence.VarSecond + "}"
	third   = "${" + sequence.VarThird + "}"
	anyView = "${" + sequence.VarCamera + "}"

	targetOnboard = "${" + sequence.VarTargetOnboard + "}"
	secondOnboard = "${" + sequence.VarSecondOnboard + "}"

	trackside = sequence.CameraTrackside
	aerial    = sequence.CameraAerial
	chase     = sequence.CameraChase
	onboard   = sequence.CameraOnboard
	rear      = sequence.CameraRear
	pitLane   = sequence.CameraPitLane
	scenic    = sequence.CameraScenic

	establish = sequence.Establish
	build     = sequence.Build
	action    = sequence.Climax
	reaction  = sequence.Reaction
	payOff    = sequence.PayOff
)

type steps = []sequence.Step

// shot is a camera on a car, held for least to most seconds, with anything else that happens at its cut.
func shot(purpose sequence.Purpose, car, camera string, least, most float64, extras ...sequence.Step) steps {
	cut := steps{{Intent: sequence.IntentShowLiveCam, Payload: sequence.Payload{"carNum": car, "camGroup": camera}}}
	if camera == onboard && car == target {
		cut = append(cut, scene(targetOnboard))
	} else if camera == onboard && car == second {
		cut = append(cut, scene(secondOnboard))
	}
	return slices.Concat(cut, extras, steps{hold(purpose, least, most)})
}

func replay(least, most float64, extras ...sequence.Step) steps {
	payload := sequence.Payload{"sessionTime": "${" + sequence.VarReplayTime + "}", "carNum": target, "camGroup": trackside}
	return slices.Concat(steps{{Intent: sequence.IntentReplay, Payload: payload}}, extras, steps{hold(action, least, most)})
}

func hold(purpose sequence.Purpose, least, most float64) sequence.Step {
	hint := sequence.HoldHint{MinMs: int(least * 1000), MaxMs: int(most * 1000)}
	switch purpose {
	case establish:
		hint.PaceModifier = sequence.StretchOnCaution
	case action:
		hint.PaceModifier = sequence.CompressOnAction
	}
	return sequence.Step{
		Intent: sequence.IntentWait, Payload: sequence.Payload{"durationMs": "${" + sequence.VarDuration + "}"},
		Metadata: sequence.StepMetadata{NarrativePurpose: purpose, HoldHint: hint},
	}
}

func scene(name string) sequence.Step {
	return sequence.Step{Intent: sequence.IntentSwitchScene, Payload: sequence.Payload{"sceneName": name}}
}

func compose(layout sequence.Layout, first, other string) sequence.Step {
	return sequence.Step{Intent: sequence.IntentCompose, Payload: sequence.Payload{"layout": string(layout), "first": first, "second": other}}
}

func say() sequence.Step { return announce("${" + sequence.VarMessage + "}") }

func announce(message string) sequence.Step {
	return sequence.Step{Intent: sequence.IntentAnnounce, Payload: sequence.Payload{"message": message}}
}

func post() sequence.Step {
	return sequence.Step{Intent: sequence.IntentTalkToChat, Payload: sequence.Payload{"message": "${" + sequence.VarMessage + "}"}}
}

func show(overlay string, cars ...string) sequence.Step {
	payload := sequence.Payload{"overlayId": overlay}
	for i, car := range cars {
		payload[[]string{"carNum", "otherCarNum"}[i]] = car
	}
	return sequence.Step{Intent: sequence.IntentShowOverlay, Payload: payload}
}

func hide(overlay string) sequence.Step {
	return sequence.Step{Intent: sequence.IntentHideOverlay, Payload: sequence.Payload{"overlayId": overlay}}
}

// A design is a built-in template in short form.
type design struct {
	name, category, when string
	stories              []sequence.StoryKind
	conditions           sequence.Conditions
	priority             sequence.Priority
	score                float64
	// least and most bound the whole, in seconds.
	least, most        int
	arc, strategy, tts string
	shots              []steps
}

func (d design) template() sequence.Template {
	d.conditions.Stories = d.stories
	t := sequence.Template{
		ID: "builtin-" + strings.ToLower(strings.ReplaceAll(d.name, " ", "-")), Name: d.name, Category: d.category,
		Applicability: sequence.Applicability{Description: d.when, Conditions: d.conditions, Score: d.score},
		Priority:      sequence.PriorityNormal, DurationRange: sequence.DurationRange{Min: d.least * 1000, Max: d.most * 1000},
		Narrative: sequence.Narrative{Arc: d.arc, OpensWith: "establish-wide", BuildStrategy: d.strategy, TTSGuidance: d.tts},
		Steps:     lowerOverlays(slices.Concat(d.shots...)), Source: sequence.OriginBuiltin,
	}
	if d.priority != "" {
		t.Priority = d.priority
	}
	if first := t.Steps[0]; first.Intent == sequence.IntentReplay {
		t.Narrative.OpensWith = "replay"
	} else if camera := first.Payload.Text("camGroup"); camera == onboard || camera == rear {
		t.Narrative.OpensWith = "driver-onboard"
	}
	return t
}

// lowerOverlays ends the steps by hiding each graphic that they leave up.
func lowerOverlays(all steps) steps {
	var up []string
	for _, step := range all {
		id := step.Payload.Text("overlayId")
		up = slices.DeleteFunc(up, func(other string) bool { return other == id })
		if step.Intent == sequence.IntentShowOverlay {
			up = append(up, id)
		}
	}
	for _, id := range up {
		all = append(all, hide(id))
	}
	return all
}

func builtinTemplates() []sequence.Template {
	designs := slices.Concat(startDesigns(), battleDesigns(), quietDesigns(), pitDesigns(), troubleDesigns(), finishDesigns(), lapDesigns())
	templates := make([]sequence.Template, len(designs))
	for i, d := range designs {
		templates[i] = d.template()
	}
	return templates
}

func tells(kinds ...sequence.StoryKind) []sequence.StoryKind { return kinds }
