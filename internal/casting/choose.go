package casting

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// A Caster turns the stories of one moment into sequences.
type Caster struct{ *stories.Ranking }

// ErrNothingToShow means that no car is in the world, or that the rig has no camera.
var ErrNothingToShow = errors.New("there is no car to show, or no camera to show it with")

const operatorBoost = 6

func (m Caster) Random() *rand.Rand {
	return rand.New(rand.NewPCG(m.Seed, math.Float64bits(m.Now)*0x9e3779b97f4a7c15+uint64(len(m.History))))
}

func (m Caster) Decide() (sequence.Decision, error) {
	rng, candidates := m.Random(), m.Candidates()
	offered := m.Preferred()
	if m.Story.Kind != "" {
		offered = []sequence.Story{m.Story}
	}
	for _, story := range offered {
		pool := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !m.Tells(&m.Plan.Templates[i], story) })
		for len(pool) > 0 {
			at := m.draw(pool, story, rng)
			if d, _, err := m.Cast(&m.Plan.Templates[pool[at]], story, Choice{}, rng); err == nil {
				d.Candidates = len(candidates)
				return d, nil
			}
			pool = slices.Delete(pool, at, at+1)
		}
		if story.Kind != sequence.StoryReplay && (story.Must || story.Score > 10 || len(offered) == 1) {
			offered = []sequence.Story{story}
			break
		}
	}
	offered = slices.DeleteFunc(slices.Clone(offered), func(s sequence.Story) bool { return s.Kind == sequence.StoryReplay })
	if len(offered) == 0 {
		return sequence.Decision{}, ErrNothingToShow
	}
	d, _, err := m.Cast(plainShot(), offered[0], Choice{}, rng)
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
	if t.Source == sequence.SourceOperator || t.Source == sequence.SourceHybrid {
		w *= operatorBoost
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
	if (m.Last == nil || !stories.Same(m.Last.Story, story)) && t.Narrative.OpensWith == "driver-onboard" {
		w *= 0.3
	}
	return w
}
