// Package scorecard measures a broadcast. [Of] needs only its history. A
// [Recorder] also watches the race, so it can tell what the camera missed, and
// writes a report.
//
// The figures say whether the camera was varied and in the right place. They
// are not viewer ratings. Passes and incidents are those that the director's
// own timing found.
package scorecard

import (
	"math"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Scorecard holds the figures of a broadcast. A *float64 is a percentage,
// and nil when there was nothing to measure.
type Scorecard struct {
	// Sequences aired for AirtimeSec in all. Unconfirmed ones count in no other figure.
	Sequences   int     `json:"sequences"`
	AirtimeSec  float64 `json:"airtimeSec"`
	Unconfirmed int     `json:"unconfirmed"`

	// Templates and Categories count those that aired.
	Templates  int `json:"templates"`
	Categories int `json:"categories"`
	// TopTemplate had the most airtime: TopTemplateShare of it.
	TopTemplate      string   `json:"topTemplate"`
	TopTemplateShare *float64 `json:"topTemplateShare"`
	// Repeats are the sequences with the same template as the one before.
	Repeats *float64 `json:"repeats"`
	// WithinRange are the completed sequences that lasted as long as their template's durationRange allows.
	WithinRange *float64 `json:"withinRange"`
	// Interrupted are the sequences that were cut short, by the reflex or a person.
	Interrupted *float64 `json:"interrupted"`
	// PhaseMatch are the sequences whose template names the phase that they aired in, of those that name any.
	PhaseMatch *float64 `json:"phaseMatch"`
	// Establishing are the live sequences that open on a shot with that
	// purpose or, where none is stated, on a wide camera.
	Establishing *float64 `json:"establishing"`

	Announcements int `json:"announcements"`
	// NamingDriver are the announcements that name a driver or a car of their
	// story. A history holds no names, so [Of] takes a proper noun for one.
	NamingDriver *float64 `json:"namingDriver"`

	// MeanCandidates is the number of templates that survived the filter.
	MeanCandidates float64 `json:"meanCandidates"`
	// Fallbacks counts the sequences that the rules decided in another's place.
	Fallbacks   int `json:"fallbacks"`
	FailedSteps int `json:"failedSteps"`

	// ExecutorShare is the airtime that the Executor decided: all but the reflex's, an
	// operator's, the fallbacks and the guided. GuidedShare is the airtime that the
	// director decided by itself under the Executor's guidance.
	ExecutorShare *float64 `json:"executorShare"`
	GuidedShare   *float64 `json:"guidedShare"`

	DecidedBy Deciders `json:"decidedBy"`
	Model     ModelUse `json:"model"`
	Holds     Holds    `json:"holds"`
	// Race is nil unless a [Recorder] has seen the race.
	Race *Coverage `json:"race,omitempty"`
	// Result is that of the last race that a [Recorder] knows of or, with none, of its last session.
	Result *phase.Result `json:"result,omitempty"`
}

// Deciders counts sequences by who chose them.
type Deciders struct {
	Rules    int `json:"rules"`
	Model    int `json:"model"`
	Reflex   int `json:"reflex"`
	Operator int `json:"operator"`
	// Other is a custom executor.
	Other int `json:"other"`
}

// ModelUse is what the aired decisions cost, refused answers included. Plans,
// and answers that an interruption made needless, are not in a history.
type ModelUse struct {
	Calls         int `json:"calls"`
	InputTokens   int `json:"inputTokens"`
	CachedTokens  int `json:"cachedTokens"`
	OutputTokens  int `json:"outputTokens"`
	MeanLatencyMs int `json:"meanLatencyMs"`
	MaxLatencyMs  int `json:"maxLatencyMs"`
}

// Holds describes the times between the cuts that [sequence.Cuts] lists.
type Holds struct {
	Shots   int     `json:"shots"`
	MeanSec float64 `json:"meanSec"`
	// Variation is the standard deviation over the mean: 0 is a metronome.
	Variation float64 `json:"variation"`
	// Flashes are the shots of under two seconds.
	Flashes        *float64                `json:"flashes"`
	MeanSecByPhase map[phase.Phase]float64 `json:"meanSecByPhase"`
}

// Coverage compares the picture with the race, up to the end of the last sequence.
type Coverage struct {
	Passes int `json:"passes"`
	// PassCounts is nil in a Scorecard that was stored without it.
	PassCounts *PassCounts `json:"passCounts,omitempty"`
	// PassesLive had the camera within 25 m from a second before to a second
	// after. PassesShown adds replays. A pass for class place p weighs 1/√p.
	PassesLive  *float64 `json:"passesLive"`
	PassesShown *float64 `json:"passesShown"`
	Incidents   int      `json:"incidents"`
	// IncidentsShown were in the picture for two seconds, live or in a replay.
	IncidentsShown *float64 `json:"incidentsShown"`
	// BattleShare is the live time spent on a class fight within a second, while there was one.
	BattleShare *float64 `json:"battleShare"`
	// DeadAir is the racing time spent on no car for over 6 s, on one that has
	// gone, or on one that has stood for 20 s (45 s in the pits) while others move.
	DeadAir     *float64 `json:"deadAir"`
	ReplayShare *float64 `json:"replayShare"`
	// Following counts races only.
	Following Following `json:"following"`
	// Classes, Cars and Drivers share out the time with a car on screen, the most seen first.
	Classes []ClassShare `json:"classes"`
	Cars    []CarShare   `json:"cars"`
	// Drivers has a line for each driver of each car, so it differs from Cars after a driver swap.
	Drivers []CarShare `json:"drivers"`
}

// PassCounts are the passes behind PassesLive and PassesShown, each counted as one.
type PassCounts struct {
	Live  int `json:"live"`
	Shown int `json:"shown"`
}

// A ClassShare is a class's percentage of the airtime.
type ClassShare struct {
	Class string  `json:"class"`
	Cars  int     `json:"cars"`
	Share float64 `json:"share"`
}

// A CarShare is a car's airtime, in seconds and as a percentage.
type CarShare struct {
	Number  string  `json:"number"`
	Driver  string  `json:"driver,omitempty"`
	Class   string  `json:"class,omitempty"`
	Seconds float64 `json:"seconds"`
	Share   float64 `json:"share"`
}

// Of scores a history, which is oldest first and may span several sessions.
func Of(history []sequence.Aired) Scorecard {
	var t tally
	for i := range history {
		t.add(&history[i], hasProperNoun)
	}
	return t.scorecard()
}

// A ratio is a part of a whole.
type ratio struct{ part, whole float64 }

func (r *ratio) add(part, whole float64) { r.part, r.whole = r.part+part, r.whole+whole }

func (r *ratio) weigh(counts bool, weight float64) {
	if r.whole += weight; counts {
		r.part += weight
	}
}

func (r *ratio) count(counts bool) { r.weigh(counts, 1) }

func (r ratio) value() float64 {
	if r.whole <= 0 {
		return 0
	}
	return r.part / r.whole
}

func (r ratio) percent() *float64 {
	if r.whole <= 0 {
		return nil
	}
	return new(tenths(100 * r.value()))
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }
