package wire

import (
	"slices"

	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// MaxHistory is how many sequences a decision looks back on.
const MaxHistory = 80

// A question holds the events of the last eventSec, and maxEvents at most.
const eventSec, maxEvents = 300, 1000

// A Question is an executor's Request without what the server has already:
// templates, library, league, wordings, feedback, notes and summary.
type Question struct {
	ID       string            `json:"id"`
	Race     phase.RaceContext `json:"race"`
	Ahead    []phase.Event     `json:"ahead,omitempty"`
	AheadSec float64           `json:"aheadSec,omitempty"`
	Style    sequence.Style    `json:"style,omitzero"`
	Stage    Stage             `json:"stage"`
	Setup    sequence.Setup    `json:"setup,omitzero"`
	DelaySec float64           `json:"delaySec,omitempty"`
	CutSec   float64           `json:"cutSec,omitempty"`
	SeekSec  float64           `json:"seekSec,omitempty"`
	Airtime  sequence.Airtime  `json:"airtime,omitzero"`
	Outlook  forecast.Outlook  `json:"outlook,omitzero"`
	Scene    string            `json:"scene,omitempty"`
	History  []Past            `json:"history,omitempty"`
	Story    sequence.Story    `json:"story,omitzero"`
	MaxMs    int               `json:"maxMs,omitempty"`
	Seed     uint64            `json:"seed,omitempty"`

	CustomStories []sequence.Story  `json:"customStories,omitempty"`
	Guidance      sequence.Guidance `json:"guidance,omitzero"`
}

// Ask keeps the part of a Request that only the rig knows.
func Ask(r executor.Request) Question {
	q := Question{
		ID: r.ID, Race: r.Race, Ahead: r.Ahead, AheadSec: r.AheadSec, Style: r.Plan.Style, Stage: StageOf(r.Rig.Capabilities),
		Setup: r.Rig.Setup, DelaySec: r.Rig.DelaySec, Scene: r.Rig.Scene, Story: r.Story, MaxMs: r.MaxMs, Seed: r.Seed,
		CutSec: r.Rig.CutSec, SeekSec: r.Rig.SeekSec, Airtime: r.Airtime, Outlook: r.Outlook, CustomStories: r.CustomStories, Guidance: r.Guidance,
	}
	q.Setup.League, q.Setup.Wordings = nil, nil
	for _, a := range r.History[max(0, len(r.History)-MaxHistory):] {
		q.History = append(q.History, PastOf(a))
	}
	Fade(q.History)
	events := q.Race.Events
	from := len(events)
	for from > 0 && len(events)-from < maxEvents && r.Race.Time-max(events[from-1].Time, events[from-1].Noted) < eventSec {
		from--
	}
	q.Race.Events = events[from:]
	return q
}

// Request undoes [Ask].
func (q *Question) Request() executor.Request {
	r := executor.Request{
		ID: q.ID, Race: q.Race, Ahead: q.Ahead, AheadSec: q.AheadSec, Plan: sequence.Plan{Style: q.Style},
		Rig: sequence.Rig{
			Capabilities: q.Stage.Capabilities(), Setup: q.Setup, DelaySec: q.DelaySec, Scene: q.Scene,
			CutSec: q.CutSec, SeekSec: q.SeekSec,
		},
		Airtime: q.Airtime, Outlook: q.Outlook, CustomStories: q.CustomStories, Guidance: q.Guidance,
		Story: q.Story, MaxMs: q.MaxMs, Seed: q.Seed, History: make([]sequence.Aired, len(q.History)),
	}
	for i, p := range q.History {
		a := &r.History[i]
		a.Sequence.Name, a.Sequence.Metadata.TemplateID, a.Story, a.Phase, a.By = p.Name, p.TemplateID, p.Story, p.Phase, p.By
		a.Start, a.End, a.Ending, a.Shots, a.Spoken = p.Start, p.End, p.Ending, p.Shots, p.Spoken
		a.SpokenAt, a.Saw = p.SpokenAt, p.Saw
	}
	return r
}

// A Stage is the capabilities that a decision depends on.
type Stage struct {
	// Intents are the active ones.
	Intents []string             `json:"intents,omitempty"`
	Scenes  []string             `json:"scenes,omitempty"`
	Cameras []timing.CameraGroup `json:"cameras,omitempty"`
}

// StageOf leaves out schemas, descriptions and the roster.
func StageOf(c sequence.Capabilities) Stage {
	s := Stage{Scenes: c.Scenes, Cameras: c.CameraGroups}
	for _, intent := range c.Intents {
		if intent.Active {
			s.Intents = append(s.Intents, intent.Intent)
		}
	}
	return s
}

// Capabilities undoes [StageOf].
func (s Stage) Capabilities() sequence.Capabilities {
	c := sequence.Capabilities{Scenes: s.Scenes, CameraGroups: s.Cameras, Intents: make([]sequence.Capability, len(s.Intents))}
	for i, intent := range s.Intents {
		c.Intents[i] = sequence.Capability{Intent: intent, Active: true}
	}
	return c
}

// A Past is what executors read of a sequence that aired.
type Past struct {
	Name       string           `json:"name,omitempty"`
	TemplateID string           `json:"templateId,omitempty"`
	Story      sequence.Story   `json:"story,omitzero"`
	Phase      phase.Phase      `json:"phase,omitempty"`
	By         sequence.Decider `json:"by,omitempty"`
	Start      float64          `json:"start"`
	End        float64          `json:"end"`
	Ending     sequence.Ending  `json:"ending,omitempty"`
	Shots      []sequence.Shot  `json:"shots,omitempty"`
	Spoken     []string         `json:"spoken,omitempty"`
	SpokenAt   []float64        `json:"spokenAt,omitempty"`
	Saw        []phase.Event    `json:"saw,omitempty"`
}

// PastOf leaves out the steps and the reasons.
func PastOf(a sequence.Aired) Past {
	a.Story.Factors = nil
	return Past{
		Name: a.Sequence.Name, TemplateID: a.Sequence.Metadata.TemplateID, Story: a.Story, Phase: a.Phase, By: a.By,
		Start: a.Start, End: a.End, Ending: a.Ending, Shots: a.Shots, Spoken: a.Spoken, SpokenAt: a.SpokenAt, Saw: a.Saw,
	}
}

// detailed is how many of the latest sequences a decision reads in full.
const detailed = 12

// Fade reduces all but the latest of a history to what still counts: which story ran when, which
// car and scene were on screen, the passes seen, the templates used in this phase and the last thing said.
func Fade(history []Past) {
	lastSpoken, phaseBegan, lastUse := 0, 0, map[string]int{}
	for i := range history {
		if len(history[i].Spoken) > 0 {
			lastSpoken = i
		}
		if history[i].Phase != history[phaseBegan].Phase {
			phaseBegan = i
		}
		lastUse[history[i].TemplateID] = i
	}
	for i, p := range history[:max(0, len(history)-detailed)] {
		p.Story.Score, p.Story.Facts = 0, nil
		faded := Past{Story: p.Story, Start: p.Start, End: p.End, Ending: p.Ending, Saw: p.Saw}
		if i == lastSpoken {
			faded.Spoken, faded.SpokenAt = p.Spoken, p.SpokenAt
		}
		if i >= phaseBegan {
			if faded.Phase = p.Phase; lastUse[p.TemplateID] == i {
				faded.TemplateID = p.TemplateID
			}
		}
		for _, shot := range p.Shots {
			faded.Shots = append(faded.Shots, sequence.Shot{Time: shot.Time, Car: shot.Car, Scene: shot.Scene, Speed: shot.Speed})
		}
		faded.Shots = slices.CompactFunc(faded.Shots, func(a, b sequence.Shot) bool {
			return a.Car == b.Car && a.Scene == b.Scene && a.Replay() == b.Replay()
		})
		history[i] = faded
	}
}
