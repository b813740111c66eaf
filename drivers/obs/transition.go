package obs

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/director/director/internal/text"
)

const (
	// OBS's limits on the duration of a transition.
	minTransitionMs = 50
	maxTransitionMs = 20_000
	// lateEvent is how long we wait for an event that is due.
	lateEvent         = time.Second
	longestTransition = maxTransitionMs*time.Millisecond + lateEvent
	// askAgainAfter is how long a change of transition may show no effect before it is sent again.
	askAgainAfter = 100 * time.Millisecond
)

var (
	errInTransition   = errors.New("a transition is under way")
	errTransitionKept = errors.New("OBS did not change its transition, so its current one is used; check it under Scene Transitions")
)

// A transition is OBS's current one.
type transition struct {
	Name string `json:"transitionName"`
	// DurationMs is zero for a transition whose length is fixed, such as a cut.
	DurationMs float64 `json:"transitionDuration"`
}

// A loan records the settings that we changed for one switch, since OBS takes
// no transition with the switch itself. What we left alone is zero.
type loan struct{ theirs, ours transition }

// A transitionWatch follows the events that start and end transitions.
type transitionWatch struct {
	mu sync.Mutex
	// name is that of the transition under way, if any.
	name  string
	since time.Time
	// unconfirmed is set until OBS reports the start, so that the end of an earlier transition is not taken for this one's.
	unconfirmed bool
	// restingSince is when the transition was first seen to stand still.
	restingSince time.Time
}

func (w *transitionWatch) asked(name string)   { w.begin(name, true) }
func (w *transitionWatch) started(name string) { w.begin(name, false) }

func (w *transitionWatch) begin(name string, unconfirmed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.name, w.since, w.unconfirmed, w.restingSince = name, time.Now(), unconfirmed, time.Time{}
}

func (w *transitionWatch) ended() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.unconfirmed {
		w.name = ""
	}
}

// busy weighs the events against the progress, from 0 to 1, of the current
// transition. Neither is enough: OBS omits some ends, and a scene's own
// transition or a quick one runs without being the current one.
func (w *transitionWatch) busy(current string, progress float64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if progress > 0 && progress < 1 {
		w.restingSince = time.Time{}
		return true
	}
	if w.restingSince.IsZero() {
		w.restingSince = time.Now()
	}
	if (w.name == current && time.Since(w.restingSince) > lateEvent) || time.Since(w.since) > longestTransition {
		w.name = ""
	}
	return w.name != ""
}

// readTransition returns the current transition, with errInTransition while any is under way.
func (s *session) readTransition() (current transition, err error) {
	if err := s.conn.call("GetCurrentSceneTransition", nil, &current); err != nil {
		return current, err
	}
	var progress struct{ TransitionCursor float64 }
	if err := s.conn.call("GetCurrentSceneTransitionCursor", nil, &progress); err != nil {
		return current, err
	}
	if s.transition.busy(current.Name, progress.TransitionCursor) {
		return current, errInTransition
	}
	return current, nil
}

// borrow selects a transition and its duration. An empty name or a zero
// duration keeps the operator's. So does an unknown name, which becomes the
// device's problem: the picture matters more than the way it arrives.
func (s *session) borrow(current transition, wanted string, durationMs float64) (transition, error) {
	name, known, err := s.findTransition(current, wanted)
	if err != nil {
		return current, err
	}
	if name == "" {
		s.complain(fmt.Errorf("OBS has no transition %q, so its current one is used; add it under Scene Transitions%s", wanted, text.Suggest(wanted, known)))
		return current, nil
	}
	s.problem = ""
	if name != current.Name {
		s.owed.theirs.Name, s.owed.ours.Name = current.Name, name
		if current, err = s.selectTransition(name); err != nil {
			return current, err
		}
	}
	if durationMs <= 0 || current.DurationMs == 0 {
		return current, nil
	}
	if durationMs = min(max(math.Round(durationMs), minTransitionMs), maxTransitionMs); durationMs == current.DurationMs {
		return current, nil
	}
	s.owed.theirs.DurationMs, s.owed.ours.DurationMs = current.DurationMs, durationMs
	return s.setDuration(durationMs)
}

// repay undoes borrow, except for a setting that the operator has changed since.
func (s *session) repay(current transition) (_ transition, err error) {
	owed := *s.owed
	if owed.ours.DurationMs != 0 && owed.ours.DurationMs == current.DurationMs {
		current, err = s.setDuration(owed.theirs.DurationMs)
	}
	if err == nil && owed.ours.Name != "" && owed.ours.Name == current.Name {
		current, err = s.selectTransition(owed.theirs.Name)
	}
	// After a lost connection or a transition we try again; after a refusal there is no use.
	if s.conn.alive.Err() == nil && !errors.Is(err, errInTransition) {
		*s.owed = loan{}
	}
	return current, err
}

// findTransition matches a name in any letter case, or else a kind, so that
// "Fade" also works in an OBS that speaks another language. With no match, name
// is empty and known lists what there is.
func (s *session) findTransition(current transition, wanted string) (name string, known []string, err error) {
	if wanted == "" || wanted == current.Name {
		return current.Name, nil, nil
	}
	var list struct {
		Transitions []struct{ TransitionName, TransitionKind string }
	}
	if err := s.conn.call("GetSceneTransitionList", nil, &list); err != nil {
		return "", nil, err
	}
	for _, t := range list.Transitions {
		if strings.EqualFold(t.TransitionName, wanted) {
			return t.TransitionName, nil, nil
		}
		if name == "" && strings.EqualFold(strings.TrimPrefix(t.TransitionKind, "obs_"), wanted+"_transition") {
			name = t.TransitionName
		}
		known = append(known, t.TransitionName)
	}
	return name, known, nil
}

func (s *session) selectTransition(name string) (transition, error) {
	return s.changeTransition("SetCurrentSceneTransition", fields{"transitionName": name},
		func(t transition) bool { return t.Name == name })
}

func (s *session) setDuration(ms float64) (transition, error) {
	return s.changeTransition("SetCurrentSceneTransitionDuration", fields{"transitionDuration": ms},
		func(t transition) bool { return t.DurationMs == ms })
}

// changeTransition asks until a change shows. OBS answers before it has made
// it, and from version 32.1 ignores one that comes during a transition or just after.
func (s *session) changeTransition(request string, args fields, applied func(transition) bool) (current transition, err error) {
	var askedAt time.Time
	for deadline := time.Now().Add(s.conn.timeout); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if time.Since(askedAt) >= askAgainAfter {
			if err := s.conn.call(request, args, nil); err != nil {
				return current, err
			}
			askedAt = time.Now()
		}
		if current, err = s.readTransition(); err != nil || applied(current) {
			return current, err
		}
	}
	return current, errTransitionKept
}
