package acc

import (
	"fmt"
	"math"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// The kinds of session.
const (
	kindPractice        = 0
	kindQualifying      = 4
	kindSuperpole       = 9
	kindRace            = 10
	kindHotlap          = 11
	kindHotstint        = 12
	kindHotlapSuperpole = 13
	kindSavedReplay     = 14
)

const (
	// lateSec is the furthest back that a datagram out of order is believed to come from.
	lateSec = 2
	// awaitedBatches is how long frames wait for a silent car: the game announces no departure.
	awaitedBatches = 10
)

// A session makes frames from batches: a session update, then one update for each car.
type session struct {
	id     string
	latest sessionUpdate
	clock  clock
	roster roster
	finish finish
	// totalSec is the time limit, once the running session has shown one.
	totalSec float64

	// batch numbers the current batch, which is open until its frame is made.
	batch int
	open  bool
	// heard counts the cars in this batch, and expected those heard lately.
	heard, expected int
	// field counts the cars in the last frame before a replay.
	field     int
	published *timing.Session
}

func newSession(now time.Time, u sessionUpdate) *session {
	return &session{
		// The game has no id for a session, and its indexes repeat from event to event.
		id:     fmt.Sprintf("acc-%d-%d", now.UnixMilli(), u.key.index),
		latest: u,
		clock:  clock{time: max(u.time, 0), game: u.time, wall: now},
		batch:  1,
	}
}

// late reports whether u was overtaken on its way by the latest update.
func (s *session) late(u sessionUpdate) bool {
	back := s.latest.time - u.time
	return u.key == s.latest.key && s.clock.taping && !u.replaying && u.stage <= s.latest.stage && back > 0 && back < lateSec
}

// endedBy reports whether u belongs to another session, or to a restart of this one.
func (s *session) endedBy(u sessionUpdate) bool {
	if u.key != s.latest.key {
		return true
	}
	rewound := u.time < s.latest.time && u.stage == stageSession
	return s.clock.taping && !u.replaying && (u.stage < stageSession || rewound)
}

func (s *session) beginBatch(now time.Time, u sessionUpdate) {
	s.batch++
	s.expected, s.heard = 0, 0
	for _, c := range s.roster.cars {
		if c.heardIn > 0 && s.batch-c.heardIn <= awaitedBatches {
			s.expected++
		}
	}
	// A clock that follows the tape says nothing of the race.
	if s.open = !u.replaying || u.time >= s.latest.time; !s.open {
		s.latest.replaying = true
		return
	}
	s.latest = u
	s.clock.advance(now, u)
	if s.totalSec == 0 && u.stage == stageSession && u.remain > 0 {
		s.totalSec, s.roster.changed = math.Round(u.time+u.remain), true
	}
	timeUp := u.stage >= stageOvertime || s.totalSec > 0 && u.remain <= 0
	s.finish.watchClock(timeUp, s.roster.cars)
}

// takeCar reports whether the roster's entry for the car is up to date.
func (s *session) takeCar(u carUpdate, lengthM float64) bool {
	c := s.roster.indexed(u.index)
	if c == nil {
		return s.roster.overfull
	}
	if c.heardIn != s.batch {
		c.heardIn = s.batch
		s.heard++
	}
	if c.follow(u, moment{time: s.clock.time, session: s.latest, lengthM: lengthM}) && u.driver != c.driver {
		c.driver, s.roster.changed = u.driver, true
	}
	// The order can shuffle on the formation lap, so from then on the grid stands.
	forming := s.latest.stage < stageFormation || s.latest.stage < stageSession && c.grid == 0
	if s.latest.key.kind == kindRace && forming && c.grid != u.position {
		c.grid, s.roster.changed = u.position, true
	}
	return u.drivers == len(c.drivers)
}

// complete reports whether the frame need not wait for the next batch.
func (s *session) complete() bool { return s.expected > 0 && s.heard >= s.expected }

// present reports whether the current batch has the car in the world.
func (s *session) present(index int) bool {
	c := s.roster.indexed(index)
	return c != nil && s.has(c)
}

func (s *session) has(c *car) bool { return c.heardIn == s.batch && c.live }

// endBatch returns the batch's frame, once.
func (s *session) endBatch(t track, trackKnown bool) (sim.Update, bool) {
	open := s.open
	if s.open = false; !open || !trackKnown {
		return sim.Update{}, false
	}
	u := s.latest
	frame := timing.Frame{Time: s.clock.time, State: s.state(), Rain: u.rain, Wet: u.wet, TimesLaps: true, Cars: make([]timing.Sample, len(s.roster.cars))}
	frame.Flags.Checkered = frame.State == phase.Checkered
	if u.stage == stageSession {
		frame.TimeRemainSec = max(u.remain, 0)
	}
	field := 0
	for i, c := range s.roster.cars {
		// A lost datagram must not read as a deleted lap.
		frame.Cars[i].BestLapSec = c.official.bestSec
		if c.heardIn == s.batch {
			frame.Cars[i] = c.sample()
		}
		if s.has(c) {
			field++
		}
		if c.index == u.view.car {
			frame.OnCamera = c.number
		}
	}
	if !u.replaying {
		s.field = field
	}
	// If most cars have followed the tape, no frame is better than a race that everyone has left.
	if 2*field < s.field || field == 0 && s.published == nil {
		return sim.Update{}, false
	}
	for i, c := range s.roster.cars {
		frame.Cars[i].Accident, c.accident = c.accident, false
	}
	if s.roster.changed || s.published == nil {
		s.describe(t)
	}
	return sim.Update{Session: s.published, Frame: frame}, true
}

func (s *session) describe(t track) {
	s.roster.changed = false
	s.published = &timing.Session{
		Session: phase.Session{
			ID: s.id, Type: s.kind(), Track: t.name, TrackLengthM: t.lengthM,
			TotalTimeSec: s.totalSec, Cautions: phase.LocalCautions,
		},
		Cars:         s.roster.entries(),
		CameraGroups: t.groups,
	}
}

func (s *session) kind() phase.SessionType {
	switch s.latest.key.kind {
	case kindPractice, kindHotlap, kindHotstint:
		return phase.Practice
	case kindQualifying, kindSuperpole, kindHotlapSuperpole:
		return phase.Qualify
	case kindRace:
		return phase.Race
	}
	return ""
}

func (s *session) state() phase.State {
	race := s.kind().IsRace()
	switch stage := s.latest.stage; {
	case race && (stage == stageFormation || stage == stagePreSession):
		return phase.Pacing
	case stage < stageSession:
		return phase.Grid
	case stage > stageOvertime:
		return phase.Cooldown
	case race && s.finish.won(s.roster.cars), !race && s.finish.timeUp:
		return phase.Checkered
	}
	return phase.Racing
}

// A finish finds the checkered flag, which the game does not report: it falls
// when the leader first crosses the line after the time is up.
type finish struct {
	timeUp, flagged bool
	// lap is the leader's when the time was up, if known.
	lap   int
	known bool
}

func (f *finish) watchClock(timeUp bool, cars []*car) {
	if f.timeUp = f.timeUp || timeUp; f.timeUp && !f.known {
		f.lap, f.known = leadLap(cars)
	}
}

func (f *finish) won(cars []*car) bool {
	if f.known && !f.flagged {
		lap, _ := leadLap(cars)
		f.flagged = lap > f.lap
	}
	return f.flagged
}

func leadLap(cars []*car) (lap int, known bool) {
	for _, c := range cars {
		if c.placed && (!known || c.lap > lap) {
			lap, known = c.lap, true
		}
	}
	return lap, known
}
