package stories

import (
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/schedule"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Move has the values of executor.Move, where they are explained.
type Move int

// The moves.
const (
	Keep Move = iota
	Extend
	Leave
)

// TooSoon reports, without the cost of a survey, that the shot on air is too new for Judge to have anything to decide. Only a caution cuts it.
func TooSoon(r *moment.Request) bool {
	if len(r.History) == 0 || r.Race.Neutralised() {
		return false
	}
	shots := r.History[len(r.History)-1].Shots
	return len(shots) > 0 && r.Race.Time > 0 && r.Race.Time-shots[len(shots)-1].Time < shotSec-0.5
}

// Judge is the reflex. It asks whether the best run still begins with the sequence on air, which is the last of the history.
func (m *Board) Judge() (Move, sequence.Story) {
	if m.Last == nil {
		return Keep, sequence.Story{}
	}
	if at := slices.IndexFunc(m.offers, func(o offer) bool { return o.atOnce }); at >= 0 {
		return Leave, m.offers[at].Story
	}
	p := m.pose(true)
	move, _ := p.Solve()
	story, _ := m.Find(m.Last.Story)
	steady := false
	for i := range m.offers {
		steady = steady || m.offers[i].steady && p.sees(p.OnAir, i)
	}
	// A new shot now would be cut before it could be read, or would make the move late.
	soon := move.Place >= 0 && move.InSec <= shotSec+1 && p.Offers[move.Place].Timing != schedule.Movable
	switch {
	case move.Place >= 0 && move.InSec == 0:
		next, _ := m.Find(p.all[move.Place].Story)
		return Leave, next
	case p.ShotSec <= 0 && !steady && !soon && m.needsRecasting(&story):
		return Leave, story
	case m.Now-m.Shot.Time > holdSec || m.Shot.Car == "" || m.Shot.Replay():
	case steady, soon && move.InSec < p.LeftSec:
		return Extend, story
	}
	return Keep, sequence.Story{}
}

// needsRecasting reports whether the story on air goes on, but cannot in this shot or with these cars.
func (m *Board) needsRecasting(now *sequence.Story) bool {
	if stager, staged := kindOf(now.Kind).kind.(stager); staged && stager.hasMovedOn(m, now) {
		return true
	}
	return !m.Gate(m.Last.Story, sequence.DurationRange{}).Allows(m.Shot)
}

// Review reports why a decision that was made a while ago should not go on air now, or "" if it should.
func (m *Board) Review(d *sequence.Decision) string {
	must := slices.IndexFunc(m.offers, func(o offer) bool { return o.Must })
	now, offered := m.Find(d.Story)
	switch traits := TraitsOf(d.Story.Kind); {
	case must >= 0 && d.Story.Kind != "" && (!offered || !now.Must):
		return "something that must be shown has come up"
	case (d.Phase == phase.Caution) != (m.Phase == phase.Caution) && d.Phase != "":
		return "the flag has changed"
	case traits.Away && !m.canLeaveFor(d.Sequence.Duration().Seconds()):
		return "there is no longer time for a replay"
	case traits.Away:
		return ""
	case !offered && (traits.Pair && !m.Race.Stage.Flagged() && d.Story.Event == "" || traits.Brief):
		return "the story is over"
	}
	for _, step := range d.Sequence.Steps {
		if car := m.Car(step.Payload.Text("carNum")); step.Intent == sequence.IntentShowLiveCam && car != nil && !car.Status.Watchable() &&
			(!offered || now.Subject() != car.Number) && slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status.Watchable() }) {
			return "car " + car.Number + " is no longer running"
		}
	}
	return ""
}

// leftSec is how much of the sequence on air is still to play.
func (m *Board) leftSec() float64 {
	left, waits := m.Shot.Time-m.Now, 0
	for _, step := range m.Last.Sequence.Steps {
		if step.Intent == sequence.IntentWait {
			if waits++; waits == len(m.Last.Shots) {
				// A shot that is held past its time has none left, and takes none from those to come.
				left = max(0, left+step.Wait().Seconds())
			} else if waits > len(m.Last.Shots) {
				left += step.Wait().Seconds()
			}
		}
	}
	return max(0, left)
}

// placeSec is how long the viewer has been in this part of the track. It counts no further than a stay.
func (m *Board) placeSec() float64 {
	later := m.Shot
	for i := len(m.History) - 1; i >= 0; i-- {
		for _, shot := range slices.Backward(m.History[i].Shots) {
			moved := shot.Replay() != later.Replay() || shot.Car != later.Car && m.MetresApart(shot.Car, later.Car) > moment.NearM
			if moved || m.Now-later.Time > staySec {
				return m.Now - later.Time
			}
			later = shot
		}
		if later.Replay() && len(m.History[i].Shots) > 0 {
			break
		}
	}
	return m.Now - later.Time
}

// toldSec is how long a story about certain cars has been on air in the last few seconds.
func (m *Board) toldSec(s *sequence.Story, withinSec float64) (seconds float64) {
	for i := len(m.History) - 1; i >= 0 && m.Now-m.EndOf(&m.History[i]) < withinSec; i-- {
		if a := &m.History[i]; slices.Contains(a.Story.Cars, s.Cars[0]) && Same(&a.Story, s) {
			seconds += m.EndOf(a) - a.Start
		}
	}
	return seconds
}

// styleHoldSec is how much longer the Style demands that the shot on air stays.
func (m *Board) styleHoldSec() float64 {
	// A driver's reaction is waited for until the car has stood for reactionSec.
	const reactionSec = 5
	if car := m.Car(m.Shot.Car); m.Shot.Replay() || car != nil && !car.Status.Watchable() && (car.Status == phase.Gone || car.StatusSec > reactionSec) {
		return 0
	}
	gate := m.Gate(m.Last.Story, sequence.DurationRange{})
	gate.History = m.History[:len(m.History)-1]
	return float64(gate.HoldMs(m.Last))/1000 - (m.Now - m.Shot.Time)
}
