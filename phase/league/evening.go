package league

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// The limits of an Evening. Past MaxSessions the oldest is forgotten.
const (
	MaxSessions = 200
	MaxRulings  = 500 // in one session
	MaxReason   = 200 // characters
)

// An Evening is the sessions of one race night, oldest first. Its methods return a changed copy.
type Evening []Session

// A Session is one practice, qualifying or race of an Evening.
type Session struct {
	// ID is unique in the evening. Later sessions have higher ones.
	ID      int64         `json:"id"`
	Session phase.Session `json:"session"`
	// To is the session time up to which it was timed.
	To float64 `json:"to"`
	// Timed is the result before the stewards' rulings, or nil until the cars have started.
	Timed   *phase.Result  `json:"timed,omitempty"`
	Rulings []phase.Ruling `json:"rulings,omitempty"`
	// Renamed replaces the simulator's name for it, and LeftOut keeps it out of the championship.
	// EditedAt orders changes to those two that were made in different places.
	Renamed  string `json:"renamed,omitempty"`
	LeftOut  bool   `json:"leftOut,omitempty"`
	EditedAt int64  `json:"editedAt,omitempty"`
}

// Result returns the session's result after the stewards' rulings, or nil.
func (s *Session) Result() *phase.Result { return s.Timed.Judged(s.Rulings) }

// Flagged reports whether the session was run to its end.
func (s *Session) Flagged() bool { return s.Timed != nil && s.Timed.Stage.Flagged() }

// Find returns the index of a session, or -1.
func (e Evening) Find(id int64) int {
	return slices.IndexFunc(e, func(s Session) bool { return s.ID == id })
}

// Void reports whether the session at an index can score nothing: it is left out, it is a race
// that was given up for a later session, or it is an earlier race that has been seen a second time.
func (e Evening) Void(at int) bool {
	s := &e[at]
	abandoned := s.Session.Type.IsRace() && !s.Flagged() && at < len(e)-1
	return s.LeftOut || abandoned || slices.ContainsFunc(e[:at], func(earlier Session) bool { return !earlier.LeftOut && s.repeats(&earlier) })
}

// repeats does not compare the simulator's ids, since an adapter that starts again may not know the one that it gave before.
func (s *Session) repeats(earlier *Session) bool {
	a, b := s.Session, earlier.Session
	return s.Flagged() && earlier.Flagged() && a.Type == b.Type && a.Track == b.Track && a.Name == b.Name && s.Timed.Cars[0].BestLapSec > 0 &&
		slices.EqualFunc(s.Timed.Cars, earlier.Timed.Cars, func(a, b phase.Placing) bool {
			return a.Number == b.Number && a.Laps == b.Laps && a.BestLapSec == b.BestLapSec
		})
}

// goesOnAs reports whether a race could be this session at a later time. An adapter that starts again may give it
// a new id, and then the cars must tell: the same drivers are there, and none has lost laps or a best lap.
func (s *Session) goesOnAs(race *phase.RaceContext) bool {
	// A session that was still running is looked for up to awaySec later. Our own timing of a lap may be out by errorSec.
	const awaySec, errorSec = 900, 0.15
	a, b := s.Session, race.Session
	if (timing.Session{Session: a}).Continues(timing.Session{Session: b}) {
		return true
	}
	if a.Type != b.Type || a.Track != b.Track || a.Name != b.Name || !s.Flagged() && race.Time > s.To+awaySec {
		return false
	}
	if s.Timed == nil {
		return true
	}
	known, sameBest := 0, 0
	for _, was := range s.Timed.Cars {
		car := race.Car(was.Number)
		if car == nil || car.Driver != was.Driver {
			continue
		}
		timed := was.BestLapSec > 0 && car.BestLapSec > 0
		// A delayed picture may be a lap behind.
		if car.Status != phase.Gone && car.Laps < was.Laps-1 || timed && car.Laps >= was.Laps && car.BestLapSec > was.BestLapSec+errorSec {
			return false
		}
		if known++; timed && math.Abs(car.BestLapSec-was.BestLapSec) < 0.002 {
			sameBest++
		}
	}
	// A result is not put on air for another race unless most best laps agree too.
	return 2*known > min(len(s.Timed.Cars), len(race.Cars)) && (!s.Flagged() || 2*sameBest > known)
}

// Name returns what the session at an index is called: by the operator, by the simulator, or else
// "Practice", "Qualifying", "Race 1", "Race 2" and so on. A void race takes no number from a later one.
func (e Evening) Name(at int) string {
	s := &e[at]
	if name := cmp.Or(s.Renamed, s.Session.Name); name != "" {
		return name
	}
	if !s.Session.Type.IsRace() {
		return map[phase.SessionType]string{phase.Practice: "Practice", phase.Qualify: "Qualifying"}[s.Session.Type]
	}
	number := 1
	for i := range at {
		if e[i].Session.Type.IsRace() && !e.Void(i) {
			number++
		}
	}
	return "Race " + strconv.Itoa(number)
}

// Resumes returns the id of the last session if a race that has just been joined is that one going on, and otherwise zero.
func (e Evening) Resumes(race *phase.RaceContext) int64 {
	// A picture that is delayed runs behind by up to slackSec.
	const slackSec = 60
	if len(e) == 0 {
		return 0
	}
	last := &e[len(e)-1]
	distanceRun := last.Flagged() && len(race.Cars) > 0 && race.Session.Type.IsRace() && race.Cars[0].Laps == last.Timed.Cars[0].Laps
	over := race.Stage.Flagged() || race.State == phase.Checkered || race.State == phase.Cooldown || distanceRun
	restarted := last.Timed != nil && race.State.BeforeStart() || last.Flagged() && !over
	if !last.goesOnAs(race) || restarted || race.Time < last.To-slackSec {
		return 0
	}
	return last.ID
}

// NextID returns an id for a new session: the time, in milliseconds since 1970, unless that is taken. The time may be zero.
func (e Evening) NextID(nowMs int64) int64 {
	if len(e) == 0 {
		return max(1, nowMs)
	}
	return max(nowMs, e[len(e)-1].ID+1)
}

// Record returns the evening with a race as the session that has an id, which it adds if need be.
// A result is not replaced by timing that began after its flag.
func (e Evening) Record(id int64, race *phase.RaceContext) Evening {
	e = e.Merge(Evening{{ID: id, Session: race.Session}})
	if at := e.Find(id); at >= 0 && (!e[at].Flagged() || race.Began < e[at].To) {
		e[at].Session, e[at].To, e[at].Timed = race.Session, race.Time, race.Result()
	}
	return e
}

// Merge joins two copies of an evening that were changed apart, such as the rig's and Race Control's. Either may hold only
// some sessions. It keeps the later timing and every ruling, and the order of the two makes no difference.
func (e Evening) Merge(other Evening) Evening {
	merged := slices.Clone(e)
	for _, theirs := range other {
		at := merged.Find(theirs.ID)
		if at < 0 {
			merged = append(merged, theirs)
			continue
		}
		ours := &merged[at]
		if theirs.To > ours.To {
			ours.Session, ours.To, ours.Timed = theirs.Session, theirs.To, theirs.Timed
		}
		if theirs.EditedAt > ours.EditedAt {
			ours.Renamed, ours.LeftOut, ours.EditedAt = theirs.Renamed, theirs.LeftOut, theirs.EditedAt
		}
		ours.Rulings = mergedRulings(ours.Rulings, theirs.Rulings)
	}
	slices.SortFunc(merged, func(a, b Session) int { return cmp.Compare(a.ID, b.ID) })
	return merged[max(0, len(merged)-MaxSessions):]
}

func mergedRulings(ours, theirs []phase.Ruling) []phase.Ruling {
	if len(theirs) == 0 {
		return ours
	}
	order := func(a, b phase.Ruling) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Car, b.Car), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Amount, b.Amount))
	}
	var merged []phase.Ruling
	for _, r := range slices.SortedStableFunc(slices.Values(slices.Concat(ours, theirs)), order) {
		if n := len(merged); n > 0 && order(merged[n-1], r) == 0 {
			merged[n-1].Undone = merged[n-1].Undone || r.Undone
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// An Amendment is a change that a steward or an operator makes to one session. It sets one or more of its fields.
type Amendment struct {
	// Session is the session's id.
	Session int64 `json:"session"`
	// Ruling is added. If it has an ID, making it a second time changes nothing, so a request can safely be sent again.
	Ruling *phase.Ruling `json:"ruling,omitempty"`
	// Undo is the id of a ruling to take back.
	Undo int64 `json:"undo,omitempty"`
	// Name renames the session. An empty one brings the usual name back.
	Name    *string `json:"name,omitempty"`
	LeftOut *bool   `json:"leftOut,omitempty"`
}

// Amend returns the evening with an amendment that is made at a time, in milliseconds since 1970. The time may be zero.
func (e Evening) Amend(a Amendment, nowMs int64) (Evening, error) {
	at := e.Find(a.Session)
	if at < 0 {
		return e, fmt.Errorf("the evening has no session with the id %d", a.Session)
	}
	s := e[at]
	if a.Ruling != nil {
		r := *a.Ruling
		r.Car, r.Reason, r.Undone = strings.TrimPrefix(strings.TrimSpace(r.Car), "#"), strings.TrimSpace(r.Reason), false
		if s.Timed != nil && !slices.ContainsFunc(s.Timed.Cars, func(p phase.Placing) bool { return p.Number == r.Car }) {
			return e, fmt.Errorf("no car in %s has the number %.20q", e.Name(at), r.Car)
		}
		if n := len(s.Rulings); r.ID == 0 && n > 0 {
			r.ID = max(nowMs, s.Rulings[n-1].ID+1)
		}
		r.ID = cmp.Or(r.ID, nowMs, 1)
		s.Rulings = mergedRulings(s.Rulings, []phase.Ruling{r})
	}
	if a.Undo != 0 {
		made := slices.IndexFunc(s.Rulings, func(r phase.Ruling) bool { return r.ID == a.Undo })
		if made < 0 {
			return e, fmt.Errorf("%s has no ruling with the id %d", e.Name(at), a.Undo)
		}
		s.Rulings = slices.Clone(s.Rulings)
		s.Rulings[made].Undone = true
	}
	if a.Name != nil || a.LeftOut != nil {
		s.Renamed, s.LeftOut = strings.TrimSpace(*cmp.Or(a.Name, &s.Renamed)), *cmp.Or(a.LeftOut, &s.LeftOut)
		s.EditedAt = max(nowMs, s.EditedAt+1)
	}
	if err := s.check(); err != nil {
		return e, err
	}
	e = slices.Clone(e)
	e[at] = s
	return e, nil
}

// Validate reports the first thing that is wrong with an evening that came from outside, or nil.
func (e Evening) Validate() error {
	if len(e) > MaxSessions {
		return fmt.Errorf("the evening has more than the limit of %d sessions", MaxSessions)
	}
	for i := range e {
		if e[i].ID <= 0 || e.Find(e[i].ID) != i {
			return fmt.Errorf("session %d of the evening needs an id of its own, above zero", i+1)
		}
		if err := e[i].check(); err != nil {
			return fmt.Errorf("session %d of the evening: %w", i+1, err)
		}
	}
	return nil
}

func (s *Session) check() error {
	switch {
	case utf8.RuneCountInString(s.Renamed) > MaxText:
		return fmt.Errorf("a session's name is limited to %d characters", MaxText)
	case len(s.Rulings) > MaxRulings:
		return fmt.Errorf("a session is limited to %d rulings", MaxRulings)
	case s.Timed != nil && (len(s.Timed.Cars) == 0 || len(s.Timed.Cars) > MaxEntries):
		return fmt.Errorf("a result needs from 1 to %d cars", MaxEntries)
	}
	for _, r := range s.Rulings {
		if err := checkRuling(r); err != nil {
			return err
		}
	}
	return nil
}

func checkRuling(r phase.Ruling) error {
	const mostSec = 3600
	switch {
	case r.Car == "" || len(r.Car) > MaxText || r.ID <= 0:
		return errors.New("a ruling needs a car's number, and an id above zero")
	case utf8.RuneCountInString(r.Reason) > MaxReason:
		return fmt.Errorf("a ruling's reason is limited to %d characters", MaxReason)
	}
	switch r.Kind {
	case phase.SecondsAdded:
		return need(r.Amount > 0 && r.Amount <= mostSec, "the seconds to add must be above 0, and an hour at most")
	case phase.PlacesDropped:
		return need(r.Amount >= 1 && r.Amount <= MaxEntries && r.Amount == math.Trunc(r.Amount), "the places to drop must be a whole number, from 1")
	case phase.PointsDocked:
		return need(r.Amount > 0 && r.Amount <= maxPoints, "the points to dock must be above 0")
	case phase.Investigation, phase.NoAction, phase.Disqualification:
		return need(r.Amount == 0, "this kind of ruling takes no amount")
	}
	return fmt.Errorf("a ruling cannot be %.20q; use investigation, no-action, seconds, places, points or disqualified", r.Kind)
}

func need(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}
