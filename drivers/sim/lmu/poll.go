package lmu

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

const (
	// pollEvery is the step of the game's own scoring.
	pollEvery     = 200 * time.Millisecond
	contactsEvery = time.Second
	// slowReading is slow enough to spoil gaps and cuts.
	slowReading = time.Second
	// No track is shorter than shortestM or longer than longestM, and no session outlasts longestSec.
	shortestM, longestM = 100, 1e5
	longestSec          = 30 * 24 * 3600
)

// A reading is the session and its cars at one time.
type reading struct {
	sessionInfo
	rows []row
	// exact is false when the game's clock stepped meanwhile, so that Time is an estimate.
	exact bool
}

// read asks for the session before and after the standings, since those carry no clock.
func (g *game) read(ctx context.Context) (reading, error) {
	before, err := g.sessionInfo(ctx)
	if err != nil {
		return reading{}, err
	}
	rows, err := get[[]row](ctx, g, "/watch/standings")
	switch {
	case err != nil:
		return reading{}, err
	case len(rows) == 0:
		return reading{}, errMenus
	case len(rows) > timing.MaxCars:
		return reading{}, trouble(fmt.Sprintf("Le Mans Ultimate lists %d cars; the limit is %d", len(rows), timing.MaxCars))
	}
	after, err := g.sessionInfo(ctx)
	if err != nil {
		return reading{}, err
	}
	if after.sessionKey != before.sessionKey || after.Time < before.Time {
		return reading{}, errMenus // the cars could be those of either session
	}
	// The earlier phase is kept, so that no flag is ahead of the cars.
	r := reading{sessionInfo: before, rows: oncePerSlot(rows), exact: after.Time == before.Time}
	r.Time = (before.Time + after.Time) / 2
	return r, nil
}

func (g *game) sessionInfo(ctx context.Context) (sessionInfo, error) {
	info, err := get[sessionInfo](ctx, g, "/watch/sessionInfo")
	if err == nil && (info.LengthM < shortestM || info.LengthM > longestM || info.Time < 0 || info.Time > longestSec) {
		err = errMenus
	}
	return info, err
}

// oncePerSlot sorts by slot, so that a restarted rig numbers the cars as before. The game can list a car twice.
func oncePerSlot(rows []row) []row {
	slices.SortStableFunc(rows, func(a, b row) int { return a.Slot - b.Slot })
	return slices.CompactFunc(rows, func(a, b row) bool { return a.Slot == b.Slot })
}

func (r *reading) savedReplay() bool {
	return !slices.ContainsFunc(r.rows, func(car row) bool { return car.Control != controlReplay })
}

// pollTiming makes one frame, unless the game has nothing new.
func (s *Sim) pollTiming(ctx context.Context) (rest time.Duration) {
	began := time.Now()
	r, err := s.game.read(ctx)
	if err == nil && !r.exact && time.Since(began) < pollEvery {
		// The clock has just stepped, so a second reading fits before it does again.
		began = time.Now()
		r, err = s.game.read(ctx)
	}
	took := time.Since(began)
	var teams teamList
	if err == nil && s.lacksNumbers(&r) {
		teams, _ = get[teamList](ctx, s.game, "/multiplayer/teams") // only an online session has the list
	}
	if u, ok := s.take(time.Now(), &r, teams, took, err); ok {
		if len(s.frames) == backlog {
			s.dropOldest()
		}
		s.frames <- u
	}
	// A game that is struggling gets a rest too.
	return max(pollEvery-time.Since(began), pollEvery/4)
}

func (s *Sim) dropOldest() {
	select {
	case <-s.frames:
	default:
	}
}

// lacksNumbers reports whether a reading may bring a new car that has no number of its own.
func (s *Sim) lacksNumbers(r *reading) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := !s.session.continuesWith(r)
	return !r.savedReplay() && slices.ContainsFunc(r.rows, func(car row) bool {
		return car.Number == "" && (fresh || s.session.roster.find(&car, sameDriver) == nil)
	})
}

// take sets the lamps by a reading, and returns its frame if it has one.
func (s *Sim) take(now time.Time, r *reading, teams teamList, took time.Duration, err error) (sim.Update, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &s.lamps
	if l.timing.note(now, err); err != nil {
		if l.timing.err != nil {
			s.picture.forget()
		}
		return sim.Update{}, false
	}
	if l.saved, l.driving = r.savedReplay(), r.Driving; l.saved {
		s.picture.abandon()
		return sim.Update{}, false
	}
	if took > slowReading {
		l.slowAt = now
	}
	fresh := !s.session.continuesWith(r)
	if fresh {
		s.session = newSession(now, r.sessionKey)
	}
	if fresh || l.driving {
		s.picture.forget()
	}
	u, ok := s.session.take(r, teams)
	if ok || fresh {
		l.movedAt = now
	}
	return u, ok
}

// pollContacts passes new contacts on to the cars' next frame.
func (s *Sim) pollContacts(ctx context.Context) (rest time.Duration) {
	s.mu.Lock()
	session, live := s.session, s.lamps.timing.err == nil && !s.lamps.saved
	s.mu.Unlock()
	if !live {
		return contactsEvery
	}
	// The 1 joins contacts that are under a second apart.
	list, err := get[[]contact](ctx, s.game, "/watch/getIncidentsList/1")
	if errors.Is(err, errMenus) {
		err = nil // there have been none
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lamps.contacts.note(time.Now(), err); err == nil {
		session.takeContacts(list)
	}
	return contactsEvery
}
