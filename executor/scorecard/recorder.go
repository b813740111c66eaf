package scorecard

import (
	"slices"
	"sync"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

const (
	// maxHistory is about two days of sequences. The latest maxWhole keep their steps.
	maxHistory, maxWhole = 20_000, 500
	// maxSessions are charted.
	maxSessions = 12
)

// A Recorder scores a broadcast as it runs: give its Race, Aired and Evening methods to
// a director as OnRace, OnAired and OnEvening. Its memory is bounded, and its figures
// cover every session. The zero Recorder is ready, and safe for concurrent use.
type Recorder struct {
	// Drivers gives the spoken names that differ from the simulator's. Set it before use.
	Drivers []sequence.Driver

	mu    sync.Mutex
	tally tally
	sums  sums
	// history has lost its first forgotten sequences.
	history   []sequence.Aired
	forgotten int
	sessions  []*session
	evening   league.Evening
	league    *league.League
}

// Race takes the race as the picture shows it, a few times a second.
func (r *Recorder) Race(race phase.RaceContext) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.sessions) == 0 || !r.session().goesOn(&race) {
		r.beginSession()
	}
	r.sums.meet(race.Cars)
	r.session().watch(&race, &r.sums)
}

// Aired takes each sequence as it ends.
func (r *Recorder) Aired(a sequence.Aired) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sums.cars == nil {
		r.tally.add(&a, hasProperNoun)
	} else {
		r.tally.add(&a, r.namesDriver)
	}
	if a.Unconfirmed {
		return
	}
	if len(r.sessions) == 0 || r.session().aired && a.Start < r.session().reel.until-rewindSec {
		r.beginSession()
	}
	r.session().air(&a, &r.sums)

	if len(r.history) == maxHistory {
		r.history = slices.Delete(r.history, 0, maxHistory/20)
		r.forgotten += maxHistory / 20
	}
	r.history = append(r.history, a)
	if old := len(r.history) - 1 - maxWhole; old >= 0 {
		r.history[old].Sequence.Steps, r.history[old].Sequence.Variables = nil, nil
	}
}

func (r *Recorder) session() *session { return r.sessions[len(r.sessions)-1] }

func (r *Recorder) beginSession() {
	if n := len(r.sessions); n > 0 {
		r.session().finish(&r.sums)
		if !r.session().aired {
			r.sessions = r.sessions[:n-1]
		}
	}
	r.sessions = append(slices.Delete(r.sessions, 0, max(0, len(r.sessions)-maxSessions+1)), newSession(r.forgotten+len(r.history)))
}

func (r *Recorder) namesDriver(line string, cars []string) bool {
	for _, number := range cars {
		if car := r.sums.cars[number]; car != nil && mentions(line, car.Driver) {
			return true
		}
	}
	// A driver who is known only by account could be in any car.
	return slices.ContainsFunc(r.Drivers, func(d sequence.Driver) bool {
		return (d.Number == "" || slices.Contains(cars, d.Number)) && mentions(line, d.Name)
	})
}

// Scorecard returns the figures so far. It is cheap enough to call every second.
func (r *Recorder) Scorecard() Scorecard {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scorecard()
}

func (r *Recorder) scorecard() Scorecard {
	s := r.tally.scorecard()
	if r.sums.cars != nil {
		s.Race = r.sums.coverage(r.session().pending())
	}
	evening, _ := r.results()
	s.Result = mainResult(evening)
	return s
}

// History returns what has aired, oldest first. It holds the last 19,000
// sequences at least, and the steps of the last 500.
func (r *Recorder) History() []sequence.Aired {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.history)
}
