package casting

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Choice is what a model adds to a template and a story. The rules leave it empty.
type Choice struct {
	// Cars are the story's, in the order that the template is to use them.
	Cars         []string
	Camera, Line string
	// HoldMs is for waits without a hint, and TotalMs the length to aim for.
	HoldMs, TotalMs float64
}

// Cast fills a template from a story, times it and passes it through the gate.
func (m Caster) Cast(t *sequence.Template, story sequence.Story, c Choice, rng *rand.Rand) (sequence.Decision, []sequence.Fault, error) {
	s := t.Sequence()
	within := Narrowed(t.DurationRange, m.MaxMs)
	s.Steps = m.time(s.Steps, within, c, rng)
	if ms := int(story.Seconds * 1000); ms > 0 && (m.MaxMs == 0 || ms <= m.MaxMs) {
		s.Steps, within = stretched(s.Steps, ms), sequence.DurationRange{}
	}
	s, _ = sequence.Resolve(m.withFacts(s, story, c), m.values(story, c, rng))
	// A car may have no onboard scene and a moment no words; the shot stands without them.
	s.Steps = slices.DeleteFunc(s.Steps, lacksOptional)
	s.ID, s.Steps = cmp.Or(m.ID, s.ID), m.Aimed(m.withDueCar(capped(s.Steps, m.MaxMs), &story), story)
	s, faults, err := m.Gate(story, within).Sanitize(s)
	if err != nil {
		return sequence.Decision{}, faults, err
	}
	d := sequence.Decision{
		Sequence: s, Story: story, Reason: m.Reason(story), By: sequence.ByRules, Time: m.Time(), Phase: m.Phase,
		Category: cmp.Or(t.Category, string(story.Kind)), Range: within, Phases: t.Applicability.Conditions.RacePhase,
	}
	if stories.TraitsOf(story.Kind).Away {
		d.Caption = m.Speaker().Caption(m.EventOf(&story))
	}
	m.Account(&d)
	return d, faults, nil
}

// stretched makes the waits of some steps last for a time between them. The first takes up the difference, since a replay's moment is in it.
func stretched(steps []sequence.Step, ms int) []sequence.Step {
	const shortestMs = 3000
	total := (&sequence.PortableSequence{Steps: steps}).Duration().Milliseconds()
	if at := slices.IndexFunc(steps, func(s sequence.Step) bool { return s.Wait() > 0 }); at >= 0 {
		steps[at].Payload = sequence.Payload{"durationMs": float64(max(shortestMs, steps[at].Wait().Milliseconds()+int64(ms)-total))}
	}
	return steps
}

// withDueCar keeps the camera on the car of a fight that is due a look.
func (m Caster) withDueCar(steps []sequence.Step, story *sequence.Story) []sequence.Step {
	due := m.DueCar(story)
	if due == "" {
		return steps
	}
	for i := range steps {
		if s := &steps[i]; s.Intent == sequence.IntentShowLiveCam && s.Payload.Text("carNum") != due {
			s.Payload = sequence.Payload{"carNum": due, "camGroup": sequence.CameraTrackside}
		}
	}
	return slices.DeleteFunc(steps, func(s sequence.Step) bool {
		return s.Intent == sequence.IntentSwitchScene && m.Rig.OnboardOf(s.Payload.Text("sceneName")) != nil
	})
}

// capped leaves out the shots that would start too near maxMs, so that those before keep their length.
func capped(steps []sequence.Step, maxMs int) []sequence.Step {
	const shortestMs = 3000
	elapsed := 0
	return slices.DeleteFunc(steps, func(step sequence.Step) bool {
		late := maxMs > 0 && elapsed > 0 && elapsed+shortestMs > maxMs
		elapsed += int(step.Wait().Milliseconds())
		return late && step.Intent != sequence.IntentHideOverlay
	})
}

// Aimed points the camera at the story first, when the steps would leave it wherever it was.
func (m Caster) Aimed(steps []sequence.Step, story sequence.Story) []sequence.Step {
	for _, step := range steps {
		if step.Payload.Text("carNum") != "" && step.Picture() {
			return steps
		}
		if step.Intent == sequence.IntentWait {
			break
		}
	}
	if story.Subject() == "" || !m.Rig.Serves(sequence.IntentShowLiveCam) {
		return steps
	}
	aim := sequence.Step{ID: "aim", Intent: sequence.IntentShowLiveCam, Payload: sequence.Payload{"carNum": story.Subject(), "camGroup": sequence.CameraTrackside}}
	return slices.Insert(steps, 0, aim)
}

// lacksOptional reports whether a step still holds a placeholder that need not have a value.
func lacksOptional(step sequence.Step) bool {
	for _, value := range step.Payload {
		text, _ := value.(string)
		if step.Intent != sequence.IntentWait && step.Intent != sequence.IntentShowLiveCam && strings.Contains(text, "$") &&
			slices.ContainsFunc([]string{sequence.VarMessage, sequence.VarTargetOnboard, sequence.VarSecondOnboard, ".line", ".corner"}, func(name string) bool { return strings.Contains(text, name) }) {
			return true
		}
	}
	return false
}

// Narrowed shortens a range to a request's MaxMs, if it has one.
func Narrowed(r sequence.DurationRange, maxMs int) sequence.DurationRange {
	if maxMs > 0 && (r.Max == 0 || r.Max > maxMs) {
		r.Min, r.Max = min(r.Min, maxMs), maxMs
	}
	return r
}

func (m Caster) values(story sequence.Story, c Choice, rng *rand.Rand) sequence.Values {
	values := sequence.Values{sequence.VarCamera: cmp.Or(c.Camera, sequence.CameraTrackside), sequence.VarReplayTime: stories.ReplayStart(&story)}
	cars := c.cast(story)
	for i, name := range [...]string{sequence.VarTarget, sequence.VarSecond, sequence.VarThird} {
		if i < len(cars) {
			values[name] = cars[i]
		}
	}
	for i, name := range [...]string{sequence.VarTargetOnboard, sequence.VarSecondOnboard} {
		if i < len(cars) {
			if d := m.Rig.Driver(cars[i]); d != nil && m.Rig.SceneFor(d.Onboard) != "" {
				values[name] = d.Onboard
			}
		}
	}
	for name, fact := range story.Facts {
		if _, own := values[name]; !own {
			values[name] = words.Plain(fact, maxLineLength)
		}
	}
	if line := m.line(story, c, rng); line != "" {
		values[sequence.VarMessage] = line
	}
	return values
}

func (c Choice) cast(story sequence.Story) []string {
	if c.Cars != nil {
		return c.Cars
	}
	return story.Cars
}

// usualHint times a wait that has none of its own.
var usualHint = sequence.HoldHint{MinMs: 5000, MaxMs: 13000}

// time gives each open wait its own length. The gate then brings the sum into the range.
func (m Caster) time(steps []sequence.Step, within sequence.DurationRange, c Choice, rng *rand.Rand) []sequence.Step {
	steps = slices.Clone(steps)
	intensity := phase.Intensity(m.Race)
	type hinted struct {
		at   int
		ms   float64
		hint sequence.HoldHint
	}
	var waits []hinted
	var total float64
	for i, step := range steps {
		if step.Intent != sequence.IntentWait {
			continue
		}
		hint := step.Metadata.HoldHint
		if hint.MaxMs == 0 && i > 0 && steps[i-1].Intent != sequence.IntentWait {
			hint = steps[i-1].Metadata.HoldHint
		}
		switch open := strings.Contains(step.Payload.Text("durationMs"), sequence.VarDuration); {
		case hint.MaxMs > 0:
		case !open:
			continue
		case c.HoldMs > 0:
			steps[i].Payload = sequence.Payload{"durationMs": c.HoldMs}
			continue
		default:
			hint = usualHint
		}
		ms := m.hold(hint, intensity, rng)
		waits, total = append(waits, hinted{i, ms, hint}), total+ms
	}
	scale := 1.0
	if c.TotalMs > 0 && total > 0 {
		scale = max(float64(within.Min), min(c.TotalMs, float64(cmp.Or(within.Max, math.MaxInt32)))) / total
	}
	for _, w := range waits {
		if scale != 1 {
			w.ms = max(float64(w.hint.MinMs), min(float64(w.hint.MaxMs), w.ms*scale))
		}
		steps[w.at].Payload = sequence.Payload{"durationMs": math.Round(w.ms/10) * 10}
	}
	return steps
}

// hold places a wait within its hint: short when the race is hot, long when it idles, and never twice the same.
func (m Caster) hold(hint sequence.HoldHint, intensity float64, rng *rand.Rand) float64 {
	along := 1 - intensity + (rng.Float64()-0.5)*0.7
	switch {
	case hint.PaceModifier == sequence.StretchOnCaution && m.Phase == phase.Caution:
		along += 0.3
	case hint.PaceModifier == sequence.CompressOnAction && intensity > 0.5:
		along -= 0.2
	}
	pace := cmp.Or(m.Style.Pace, 1)
	along = max(0, min(1, along-math.Log2(pace)*0.8))
	return float64(hint.MinMs) + along*float64(max(0, hint.MaxMs-hint.MinMs))
}
