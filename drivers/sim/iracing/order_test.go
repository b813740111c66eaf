package iracing

import (
	"math"
	"slices"
	"testing"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/sequence"
)

// watchSeek runs until the tape plays again. Timing must stay live and in one session all the while.
func (r *rig) watchSeek() {
	r.t.Helper()
	for began := r.frame.Time; r.sim.Status().Seeking; {
		if u := r.next(); u.Session != nil || u.Frame.Time != r.frame.Time || r.frame.Time > began+30 {
			r.t.Fatalf("%.1f s into a seek came %+v", r.frame.Time-began, u)
		}
	}
}

func TestSlowSeeksAreLeftToLand(t *testing.T) {
	for _, seekSec := range []float64{0.4, 2, 6} {
		for _, keepsSessionNum := range []bool{false, true} {
			onAir(t, func(r *rig) {
				r.SeekSec, r.KeepsSessionNum = seekSec, keepsSessionNum
				r.next()
				r.do(replay(200, "007", 0.5))
				r.watchSeek()
				r.wantPlaying(200, 0.5, 0.2)
				if took := r.sim.Status().SeekSec; math.Abs(took-seekSec) > 0.3 {
					r.t.Errorf("SeekSec is %v after a seek of %v s", took, seekSec)
				}
				r.do(live(8))
				r.watchSeek()
				r.wantDelay(8)
				r.do(live(0))
				r.watchSeek()
				r.wantLive()
				r.wantStatus(true, "")
				if broken := r.State().BrokenSeeks; broken > 0 {
					r.t.Errorf("%d seeks of %v s were ended early by %+v", broken, seekSec, r.sent)
				}
			})
		}
	}
}

func TestStepDuringASeekWaitsForTheLanding(t *testing.T) {
	onAir(t, func(r *rig) {
		r.SeekSec = 3
		r.next()
		r.do(replay(200, "7", 1))
		r.run(1)
		r.do(live(0))
		r.do(cam("12", "Chase"))
		r.run(0.2)
		r.wantShot("12", "Chase")
		r.watchSeek()
		if r.wantLive(); r.State().BrokenSeeks > 0 {
			r.t.Errorf("a seek was ended early by %+v", r.sent)
		}
	})
}

func TestSeekThatNeverLandsIsReportedAndEnded(t *testing.T) {
	onAir(t, func(r *rig) {
		r.SeekSec = 1000
		r.do(replay(200, "7", 1))
		r.run(1)
		r.SeekSec = 0.4
		r.drops = dropAll
		r.run(longestSeek.Seconds())
		r.wantStatus(true, "is seeking")
		r.drops = nil
		r.run(15)
		r.do(live(0))
		r.run(2)
		r.wantLive()
	})
}

func TestSeekSecIsKnownBeforeTheFirstReplay(t *testing.T) {
	w := newWorld("7")
	w.SeekSec = 2
	start(t, w, nil, func(r *rig) {
		r.run(3)
		if took := r.sim.Status().SeekSec; math.Abs(took-2) > 0.1 {
			r.t.Errorf("SeekSec is %v after going live took 2 s", took)
		}
	})
}

func TestCutSecIsHowLongACutTakes(t *testing.T) {
	onAir(t, func(r *rig) {
		r.latency *= 10
		r.do(cam("12", "Chase"))
		r.run(1)
		if took := r.sim.Status().CutSec; math.Abs(took-r.latency.Seconds()) > 0.05 {
			r.t.Errorf("CutSec is %v, want %v", took, r.latency)
		}
	})
}

func TestReplaysThatKeepFailingTurnOffUntilTheNextSession(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.Seek, math.MaxInt)
		for range 3 {
			if off := r.sim.Status().Off; len(off) > 0 {
				r.t.Fatalf("%v is off too early", off)
			}
			r.do(replay(200, "7", 1))
			r.run(8)
		}
		r.wantLive()
		r.wantStatus(true, "replays are off")
		wantError(r.t, r.try(replay(200, "7", 1)), "replays are off")
		if off := r.sim.Status().Off; !slices.Equal(off, []string{sequence.IntentReplay}) {
			r.t.Errorf("Off is %v", off)
		}
		r.session.ID, r.told, r.frame.Time = "feature", false, 0
		r.run(2)
		if r.wantStatus(true, ""); len(r.sim.Status().Off) > 0 {
			r.t.Error("replays are still off in the next session")
		}
	})
}

func TestDelayThatKeepsFailingTurnsOff(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.Seek, math.MaxInt)
		r.do(live(8))
		r.run(2*delayRest.Seconds() + 25)
		r.wantLive()
		if r.wantStatus(true, "the delay is off"); r.sim.CanDelay() {
			r.t.Error("CanDelay is still true")
		}
	})
}
