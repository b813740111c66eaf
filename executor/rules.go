package executor

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Rules is the Executor that needs no model. It keeps no state, so one serves any number of sessions.
type Rules struct{}

const operatorBoost = 6

// Next tells r.Story, or else the best story, with a template drawn by weight
// from those that fit. It fails only with [ErrNothingToShow].
func (Rules) Next(_ context.Context, r Request) (sequence.Decision, error) { return look(&r).decide() }

func (m *moment) random() *rand.Rand {
	return rand.New(rand.NewPCG(m.Seed, math.Float64bits(m.now)*0x9e3779b97f4a7c15+uint64(len(m.History))))
}

func (m *moment) decide() (sequence.Decision, error) {
	rng, candidates := m.random(), m.candidates()
	stories := m.preferred()
	if m.Story.Kind != "" {
		stories = []sequence.Story{m.Story}
	}
	for _, story := range stories {
		pool := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !m.tells(&m.Plan.Templates[i], story) })
		for len(pool) > 0 {
			at := m.draw(pool, story, rng)
			if d, _, err := m.cast(&m.Plan.Templates[pool[at]], story, choice{}, rng); err == nil {
				d.Candidates = len(candidates)
				return d, nil
			}
			pool = slices.Delete(pool, at, at+1)
		}
		if story.Kind != sequence.StoryReplay && (story.Must || story.Score > 10 || len(stories) == 1) {
			stories = []sequence.Story{story}
			break
		}
	}
	stories = slices.DeleteFunc(slices.Clone(stories), func(s sequence.Story) bool { return s.Kind == sequence.StoryReplay })
	if len(stories) == 0 {
		return sequence.Decision{}, ErrNothingToShow
	}
	d, _, err := m.cast(plainShot(), stories[0], choice{}, rng)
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

// preferred orders the stories for the end of a sequence. A live one keeps the
// camera unless clearly beaten; a quiet one gives way to another car.
func (m *moment) preferred() []sequence.Story {
	if m.last == nil {
		return m.rank()
	}
	return bestFirst(m.rank(), func(s *sequence.Story) float64 {
		switch {
		case quiet(s.Kind) && s.Subject() == m.last.Story.Subject():
			return s.Score / 3
		case same(*s, m.last.Story) && m.timeless():
			// With no clock to measure a story by, variety is the only guide.
			return s.Score / 2
		case same(*s, m.last.Story) || !quiet(s.Kind) && m.near(*s):
			return s.Score*stayMargin + stayScore
		}
		return s.Score
	})
}

func (m *moment) timeless() bool { return m.now == 0 }

func quiet(kind sequence.StoryKind) bool {
	switch kind {
	case sequence.StoryField, sequence.StoryLeader, sequence.StoryFeatured, sequence.StoryScenic, sequence.StoryGrid,
		sequence.StoryCaution, sequence.StoryVictory:
		return true
	}
	return false
}

// draw picks a position in pool, by weight.
func (m *moment) draw(pool []int, story sequence.Story, rng *rand.Rand) int {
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

func (m *moment) weight(t *sequence.Template, story sequence.Story) float64 {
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
	if (m.last == nil || !same(m.last.Story, story)) && t.Narrative.OpensWith == "driver-onboard" {
		w *= 0.3
	}
	return w
}

// reason says in a few words why a story is worth the camera. It tells nothing of what is to come.
func (m *moment) reason(s sequence.Story) string {
	car := m.car(s.Subject())
	if car == nil {
		return string(s.Kind)
	}
	place := m.placeName(car, m.place(car))
	if b := m.fight(s.Cars); b != nil && s.Kind != sequence.StoryPass && pairing(s) {
		why := fmt.Sprintf("#%s is %.2f s behind #%s for %s", b.Behind, b.GapSec, b.Ahead, m.placeName(car, b.Place))
		if b.Trend != "" {
			why += ", " + string(b.Trend)
		}
		if s.Kind == sequence.StoryFinalLap || s.Kind == sequence.StoryFinish {
			why += ", on the last lap"
		}
		return why
	}
	cars := "#" + strings.Join(s.Cars[:min(2, len(s.Cars))], " and #")
	switch s.Kind {
	case sequence.StoryReplay:
		return fmt.Sprintf("the %s of %s was missed %.0f s ago", s.Event, cars, m.now-s.Time)
	case sequence.StoryPass:
		return fmt.Sprintf("#%s has taken %s from #%s", s.Cars[0], place, s.Cars[len(s.Cars)-1])
	case sequence.StoryBattle, sequence.StoryRivals:
		return cars + " are together"
	case sequence.StoryIncident:
		if s.Time > m.now {
			return cars + " is one to watch"
		}
		return cars + " in trouble"
	case sequence.StoryFlyingLap:
		return fmt.Sprintf("#%s is on a flying lap, %+.2f s to the best", car.Number, car.DeltaSec)
	case sequence.StoryField, sequence.StoryLeader, sequence.StoryFeatured:
		return fmt.Sprintf("%s: #%s in %s, unseen for %.0f s", s.Kind, car.Number, place, m.unseenSec(car.Number))
	}
	return fmt.Sprintf("%s: #%s in %s", s.Kind, car.Number, place)
}

func (m *moment) placeName(car *phase.Car, place int) string {
	if len(m.classes) > 1 && car.Class != "" {
		return fmt.Sprintf("P%d in %s", place, car.Class)
	}
	return fmt.Sprintf("P%d", place)
}

// Fallback lets the rules decide in place of an Executor whose answer failed or
// cannot be used. The result records the cause, and keeps what that answer cost
// and the guidance that it gave.
func Fallback(ctx context.Context, r Request, failed sequence.Decision, cause error) (sequence.Decision, error) {
	d, err := Rules{}.Next(ctx, r)
	d.Fallback, d.Usage, d.Guidance = text.Line(cause.Error(), 500), failed.Usage, failed.Guidance
	return d, err
}
