package irtest

import "math"

const liveLagSec = 1

// A tape is measured in seconds from its start.
type tape struct {
	length, head float64
	step         int
	slow         bool
	// reels are the sessions on it.
	reels    []reel
	absences map[int][]absence

	// seek is nil unless one is running.
	seek        *seek
	sinceSeek   float64
	brokenSeeks int
}

type reel struct{ start, sessionTime float64 }

type absence struct{ from, to float64 }

func (t *tape) begin(from, now float64) {
	const behindSec = 20
	t.reels, t.length = []reel{{0, from}}, now-from
	t.head = max(0, t.edge()-behindSec)
}

func (t *tape) nextSession(now float64) { t.reels = append(t.reels, reel{t.length, now}) }

func (t *tape) edge() float64 { return max(0, t.length-liveLagSec) }

func (t *tape) speed() float64 {
	if t.slow {
		return 1 / float64(t.step+1)
	}
	return float64(t.step)
}

// record extends the tape to a session time and plays on.
func (t *tape) record(now, elapsed float64) {
	last := t.reels[len(t.reels)-1]
	grown := last.start + now - last.sessionTime - t.length
	t.length += grown
	t.play(min(elapsed, max(0, grown)))
}

// play moves the playhead, or the seek that is running, on by some seconds.
func (t *tape) play(elapsed float64) {
	if t.seeking() {
		if t.seek.took += elapsed; t.seek.took >= t.seek.takes {
			t.endSeek()
		}
		return
	}
	t.sinceSeek += elapsed
	if t.moveTo(t.head + elapsed*t.speed()); t.head == t.edge() && t.speed() > 1 {
		t.step = 1
	}
}

func (t *tape) moveTo(head float64) { t.head = max(0, min(head, t.edge())) }

// moment returns the session and time on screen.
func (t *tape) moment() (session int, time float64) {
	for i, r := range t.reels {
		if r.start <= t.head {
			session, time = i, r.sessionTime+t.head-r.start
		}
	}
	return session, time
}

func (t *tape) see(slot int, present bool) {
	spans := t.absences[slot]
	away := len(spans) > 0 && math.IsInf(spans[len(spans)-1].to, 1)
	if present && away {
		spans[len(spans)-1].to = t.length
	} else if !present && !away {
		t.absences[slot] = append(spans, absence{t.length, math.Inf(1)})
	}
}

// shows reports whether a car is in the world at the moment on screen.
func (t *tape) shows(slot int) bool {
	for _, a := range t.absences[slot] {
		if a.from <= t.head && t.head < a.to {
			return false
		}
	}
	return true
}
