package scorecard

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
)

const (
	// A camera within sameFightM of a car is with it.
	sameFightM = 60
	// A shorter look at the leader than glimpseSec tells the viewer nothing.
	glimpseSec = 8
	payoffSec  = 5
	// These are places in a class.
	podiumPlaces, frontPlaces, replayPlaces = 3, 5, 10
	// A replay needs replayMarginSec on each side of its moment.
	replayMarginSec = 2
	// An incident is dated when the car has slowed, up to mistakeSec after the mistake.
	mistakeSec = 3
	// A picture that skips ahead by less than skipSec has not jumped, nor one that slips back by less than slipSec.
	skipSec, slipSec = 1, 0.25
)

// Following says whether a viewer could follow the race. Chasing every pass makes these figures worse.
type Following struct {
	// JumpsPerMin counts the cuts to a car over 60 m away, into a replay or out of one, in a minute of green running.
	// Here all racing time is green unless a caution or a red flag is out.
	JumpsPerMin float64 `json:"jumpsPerMin"`
	// LeaderGapSec is the longest racing time without 8 s on end within 60 m of the overall leader.
	LeaderGapSec float64 `json:"leaderGapSec"`
	// FrontShare is the live green time spent on a car in the first five of its class.
	FrontShare *float64 `json:"frontShare"`
	// PodiumShown are the passes for a class's first three places that were shown, live or in a replay.
	PodiumShown *float64 `json:"podiumShown"`
	// Payoff are the passes seen live after which the camera stayed with those cars for 5 s.
	Payoff *float64 `json:"payoff"`
	// ReplayWorth are the replays that hold an incident, or a pass for a class's first ten places, with 2 s on each side.
	ReplayWorth *float64 `json:"replayWorth"`
}

// followSums add up the Following of every session.
type followSums struct {
	// jumps is a count over seconds.
	jumps, front, podium, payoff, worth ratio
	leaderGapSec                        float64
}

func (f *followSums) figures() Following {
	return Following{
		JumpsPerMin: tenths(60 * f.jumps.value()), LeaderGapSec: math.Round(f.leaderGapSec), FrontShare: f.front.percent(),
		PodiumShown: f.podium.percent(), Payoff: f.payoff.percent(), ReplayWorth: f.worth.percent(),
	}
}

// A viewer holds what somebody who has watched the session so far has seen.
type viewer struct {
	watching bool
	last     stretch
	// look is the latest unbroken look at the leader, and leaderAt the end of the last that was long enough.
	look     span
	leaderAt float64
	// replay is the one on screen, until it has proved its worth.
	replay []stretch
}

// follow takes the next stretch of a race.
func (s *session) follow(shown *stretch, sums *followSums) {
	v := &s.viewer
	if !v.watching || shown.from > v.last.to {
		*v = viewer{watching: true, last: stretch{shown.Shot, span{shown.from, shown.from}}, leaderAt: shown.from}
	}
	skip := shown.showing().from - v.last.showing().to
	sought := skip < -slipSec || skip > skipSec
	jumped := sought || shown.Car != v.last.Car && s.trace.metres(shown.Car, v.last.Car, shown.showing().from) > sameFightM
	green := s.green.overlap(shown.span)
	if sums.jumps.add(0, green); jumped && s.green.covers(shown.from) {
		sums.jumps.part++
	}
	log := s.cars[shown.Car]
	if shown.Replay() {
		s.followReplay(shown, sought || !v.last.Replay(), sums)
	} else if sums.front.add(0, green); log != nil {
		sums.front.part += log.atFront.overlap(shown.span)
	}
	s.followLeader(shown, sums)
	v.last = *shown
}

func (s *session) followLeader(shown *stretch, sums *followSums) {
	v := &s.viewer
	unseenUntil := func(time float64) {
		sums.leaderGapSec = max(sums.leaderGapSec, s.racing.overlap(span{v.leaderAt, time}))
	}
	if log := s.cars[shown.Car]; log != nil && !shown.Replay() {
		for _, near := range log.byLeader {
			if near = near.within(shown.span); near.seconds() == 0 {
				continue
			}
			if near.from > v.look.to || v.look.seconds() == 0 {
				v.look.from = near.from
			}
			v.look.to = near.to
			if unseenUntil(v.look.from); v.look.seconds() >= glimpseSec {
				v.leaderAt = v.look.to
			}
		}
	}
	// A look that is still going on may yet last long enough.
	if v.look.seconds() == 0 || v.look.to < shown.to-traceSec {
		unseenUntil(shown.to)
	}
}

func (s *session) followReplay(shown *stretch, begins bool, sums *followSums) {
	v := &s.viewer
	if begins {
		sums.worth.whole++
		v.replay = nil
	} else if len(v.replay) == 0 {
		return
	}
	v.replay = append(v.replay, *shown)
	holds := func(m moment) bool { return s.replayHolds(v.replay, &m) }
	if slices.ContainsFunc(s.open, holds) {
		sums.worth.part++
		v.replay = nil
	}
}

// replayHolds reports whether a replay shows a moment that matters, with time on each side.
func (s *session) replayHolds(replay []stretch, m *moment) bool {
	earliest := m.Time
	if m.Kind == phase.EventIncident {
		earliest -= mistakeSec
	} else if m.Place > replayPlaces {
		return false
	}
	inner := span{replay[0].showing().from + replayMarginSec, replay[len(replay)-1].showing().to - replayMarginSec}
	return slices.ContainsFunc(replay, func(shown stretch) bool {
		during := span{earliest, m.Time}.within(inner).within(shown.showing())
		return during.from <= during.to && s.trace.metres(shown.Car, m.Car, during.to) <= inFrameM
	})
}

// judged returns a moment with its verdict, and for a pass seen live whether the camera stayed.
func (s *session) judged(m moment) moment {
	if m = m.judged(s.stretches); m.Kind != phase.EventPass || m.verdict != sight.Live {
		return m
	}
	after := span{m.Time, m.Time + payoffSec}
	first, _ := slices.BinarySearchFunc(s.stretches, after.from, func(shown stretch, t float64) int { return cmp.Compare(shown.to, t) })
	m.paidOff = true
	for _, shown := range s.stretches[first:] {
		part := shown.within(after)
		if shown.from >= after.to {
			break
		}
		for time := part.from; time < part.to; time += traceSec {
			if shown.Replay() || min(s.trace.metres(shown.Car, m.Car, time), s.trace.metres(shown.Car, m.Other, time)) > sameFightM {
				m.paidOff = false
			}
		}
	}
	return m
}
