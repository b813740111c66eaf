package irtest

import "math"

const (
	// A jump of under shortJumpSec, after quietSec without one, lands in the next row.
	shortJumpSec = 5
	quietSec     = 0.5
	// deafSec is how long after a landing a search is lost.
	deafSec = 0.09
	// missSec is how far past its mark a timed seek lands.
	missSec = 0.15
)

// A seek is a jump of the tape that is under way. Any replay command but
// another timed seek ends it where it stands.
type seek struct {
	// to is infinite for the end of the tape, which moves.
	from, to    float64
	took, takes float64
}

func (t *tape) seeking() bool { return t.seek != nil }

func (t *tape) jump(to, longSec float64) {
	takes := longSec
	if !t.seeking() && t.sinceSeek > quietSec && math.Abs(min(to, t.edge())-t.head) < shortJumpSec {
		takes = 0
	}
	t.seek = &seek{from: t.head, to: to, takes: takes}
}

func (t *tape) seekTo(session int, time, longSec float64) {
	if session >= 0 && session < len(t.reels) {
		r := t.reels[session]
		t.jump(r.start+max(0, time+missSec-r.sessionTime), longSec)
	}
}

func (t *tape) searchEnd(longSec float64) {
	if t.seeking() {
		t.endSeek()
	} else if t.sinceSeek > deafSec {
		t.jump(math.Inf(1), longSec)
	}
}

// setSpeed ignores slow motion that is asked for straight from pause.
func (t *tape) setSpeed(step int, slow bool) {
	if t.seeking() {
		t.endSeek()
	}
	if slow = slow && step > 0; !slow || t.step != 0 {
		t.step, t.slow = step, slow
	}
}

func (t *tape) endSeek() {
	s, part := t.seek, 1.0
	if s.took < s.takes {
		part = s.took / s.takes
		t.brokenSeeks++
	}
	t.moveTo(s.from + (min(s.to, t.edge())-s.from)*part)
	t.seek, t.sinceSeek = nil, 0
}
