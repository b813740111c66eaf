package lmu

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const (
	// rewindSec is more than an online session's clock is ever corrected by.
	rewindSec = 1
	// The track turns wet above wetFrom and dry below dryFrom, so that it does not flicker.
	wetFrom, dryFrom = 0.3, 0.2
	drizzle          = 0.05
	// A contact that is older than newsSec when it is first listed is history.
	newsSec = 10
)

// A session makes frames from readings.
type session struct {
	id     string
	key    sessionKey
	roster roster
	// published is nil before the first frame. frame is the latest, without its cars.
	published *timing.Session
	frame     timing.Frame
	// began is the time of the first frame, from which the game is sure to have a tape.
	began float64
	// contacts is the game's list as last read.
	contacts map[contact]bool
}

func newSession(now time.Time, key sessionKey) *session {
	// The game has no id for a session.
	return &session{id: fmt.Sprintf("lmu-%d", now.UnixMilli()), key: key, roster: roster{claims: map[string]int{}}}
}

// continuesWith reports whether a reading is of this session, which may be nil. It is when the game has rejoined it.
func (s *session) continuesWith(r *reading) bool {
	return s != nil && r.sessionKey == s.key && r.Time > s.frame.Time-rewindSec
}

// take returns a reading's frame, unless the game has not moved on.
func (s *session) take(r *reading, teams teamList) (sim.Update, bool) {
	if r.Phase == phasePaused || s.published != nil && r.Time <= s.frame.Time {
		return sim.Update{}, false
	}
	if s.published == nil {
		s.began = r.Time
	}
	s.frame = s.conditions(r)
	m := moment{time: r.Time, lengthM: r.LengthM, race: s.key.kind().IsRace(), beforeStart: s.frame.State.BeforeStart()}
	for i, c := range s.roster.seat(r.rows, teams) {
		c.update(&r.rows[i], m)
	}
	frame, entries := s.frame, make([]timing.Entry, 0, len(r.rows))
	frame.Cars = make([]timing.Sample, 0, len(r.rows))
	for _, c := range s.roster.cars {
		if c.listed || r.Time-c.seenAt < lingerSec {
			entries, frame.Cars = append(entries, c.entry), append(frame.Cars, c.sample(m))
		}
		if c.listed && c.row.Focused {
			frame.OnCamera = c.entry.Number
		}
	}
	if about := s.describe(r); s.published == nil || about != s.published.Session || !slices.Equal(entries, s.published.Cars) {
		s.published = &timing.Session{Session: about, Cars: entries, CameraGroups: cameraGroups()}
	}
	return sim.Update{Session: s.published, Frame: frame}, true
}

func (s *session) describe(r *reading) phase.Session {
	about := phase.Session{
		ID: s.id, Type: s.key.kind(), Track: line(r.TrackName), TrackLengthM: r.LengthM,
		TotalTimeSec: upTo(r.EndTime, longestSec), Cautions: phase.LocalCautions,
	}
	if about.Type.IsRace() {
		about.TotalTimeSec, about.TotalLaps = upTo(r.RaceSec, longestSec), int(upTo(r.RaceLaps, mostLaps))
	}
	return about
}

// conditions returns a frame with all but its cars.
func (s *session) conditions(r *reading) timing.Frame {
	f := timing.Frame{
		Time: r.Time, State: s.state(r), TimesLaps: true,
		Rain: r.Raining > drizzle, Wet: r.Wetness >= wetFrom || s.frame.Wet && r.Wetness >= dryFrom,
	}
	f.Flags = phase.Flags{
		Caution: r.Phase == phaseFullYellow, Red: r.Phase == phaseStopped,
		Yellow:    r.Phase != phaseFullYellow && slices.Contains(r.SectorFlags, "YELLOW"),
		Checkered: f.State == phase.Checkered || f.State == phase.Cooldown,
	}
	if f.State == phase.Racing {
		f.TimeRemainSec = upTo(r.EndTime-r.Time, longestSec)
	}
	return f
}

func (s *session) state(r *reading) phase.State {
	race, was := s.key.kind().IsRace(), s.frame.State
	switch {
	case r.Phase < phaseBefore || r.Phase > phaseOver:
		return was
	case race && (r.Phase == phaseFormation || r.Phase == phaseLights && was == phase.Pacing):
		return phase.Pacing
	case r.Phase < phaseGreen:
		return phase.Grid
	}
	var won, running bool
	for i := range r.rows {
		car := &r.rows[i]
		won = won || car.finished()
		running = running || !car.finished() && !car.retired() && !car.disqualified() && !car.InGarage
	}
	// The game calls a race over while its leader may still be on the last lap, so only a finisher brings out the flag.
	flagged := r.Phase == phaseOver && (!race || !running) || race && (won || s.frame.Flags.Checkered)
	switch {
	case !flagged:
		return phase.Racing
	case running:
		return phase.Checkered
	}
	return phase.Cooldown
}

// takeContacts marks the parties to each contact that is new. The list holds the whole session, and may hold the one before.
func (s *session) takeContacts(list []contact) {
	known := s.contacts
	s.contacts = make(map[contact]bool, len(list))
	for _, c := range list {
		s.contacts[c] = true
		if known == nil || known[c] || math.Abs(s.frame.Time-c.Time) > newsSec {
			continue
		}
		for _, name := range []string{c.Driver, c.With} {
			if car := s.roster.drivenBy(name); car != nil && name != "" {
				car.hit = true
			}
		}
	}
}
