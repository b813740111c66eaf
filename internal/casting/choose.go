// Package casting turns a story into a sequence: it picks a template, fills it with cars and words, and times it.
package casting

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// A Caster turns the stories of one moment into sequences.
type Caster struct{ *stories.Board }

// ErrNothingToShow means that no car is in the world, or that the rig has no camera.
var ErrNothingToShow = errors.New("there is no car to show, or no camera to show it with")

// The operator's own templates, and those that the Executor prefers, are drawn this many times as often as others.
const operatorBoost, guidedBoost = 6, 500

// Random returns the source of this moment's choices. The same request gives the same one.
func (m Caster) Random() *rand.Rand {
	return rand.New(rand.NewPCG(m.Seed, math.Float64bits(m.Now)*0x9e3779b97f4a7c15+uint64(len(m.History))))
}

// Offered returns the story that the request asks for or, when it asks for none, all of them, best first.
func (m Caster) Offered() []sequence.Story {
	if m.Story.Kind != "" {
		return []sequence.Story{m.Story}
	}
	return slices.DeleteFunc(slices.Clone(m.Preferred()), func(s sequence.Story) bool { return s.Kind == sequence.StorySegment })
}

// Decide tells the request's story, or else the best one that the plan can tell.
func (m Caster) Decide() (sequence.Decision, error) {
	rng, candidates, offered := m.Random(), m.Candidates(), m.Offered()
	for _, story := range offered {
		d, told := m.tell(story, candidates, rng)
		// A story that matters is told even without a template. A replay is, only when it was asked for.
		if !told && (stories.Matters(&story) || m.Story.Kind != "") {
			return m.tellPlainly(story, candidates, rng)
		}
		if told {
			return d, nil
		}
	}
	if at := slices.IndexFunc(offered, func(s sequence.Story) bool { return !stories.TraitsOf(s.Kind).Away }); at >= 0 {
		return m.tellPlainly(offered[at], candidates, rng)
	}
	return sequence.Decision{}, ErrNothingToShow
}

// tell casts a story in one of the candidates, drawn by weight.
func (m Caster) tell(story sequence.Story, candidates []int, rng *rand.Rand) (d sequence.Decision, told bool) {
	pool := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !m.Tells(&m.Plan.Templates[i], story) })
	for len(pool) > 0 {
		at := m.draw(pool, story, rng)
		if d, _, err := m.Cast(&m.Plan.Templates[pool[at]], story, Choice{}, rng); err == nil {
			d.Candidates = len(candidates)
			return d, true
		}
		pool = slices.Delete(pool, at, at+1)
	}
	return d, false
}

func (m Caster) tellPlainly(story sequence.Story, candidates []int, rng *rand.Rand) (sequence.Decision, error) {
	t := plainShot()
	if stories.TraitsOf(story.Kind).Away {
		t.ID, t.Name, t.Steps[2].Metadata.HoldHint = "plain-replay", "Replay", sequence.HoldHint{MinMs: 6000, MaxMs: 10000}
		t.Steps[0].Intent, t.Steps[0].Payload["sessionTime"] = sequence.IntentReplay, "${"+sequence.VarReplayTime+"}"
	}
	d, _, err := m.Cast(t, story, Choice{}, rng)
	if err != nil {
		return d, fmt.Errorf("%w: %w", ErrNothingToShow, err)
	}
	d.Candidates = len(candidates)
	return d, nil
}

// plainShot tells a story that no template of the plan can.
func plainShot() *sequence.Template {
	return &sequence.Template{
		ID: "plain-shot", Name: "Plain Shot", Category: "plain", DurationRange: sequence.DurationRange{Min: 6000, Max: 14000},
		Steps: []sequence.Step{
			{Intent: sequence.IntentShowLiveCam, Payload: sequence.Payload{"carNum": "${" + sequence.VarTarget + "}", "camGroup": sequence.CameraTrackside}},
			{Intent: sequence.IntentAnnounce, Payload: sequence.Payload{"message": "${" + sequence.VarMessage + "}"}},
			{Intent: sequence.IntentWait, Metadata: sequence.StepMetadata{HoldHint: sequence.HoldHint{MinMs: 6000, MaxMs: 14000}}},
		},
	}
}

// draw picks a position in pool, by weight.
func (m Caster) draw(pool []int, story sequence.Story, rng *rand.Rand) int {
	weights, total := make([]float64, len(pool)), 0.0
	for i, index := range pool {
		weights[i] = m.weight(&m.Plan.Templates[index], story)
		total += weights[i]
	}
	left := rng.Float64() * total
	for i, w := range weights {
		if left -= w; left < 0 {
			return i
		}
	}
	return len(pool) - 1
}

func (m Caster) weight(t *sequence.Template, story sequence.Story) float64 {
	w := 1.0
	if t.Applicability.Score > 0 {
		w = t.Applicability.Score
	}
	if t.Source == sequence.OriginOperator || t.Source == sequence.OriginHybrid {
		w *= operatorBoost
	}
	if slices.Contains(m.Guidance.Templates, t.ID) {
		w *= guidedBoost
	}
	if m.splitsFight(t, &story) {
		w *= 1e-3
	}
	if m.facesOneWay(t, &story) {
		w *= 0.1
	}
	if stories.Pairing(&story) && slices.ContainsFunc(story.Cars[:2], m.IsFeatured) {
		// A fight is seen from its featured car more often, and nearly always under the lock.
		share := 0.05 + m.featuredShare(t, &story)
		if w *= share; m.Style.LockFeatured {
			w *= share * share * share
		}
	}
	for ago := range min(8, len(m.History)) {
		if m.History[len(m.History)-1-ago].Sequence.Metadata.TemplateID != t.ID {
			continue
		}
		if ago == 0 {
			w *= 1e-6
		} else {
			w *= float64(ago) / float64(ago+2)
		}
	}
	for i := range m.Feedback {
		if f := &m.Feedback[i]; f.TemplateID == t.ID && f.Kind == sequence.Like {
			w *= 1.6
		} else if f.TemplateID == t.ID {
			w *= 0.5
		}
	}
	// A viewer who has just arrived needs to be shown where they are.
	if (m.Last == nil || !stories.Same(&m.Last.Story, &story)) && t.Narrative.OpensWith == "driver-onboard" {
		w *= 0.3
	}
	return w
}

// featuredShare is the part of a template's shots of a pair that would be on featured cars.
func (m Caster) featuredShare(t *sequence.Template, story *sequence.Story) float64 {
	var shots, featured float64
	for _, step := range t.Steps {
		if step.Intent != sequence.IntentShowLiveCam {
			continue
		}
		car := story.Cars[0]
		if strings.Contains(step.Payload.Text("carNum"), sequence.VarSecond) {
			car = story.Cars[1]
		}
		if shots++; m.IsFeatured(car) {
			featured++
		}
	}
	return featured / max(1, shots)
}

// splitsFight reports whether a template would cut between cars of a fight that are too far apart to share a picture.
func (m Caster) splitsFight(t *sequence.Template, story *sequence.Story) bool {
	if !stories.Pairing(story) || m.Fight(story.Cars) == nil {
		return false
	}
	shows := func(variable string) bool {
		return slices.ContainsFunc(t.Steps, func(s sequence.Step) bool {
			return s.Intent == sequence.IntentShowLiveCam && strings.Contains(s.Payload.Text("carNum"), variable)
		})
	}
	return !m.Close(story.Cars) && shows(sequence.VarSecond) && (!m.IsFeatured(story.Cars[0]) || !m.IsFeatured(story.Cars[1])) ||
		len(story.Cars) > 2 && m.MetresApart(story.Cars[1], story.Cars[2]) > moment.NearM && shows(sequence.VarThird)
}

// facesOneWay reports whether a template opens on a view from or behind one car, when a pass is about to take its rival out of that view.
func (m Caster) facesOneWay(t *sequence.Template, story *sequence.Story) bool {
	// A pass is near when the gap will be under aboutToPassSec within lookSec.
	const aboutToPassSec, lookSec = 0.15, 2
	if b := m.Fight(story.Cars); !story.Ahead && (b == nil || b.GapSec-lookSec*max(0, b.Closing) > aboutToPassSec) {
		return false
	}
	at := slices.IndexFunc(t.Steps, func(s sequence.Step) bool { return s.Intent == sequence.IntentShowLiveCam })
	return at >= 0 && slices.Contains([]string{sequence.CameraChase, sequence.CameraOnboard, sequence.CameraRear}, t.Steps[at].Payload.Text("camGroup"))
}
