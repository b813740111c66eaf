package sequence

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// Limits on a sequence, with every system.executeSequence played out.
const (
	maxSteps   = 200
	maxNesting = 8
)

// A Gate stands before the Runner for every sequence, whoever made it. Only Rig is required.
type Gate struct {
	// Rig is what the sequence must be playable on.
	Rig Rig
	// Style is the operator's wishes, which the Gate enforces.
	Style Style
	// Race supplies the cars and their status. A car is also known from the rig's roster.
	Race phase.RaceContext
	// History is the recent past, oldest first.
	History []Aired
	// Library holds the sequences that system.executeSequence may name.
	Library []PortableSequence
	// Story is what the sequence tells.
	Story Story
	// Range bounds the sum of its waits.
	Range DurationRange
}

// A Fault is a step that the Gate removed or changed.
type Fault struct {
	// Step is the step's id.
	Step string
	// Err says what was wrong with it.
	Err error
	// Invalid is set when the step was wrong, and not merely beyond this rig or against the Style.
	Invalid bool
}

func (f Fault) Error() string { return fmt.Sprintf("step %s: %v", f.Step, f.Err) }

// Unwrap returns the cause.
func (f Fault) Unwrap() error { return f.Err }

// ErrNothingLeft refuses a sequence that has no usable step, or that lost all of its pictures.
var ErrNothingLeft = errors.New("nothing in the sequence can be played on this rig")

// Sanitize returns s as it may go on air: nested sequences played out, every
// intent, payload, car, scene and camera valid on the rig, roles resolved, the
// Style applied, any replay closed, and a positive total within Range. Only a
// hold that the Style demands can exceed Range. It never modifies s, and
// sanitizing its result changes nothing.
func (g *Gate) Sanitize(s PortableSequence) (PortableSequence, []Fault, error) {
	p := pass{Gate: g, main: g.Rig.SceneFor(SceneMain), phase: phase.Derive(g.Race)}
	steps, err := p.expand(nil, s.Steps, 0)
	if err != nil {
		return s, p.faults, err
	}
	takes, usable := p.split(steps)
	if !usable {
		if len(p.faults) > 0 {
			return s, p.faults, fmt.Errorf("%w: %w", ErrNothingLeft, p.faults[0])
		}
		return s, nil, ErrNothingLeft
	}
	p.direct(takes)
	takes = p.fit(takes)
	s.Steps, s.Variables = p.join(takes), nil
	s.Metadata.TotalDurationMs = int(s.Duration().Milliseconds())
	return s, p.faults, nil
}

// A pass is one run of the gate over one sequence.
type pass struct {
	*Gate
	main     string
	phase    phase.Phase
	faults   []Fault
	expanded int
}

func (p *pass) fault(step Step, invalid bool, err error) {
	p.faults = append(p.faults, Fault{Step: step.ID, Err: err, Invalid: invalid})
}

func (p *pass) expand(out, steps []Step, depth int) ([]Step, error) {
	for i, step := range steps {
		if p.expanded++; p.expanded > maxSteps {
			return nil, fmt.Errorf("the sequence has more than %d steps; split it", maxSteps)
		}
		if step.ID == "" {
			step.ID = "step_" + strconv.Itoa(i+1)
		}
		if !strings.EqualFold(step.Intent, IntentExecuteSequence) {
			out = append(out, step)
			continue
		}
		id := step.Payload.Text("sequenceId")
		at := slices.IndexFunc(p.Library, func(s PortableSequence) bool { return s.ID == id })
		if at < 0 {
			p.fault(step, true, fmt.Errorf("the library has no sequence %q", id))
			continue
		}
		if depth == maxNesting {
			return nil, fmt.Errorf("sequences nest more than %d deep at %q; does one play itself?", maxNesting, id)
		}
		nested, _ := Resolve(p.Library[at], nil)
		var err error
		if out, err = p.expand(out, nested.Steps, depth+1); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// A take is the steps that make one shot, and the wait that holds it.
type take struct {
	steps []Step
	// wait has no intent when the sequence ends without one.
	wait        Step
	ms, floorMs int
	// styled is set when the Style demands floorMs.
	styled bool
}

// find returns the last step with one of these intents, or nil.
func (t *take) find(intents ...string) *Step {
	for i := len(t.steps) - 1; i >= 0; i-- {
		if slices.Contains(intents, t.steps[i].Intent) {
			return &t.steps[i]
		}
	}
	return nil
}

// Picture reports whether the step changes what the viewer sees.
func (s Step) Picture() bool {
	switch s.Intent {
	case IntentShowLiveCam, IntentReplay, IntentSwitchScene, IntentCompose:
		return true
	}
	return false
}

// split checks each step and groups the survivors. A shot that lost its picture loses its wait too.
func (p *pass) split(steps []Step) (takes []take, usable bool) {
	var t take
	var lost, kept, anyLost, anyKept bool
	for _, given := range steps {
		step, invalid, err := p.check(given)
		switch {
		case err != nil:
			p.fault(step, invalid, err)
			lost = lost || step.Picture()
			anyLost = anyLost || lost
		case step.Intent != IntentWait:
			t.steps = append(t.steps, step)
			kept = kept || step.Picture()
			anyKept, usable = anyKept || kept, true
		case lost && !kept:
			lost = false
		default:
			t.wait, t.ms = step, int(step.Wait().Milliseconds())
			takes, t, lost, kept = append(takes, t), take{}, false, false
		}
	}
	if len(t.steps) > 0 {
		takes = append(takes, t)
	}
	return takes, usable && (anyKept || !anyLost)
}

// check validates one step by itself, and returns it with a payload of its own.
func (p *pass) check(step Step) (checked Step, invalid bool, err error) {
	intent, err := p.Rig.Registry.Lookup(step.Intent)
	if err == nil {
		step.Intent = intent.Name
	} else if errors.Is(err, ErrErasesTape) || !p.Rig.Serves(step.Intent) {
		return step, true, err
	}
	if !p.Rig.Serves(step.Intent) {
		return step, false, fmt.Errorf("no connected device serves %s", step.Intent)
	}
	if left := unfilled(map[string]any(step.Payload)); left != "" {
		return step, true, fmt.Errorf("%s has no value", left)
	}
	if step.Payload, err = intent.check(step.Payload); err != nil {
		return step, true, err
	}
	switch step.Intent {
	case IntentReplay:
		if at := step.Payload.Number("sessionTime"); p.Race.Time != 0 && at >= p.Race.Time {
			return step, true, fmt.Errorf("session time %.1f is not in the past", at)
		}
		fallthrough
	case IntentShowLiveCam, IntentShowOverlay:
		err = errors.Join(p.checkCar(step.Payload.Text("carNum")), p.checkCar(step.Payload.Text("otherCarNum")), p.checkCamera(step.Payload))
		if err == nil && p.hidesRacing(step.Payload.Text("overlayId")) {
			return step, false, errors.New("a full-screen graphic would hide the racing")
		}
		return step, true, err
	case IntentSwitchScene:
		invalid, err = p.checkScene(step.Payload, "sceneName")
	case IntentCompose:
		if invalid, err = p.checkScene(step.Payload, "first"); err == nil {
			invalid, err = p.checkScene(step.Payload, "second")
		}
	case IntentAnnounce:
		if p.Style.Talk == TalkNone {
			err = errors.New("the Style asks for no talk")
		}
	}
	return step, invalid, err
}

// hidesRacing reports whether a graphic fills the screen in a story of a race that is under green. The operator may still ask for one.
func (p *pass) hidesRacing(graphic string) bool {
	racing := p.Race.Session.Type.IsRace() && p.phase != phase.PreGreen && p.phase != phase.Caution && !p.Race.Stage.Flagged()
	return racing && p.Story.Kind != "" && p.Story.Kind != StorySegment && slices.Contains([]string{OverlayChampionship, "results", "grid"}, graphic)
}

func (p *pass) checkCar(number string) error {
	roster := p.Rig.Capabilities.Drivers
	if number == "" || p.Race.Car(number) != nil || len(roster)+len(p.Race.Cars) == 0 ||
		slices.ContainsFunc(roster, func(c Competitor) bool { return c.CarNumber == number }) {
		return nil
	}
	return fmt.Errorf("no car has the number %q", number)
}

func (p *pass) checkCamera(payload Payload) error {
	camera, groups := payload.Text("camGroup"), p.Rig.Capabilities.CameraGroups
	// A rig that lists no cameras may have any.
	if camera == "" || len(groups) == 0 && !strings.HasPrefix(camera, rolePrefix) || slices.Contains(CameraRoles(), camera) || len(p.Rig.CamerasFor(camera)) > 0 {
		return nil
	}
	if strings.HasPrefix(camera, rolePrefix) {
		return fmt.Errorf("cameras have no %q%s", camera, text.Suggest(camera, CameraRoles()))
	}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Name
	}
	return fmt.Errorf("this track has no camera %q%s", camera, text.Suggest(camera, names))
}

// checkScene resolves a scene in place. A role that this rig has no scene for is not a mistake, nor is any name while it lists none.
func (p *pass) checkScene(payload Payload, key string) (invalid bool, err error) {
	given := payload.Text(key)
	if scene := p.Rig.SceneFor(given); scene != "" {
		payload[key] = scene
		return false, nil
	}
	if slices.Contains(SceneRoles(), given) {
		return false, fmt.Errorf("no scene has the %s", given)
	}
	if _, own := mapped(p.Rig.Setup.Scenes, given); !own && strings.HasPrefix(given, rolePrefix) {
		return true, fmt.Errorf("scenes have no %q%s", given, text.Suggest(given, SceneRoles()))
	}
	scenes := p.Rig.Capabilities.Scenes
	return len(scenes) > 0, fmt.Errorf("OBS has no scene %q%s", given, text.Suggest(given, scenes))
}
