package scorecard

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/sequence"
)

const (
	// rangeSlackSec allows for the time that devices and the loop's ticks take.
	rangeSlackSec = 0.5
	// maxNames bounds the templates, categories and cars that are told apart.
	maxNames = 4096
)

// A tally adds up a history one sequence at a time.
type tally struct {
	// counts holds the figures that are plain sums.
	counts Scorecard

	templates    map[string]airtime
	categories   map[string]bool
	lastTemplate string

	repeats, withinRange, interrupted, phaseMatch, establishing, naming, candidates, latency ratio

	// decided and guided are in seconds.
	decided, guided ratio

	holds holds
}

type airtime struct {
	name    string
	seconds float64
}

// add counts a sequence. namesDriver judges a line about one of its cars.
func (t *tally) add(a *sequence.Aired, namesDriver func(line string, cars []string) bool) {
	if a.Unconfirmed {
		t.counts.Unconfirmed++
		return
	}
	seconds := max(0, a.End-a.Start)
	t.counts.Sequences++
	t.counts.AirtimeSec += seconds
	t.counts.FailedSteps += len(a.Failed)
	t.addTemplate(a, seconds)
	t.addDecision(&a.Decision)
	t.holds.add(a)
	t.decided.weigh(a.By != sequence.ByReflex && a.By != sequence.ByOperator && a.Fallback == "" && !a.Guided, seconds)
	t.guided.weigh(a.Guided, seconds)

	t.interrupted.count(a.Ending == sequence.Interrupted || a.Ending == sequence.Overridden)
	if a.Ending == sequence.Completed && a.Range != (sequence.DurationRange{}) {
		least, most := float64(a.Range.Min)/1000, float64(a.Range.Max)/1000
		t.withinRange.count(seconds >= least-rangeSlackSec && (most == 0 || seconds <= most+rangeSlackSec))
	}
	if len(a.Phases) > 0 && a.Phase != "" {
		t.phaseMatch.count(slices.Contains(a.Phases, a.Phase))
	}
	if len(a.Shots) > 0 && !slices.ContainsFunc(a.Shots, sequence.Shot.Replay) {
		t.establishing.count(establishes(a))
	}
	for _, line := range a.Spoken {
		cars := castOf(a)
		t.counts.Announcements++
		t.naming.count(namesNumber(line, cars) || namesDriver(line, cars))
	}
}

func (t *tally) addTemplate(a *sequence.Aired, seconds float64) {
	if t.templates == nil {
		t.templates, t.categories = map[string]airtime{}, map[string]bool{}
	}
	name := templateName(a)
	id := cmp.Or(a.Sequence.Metadata.TemplateID, name)
	if t.counts.Sequences > 1 {
		t.repeats.count(id == t.lastTemplate)
	}
	t.lastTemplate = id
	if before, known := t.templates[id]; known || len(t.templates) < maxNames {
		t.templates[id] = airtime{name, before.seconds + seconds}
	}
	if a.Category != "" && len(t.categories) < maxNames {
		t.categories[a.Category] = true
	}
}

func templateName(a *sequence.Aired) string {
	return cmp.Or(a.Sequence.Metadata.TemplateName, a.Sequence.Name, a.Sequence.Metadata.TemplateID, "unnamed")
}

func (t *tally) addDecision(d *sequence.Decision) {
	switch by := &t.counts.DecidedBy; d.By {
	case sequence.ByRules:
		by.Rules++
	case sequence.ByModel:
		by.Model++
	case sequence.ByReflex:
		by.Reflex++
	case sequence.ByOperator:
		by.Operator++
	default:
		by.Other++
	}
	if d.Fallback != "" {
		t.counts.Fallbacks++
	}
	// An operator or a custom executor filters nothing.
	if d.Candidates > 0 || d.By == sequence.ByRules || d.By == sequence.ByReflex {
		t.candidates.add(float64(d.Candidates), 1)
	}
	if m := &t.counts.Model; d.Usage != (sequence.Usage{}) {
		m.Calls++
		m.InputTokens += d.Usage.InputTokens
		m.CachedTokens += d.Usage.CachedTokens
		m.OutputTokens += d.Usage.OutputTokens
		m.MaxLatencyMs = max(m.MaxLatencyMs, d.Usage.LatencyMs)
		t.latency.add(float64(d.Usage.LatencyMs), 1)
	}
}

// establishes reports whether a sequence's first shot shows the viewer where they are.
func establishes(a *sequence.Aired) bool {
	for _, step := range a.Sequence.Steps {
		if purpose := step.Metadata.NarrativePurpose; purpose != "" {
			return purpose == sequence.Establish
		}
		if step.Intent == sequence.IntentWait {
			break
		}
	}
	// A history from elsewhere may have only the camera's name.
	role := cmp.Or(a.Shots[0].Role, new(sequence.Rig).RoleOf(a.Shots[0].Camera))
	return a.Shots[0].Camera != "" && (role == sequence.CameraTrackside || role == sequence.CameraAerial || role == sequence.CameraScenic)
}

func castOf(a *sequence.Aired) []string {
	cars := slices.Clone(a.Story.Cars)
	for _, shot := range a.Shots {
		if shot.Car != "" && !slices.Contains(cars, shot.Car) {
			cars = append(cars, shot.Car)
		}
	}
	return cars
}

func (t *tally) scorecard() Scorecard {
	s := t.counts
	var top airtime
	for _, other := range t.templates {
		if other.seconds > top.seconds || other.seconds == top.seconds && other.name < top.name {
			top = other
		}
	}
	s.Templates, s.Categories = len(t.templates), len(t.categories)
	s.TopTemplate, s.TopTemplateShare = top.name, ratio{top.seconds, s.AirtimeSec}.percent()
	s.AirtimeSec = tenths(s.AirtimeSec)
	s.Repeats, s.WithinRange, s.Interrupted = t.repeats.percent(), t.withinRange.percent(), t.interrupted.percent()
	s.PhaseMatch, s.Establishing, s.NamingDriver = t.phaseMatch.percent(), t.establishing.percent(), t.naming.percent()
	s.ExecutorShare, s.GuidedShare = t.decided.percent(), t.guided.percent()
	s.MeanCandidates = tenths(t.candidates.value())
	s.Model.MeanLatencyMs = int(math.Round(t.latency.value()))
	s.Holds = t.holds.figures()
	return s
}
