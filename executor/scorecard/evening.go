package scorecard

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// Evening takes the night's results and rulings: give it to a director as OnEvening. The report
// then holds the sessions from before a restart too, and follows the stewards after a race has ended.
func (r *Recorder) Evening(e league.Evening) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.evening = e
}

// League takes the league as it stood before the evening, for the report's championship. It may be nil.
func (r *Recorder) League(l *league.League) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.league = l
}

// results returns the evening, and for each recorded session its index in it, or -1.
// A Recorder that was given no evening makes one of what it saw.
func (r *Recorder) results() (e league.Evening, index []int) {
	e, index = slices.Clone(r.evening), slices.Repeat([]int{-1}, len(r.sessions))
	if len(e) == 0 {
		for i, s := range r.sessions {
			if s.raced {
				index[i], e = len(e), e.Record(e.NextID(0), &s.latest)
			}
		}
		return e, index
	}
	before := len(e)
	for i, s := range slices.Backward(r.sessions) {
		for at := before - 1; at >= 0 && index[i] < 0; at-- {
			if s.is(&e[at]) {
				index[i], before = at, at
			}
		}
		// The evening notes a running order only now and then.
		if at := index[i]; at >= 0 && !e[at].Flagged() && !s.latest.Stage.Flagged() && s.now > e[at].To {
			e[at].Timed = s.latest.Result()
		}
	}
	return e, index
}

// is reports whether the session could be one of an evening's.
func (s *session) is(kept *league.Session) bool {
	return s.raced && sameSession(s.about, kept.Session) && kept.To <= s.now+outageSec
}

func sameSession(a, b phase.Session) bool {
	return a.ID == b.ID && a.Type == b.Type && a.Track == b.Track
}

// mainResult returns the result of the last race or, with none, of the last session. It passes over those that are left out.
func mainResult(e league.Evening) *phase.Result {
	var last *phase.Result
	for i := range slices.Backward(e) {
		if e[i].LeftOut {
			continue
		}
		result := e[i].Result()
		if result != nil && result.Type.IsRace() {
			return result
		}
		last = cmp.Or(last, result)
	}
	return last
}
