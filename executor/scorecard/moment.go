package scorecard

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	inFrameM = 25
	// seenSec of a moment must be in the picture: all of a pass's window, a quarter of an incident's.
	seenSec = 2 - 1e-3
	// usualLengthM stands in for a track whose length is unknown.
	usualLengthM = 4000
)

// A verdict says how a moment reached the viewer.
type verdict uint8

const (
	missed verdict = iota
	replayed
	live
)

func (v verdict) String() string { return [...]string{"missed", "replayed", "live"}[v] }

// A moment is a pass or an incident.
type moment struct {
	phase.Event
	// position is the subject's overall, and lap the leader's.
	position, lap int
	// inFrame says when a camera on each car would have shown it. It is dropped with the final verdict.
	inFrame map[string]spans
	verdict verdict
	// airedAt is when it was on screen, unless it was missed.
	airedAt float64
	// paidOff is set when the camera stayed with a pass that it showed live.
	paidOff bool
}

// A frame is the field at one instant.
type frame struct {
	time float64
	cars []phase.Car
}

func (m *moment) window() span {
	if m.Kind == phase.EventPass {
		return span{m.Time - 1, m.Time + 1}
	}
	return span{m.Time - 3, m.Time + 5}
}

func (m *moment) weight() float64 { return 1 / math.Sqrt(float64(max(1, m.Place))) }

// witness finds the cars that were near the moment. Each frame stands for the time nearest to it.
func (m *moment) witness(frames []frame, lengthM float64) {
	m.inFrame = map[string]spans{}
	reach := inFrameM / cmp.Or(lengthM, usualLengthM)
	for i, f := range frames {
		before, after := frames[max(0, i-1)].time, frames[min(len(frames)-1, i+1)].time
		during := span{(before + f.time) / 2, (f.time + after) / 2}.within(m.window())
		if during.seconds() == 0 {
			continue
		}
		for j := range f.cars {
			subject := &f.cars[j]
			if subject.Status == phase.Gone || subject.Number != m.Car && (subject.Number != m.Other || m.Kind != phase.EventPass) {
				continue
			}
			for k := range f.cars {
				if c := &f.cars[k]; c.Status != phase.Gone && lapsApart(c.Pct, subject.Pct) <= reach {
					near := m.inFrame[c.Number]
					near.extend(during)
					m.inFrame[c.Number] = near
				}
			}
		}
	}
}

// judged returns the moment with the verdict that these stretches earn.
func (m moment) judged(stretches []stretch) moment {
	var seen []span
	liveSec, longestReplay := 0.0, 0.0
	for i := range stretches {
		s := &stretches[i]
		if s.showing().within(m.window()).seconds() == 0 {
			continue
		}
		for _, near := range m.inFrame[s.Car] {
			part := near.within(s.showing())
			seen = append(seen, part)
			if !s.Replay() {
				liveSec += part.seconds()
			} else if part.seconds() > longestReplay {
				longestReplay, m.airedAt = part.seconds(), max(s.from, min(s.to, s.Time+(m.Time-s.ReplayOf)/s.Speed))
			}
		}
	}
	slices.SortFunc(seen, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var ever spans
	for _, part := range seen {
		ever.extend(part)
	}
	if liveSec >= seenSec {
		m.verdict, m.airedAt = live, m.Time
	} else if ever.overlap(m.window()) >= seenSec {
		m.verdict = replayed
	}
	m.inFrame = nil
	return m
}
