package original

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

const (
	// MaxMs keeps sequences short, since the client cannot be interrupted.
	MaxMs = 10_000
	// leastMs keeps the client from asking again at once.
	leastMs = 1000
)

// Playable returns a sequence that has passed the gate in the form that the
// client plays correctly. The cameras are those that it reported, if any.
func Playable(s sequence.PortableSequence, cameras []timing.CameraGroup) sequence.PortableSequence {
	// Its graphics belong to its extensions; it has none of ours.
	s.Steps = slices.DeleteFunc(Steps(s.Steps, cameras), func(step sequence.Step) bool {
		return strings.HasPrefix(step.Intent, "overlay.") && step.Payload.Text("extensionId") == ""
	})
	if s.Duration().Milliseconds() < leastMs {
		s.Steps = append(s.Steps, sequence.Step{ID: "rest", Intent: sequence.IntentWait, Payload: sequence.Payload{"durationMs": leastMs}})
	}
	// A required variable freezes it, and priority sequences overlap. Given a total it
	// would ask for the next sequence eight seconds early, and hold the answer whatever happens.
	s.Variables, s.Priority, s.Metadata.TotalDurationMs = nil, false, 0
	return s
}

// Steps returns steps with cars and cameras as the client's simulator calls them.
func Steps(steps []sequence.Step, cameras []timing.CameraGroup) []sequence.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Intent != sequence.IntentShowLiveCam {
			continue
		}
		payload := maps.Clone(step.Payload)
		if car := payload.Text("carNum"); car != "" {
			payload["carNum"] = padded(car)
		}
		// A name would pick the first group that merely contains it.
		if at := slices.IndexFunc(cameras, func(g timing.CameraGroup) bool { return g.Name == payload.Text("camGroup") }); at >= 0 {
			payload["camGroup"] = strconv.Itoa(cameras[at].Number)
		}
		steps[i].Payload = payload
	}
	return steps
}

// padded encodes leading zeros as iRacing does, for the client reads "007" as car 7.
func padded(number string) string {
	n, err := strconv.Atoi(number)
	if err != nil || len(number) < 2 || number[0] != '0' {
		return number
	}
	return strconv.Itoa(n + 1000*len(number))
}

// Fillable returns steps whose placeholders the client can fill when a person runs them, and their
// variables. It fills only the form $var(name), and only for a variable that is declared.
func Fillable(steps []sequence.Step, declared []sequence.Variable) ([]sequence.Step, []sequence.Variable) {
	var variables []sequence.Variable
	rewritten := sequence.Values{}
	for _, name := range sequence.Placeholders(steps...) {
		v := sequence.Variable{Type: "text", Required: true}
		if at := slices.IndexFunc(declared, func(d sequence.Variable) bool { return d.Name == name }); at >= 0 {
			v = declared[at]
		}
		v.Name, v.Label = plainName.Replace(name), cmp.Or(v.Label, name)
		variables, rewritten[name] = append(variables, v), "$var("+v.Name+")"
	}
	s, _ := sequence.Resolve(sequence.PortableSequence{Steps: steps}, rewritten)
	return s.Steps, variables
}

// plainName keeps a name such as target.name to the characters that the client's own variables have.
var plainName = strings.NewReplacer(".", "_", "-", "_")

// A ClientTemplate is a template as the client lists it.
type ClientTemplate struct {
	ID            string                 `json:"id"`
	RaceSessionID string                 `json:"raceSessionId"`
	CheckinID     string                 `json:"checkinId"`
	Name          string                 `json:"name"`
	Description   string                 `json:"description,omitempty"`
	Applicability string                 `json:"applicability"`
	Priority      sequence.Priority      `json:"priority"`
	DurationRange sequence.DurationRange `json:"durationRange"`
	Steps         []sequence.Step        `json:"steps"`
	Variables     []sequence.Variable    `json:"variables"`
	Source        sequence.Origin        `json:"source"`
}

// Template converts a template, with its roles resolved on the rig.
func Template(t sequence.Template, rig *sequence.Rig, cameras []timing.CameraGroup) ClientTemplate {
	steps := append([]sequence.Step{}, t.Steps...)
	for i := range steps {
		payload := maps.Clone(steps[i].Payload)
		if camera := payload.Text("camGroup"); camera != "" {
			if names := rig.CamerasFor(camera); len(names) > 0 {
				payload["camGroup"] = names[0]
			} else if strings.HasPrefix(camera, "role:") {
				delete(payload, "camGroup")
			}
		}
		if scene := payload.Text("sceneName"); scene != "" {
			payload["sceneName"] = cmp.Or(rig.SceneFor(scene), scene)
		}
		steps[i].Payload = payload
	}
	if t.Source == sequence.OriginBuiltin || t.Source == "" {
		t.Source = sequence.OriginPlanner
	}
	steps, variables := Fillable(Steps(steps, cameras), t.Variables)
	return ClientTemplate{
		ID: t.ID, Name: t.Name, Description: t.Description, Applicability: cmp.Or(t.Applicability.Description, t.Name),
		Priority: cmp.Or(t.Priority, sequence.PriorityNormal), DurationRange: t.DurationRange, Steps: steps,
		Variables: append([]sequence.Variable{}, variables...), Source: t.Source,
	}
}
