package iracing

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/director/director/internal/harness/irtest"
)

// wantPlaying checks for a replay that has run for at most so many seconds.
func (r *rig) wantPlaying(from, speed, seconds float64) {
	r.t.Helper()
	if s := r.State(); s.Speed != speed || s.PictureTime < from || s.PictureTime > from+seconds*speed+0.2 {
		r.t.Errorf("playing %.2f s at %v, want %v s at %v", s.PictureTime, s.Speed, from, speed)
	}
}

func TestReplayPausesSeeksPlaysAndReturns(t *testing.T) {
	onAir(t, func(r *rig) {
		r.next()
		r.do(replay(200, "007", 0.25))
		for range 120 {
			if u := r.next(); u.Frame.Time != r.frame.Time || u.Session != nil {
				r.t.Fatalf("timing left live: %+v", u)
			}
		}
		r.wantPlaying(200, 0.25, 2)
		r.wantShot("007", "TV2")
		want := []irtest.Kind{irtest.PlaySpeed, irtest.CameraByNumber, irtest.Seek, irtest.PlaySpeed, irtest.PlaySpeed}
		if !slices.EqualFunc(r.sent, want, func(c irtest.Command, kind irtest.Kind) bool { return c.Kind == kind }) {
			r.t.Fatalf("sent %+v, want kinds %v", r.sent, want)
		}
		r.do(cam("12", "Chase"))
		r.run(1)
		r.wantPlaying(200, 0.25, 3)
		r.do(live(0))
		r.run(r.SeekSec + 0.2)
		r.wantLive()
		r.wantShot("12", "Chase")
		r.wantManual(0)
	})
}

func TestReplayShowsACarThatHasSinceLeft(t *testing.T) {
	onAir(t, func(r *rig) {
		r.absent = []string{"007"}
		r.run(10)
		r.do(replay(295, "007", 0))
		r.run(r.SeekSec + 0.5)
		r.wantShot("007", "TV2")
		r.wantPlaying(295, 1, 0.5)
		r.run(15)
		r.wantManual(0)
		r.wantStatus(true, "")
	})
}

func TestReplayKeepsWithinTheTape(t *testing.T) {
	w := newWorld("7")
	w.TapeFrom = 250
	start(t, w, nil, func(r *rig) {
		r.run(1)
		wantError(r.t, r.try(replay(100, "7", 1)), "starts at 250 s")
		r.do(replay(247, "7", 1))
		r.run(1)
		r.wantPlaying(250, 1, 1)
		r.do(replay(9999, "7", 1))
		r.run(1)
		r.wantPlaying(301, 1, 1)
	})
}

func TestLostTapeCommandsAreResent(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.Seek, 1)
		r.do(replay(200, "7", 1))
		r.run(4)
		r.wantPlaying(200, 1, 1)
		r.drops = dropFirst(irtest.Search, 2)
		r.do(live(0))
		r.run(2)
		r.wantLive()
	})
}

func TestIgnoredSpeedFallsBackToNormal(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = func(c irtest.Command) bool { return c.Kind == irtest.PlaySpeed && c.A == 4 }
		r.do(replay(200, "7", 4))
		r.run(3)
		r.wantPlaying(200, 1, 3)
		r.wantStatus(true, "")
	})
}

func TestFailedSeekDoesNotLeaveThePicturePaused(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.Seek, math.MaxInt)
		r.do(replay(200, "7", 1))
		r.run(7)
		r.wantLive()

		r.do(live(8))
		r.run(7)
		r.sent = nil
		r.run(30)
		r.wantLive()
		if r.wantStatus(true, "delayed picture"); len(r.sent) > 0 {
			r.t.Errorf("kept sending %+v", r.sent)
		}
		r.drops = nil
		r.run(32)
		r.wantDelay(8)
		r.wantStatus(true, "")
	})
}

func TestDelayIsReachedHoweverSlowTheSimulator(t *testing.T) {
	for _, slow := range []struct{ latency, seek time.Duration }{{0, 0}, {500 * time.Millisecond, 0}, {500 * time.Millisecond, 2 * time.Second}} {
		onAir(t, func(r *rig) {
			r.latency, r.SeekSec = slow.latency, slow.seek.Seconds()
			r.do(live(8))
			r.run(10)
			r.wantDelay(8)
			r.do(replay(100, "7", 1))
			r.run(6)
			r.do(live(12))
			r.run(5)
			r.wantDelay(12)

			r.sent = nil
			r.do(live(12))
			r.run(10)
			if r.next().Frame.Time != r.frame.Time || len(r.sent) > 0 {
				r.t.Errorf("a settled delay disturbed timing, or sent %+v", r.sent)
			}
			r.do(live(0))
			r.run(r.SeekSec + 1)
			r.wantLive()
			r.wantManual(0)
		})
	}
}

func TestNewSessionGoesToTheLiveEdgeAndThenToTheDelay(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(live(8))
		r.run(2)
		r.do(replay(100, "7", 0.5))
		r.run(2)
		r.session.ID, r.told, r.frame.Time = "feature", false, 0
		r.run(2)
		r.wantLive()
		r.run(8)
		r.wantDelay(8)
		r.wantManual(0)
	})
}

func TestDelayAskedForBeforeTheSimulatorStartsIsKept(t *testing.T) {
	w := newWorld("7")
	w.mem = nil
	start(t, w, nil, func(r *rig) {
		wantError(r.t, r.try(live(8)), "not running")
		r.launch()
		r.run(3)
		r.wantDelay(8)
	})
}

func TestPersonsRewindStandsUntilTheNextCut(t *testing.T) {
	onAir(t, func(r *rig) {
		r.Obey(irtest.Command{Kind: irtest.Seek, N: 100_000})
		r.run(5)
		r.wantPlaying(100, 1, 5)
		r.wantManual(1)
		r.do(cam("7", "TV1"))
		r.run(r.SeekSec + 0.2)
		r.wantLive()
	})
}

func TestSavedReplayIsNeverWound(t *testing.T) {
	w := newWorld("7")
	w.Saved = true
	start(t, w, &Options{ShowInterface: true}, func(r *rig) {
		r.run(1)
		wantError(r.t, r.try(replay(100, "7", 1)), "saved replay")
		r.do(live(8))
		r.do(cam("7", "TV1"))
		r.run(2)
		r.wantShot("7", "TV1")
		r.wantStatus(true, "saved replay")
		if err := r.close(); err != nil || r.sim.CanDelay() || len(r.sent) != 1 {
			r.t.Errorf("Close: %v; CanDelay: %v; sent %+v", err, r.sim.CanDelay(), r.sent)
		}
	})
}

func TestTimingThatFollowsTheTapeNeverGoesBack(t *testing.T) {
	onAir(t, func(r *rig) {
		r.TimingFollowsTape = true
		last := r.next().Frame.Time
		watch := func(rows int) {
			for range rows {
				if u, ok := r.poll(); ok && (u.Frame.Time < last || u.Session != nil) {
					r.t.Fatalf("after %v s came %+v", last, u)
				} else if ok {
					last = u.Frame.Time
				}
			}
		}
		r.do(replay(200, "7", 1))
		watch(180)
		r.wantPlaying(200, 1, 3)
		r.do(live(8))
		watch(60)
		r.wantLive()
		if r.wantStatus(true, "cannot be delayed"); r.sim.CanDelay() || last != r.frame.Time {
			r.t.Errorf("CanDelay is %v and timing at %v, want false and %v", r.sim.CanDelay(), last, r.frame.Time)
		}
	})
}

func TestCloseLeavesTheLiveEdgeAtAnyMoment(t *testing.T) {
	for _, after := range []float64{0, 0.1, 0.6, 1.2, 5} {
		for _, step := range []string{"replay", "delay"} {
			onAir(t, func(r *rig) {
				r.SeekSec = 1
				if step == "replay" {
					r.do(replay(200, "7", 0.5))
				} else {
					r.do(live(8))
				}
				r.run(after)
				if err := r.close(); err != nil {
					r.t.Errorf("%v s into a %s: %v", after, step, err)
				}
				r.wantLive()
				r.run(3)
				r.wantLive()
				r.wantStatus(false, "closed")
				wantError(r.t, r.try(cam("7", "TV1")), "closed")
				if _, err := r.sim.Next(r.t.Context()); !errors.Is(err, io.EOF) {
					r.t.Errorf("Next after Close: %v", err)
				}
			})
		}
	}
}

func TestCloseNeedsOneSecondHoweverLongASeekTakes(t *testing.T) {
	for _, after := range []float64{0, 0.1, 0.2, 1, 7} {
		onAir(t, func(r *rig) {
			r.SeekSec = 8
			r.do(replay(200, "7", 0.5))
			r.run(after)
			r.do(live(0))
			closed := make(chan error, 1)
			go func() { closed <- r.sim.Close() }()
			r.run(1)
			r.drops = dropAll // the program has been ended
			r.run(9)
			if r.wantLive(); len(closed) == 0 || <-closed != nil {
				r.t.Errorf("%v s into a seek, Close did not succeed", after)
			}
		})
	}
}

func TestCloseSaysWhenItCouldNotReturnToLive(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(replay(200, "7", 1))
		r.run(1)
		r.drops = dropAll
		wantError(r.t, r.close(), "did not return to live")
	})
}

func TestLastStepsWinOverAnyEarlierOnesAndLosses(t *testing.T) {
	for seed := range uint64(30) {
		onAir(t, func(r *rig) {
			rng := rand.New(rand.NewPCG(seed, 0))
			r.latency, r.SeekSec = time.Duration(rng.IntN(400))*time.Millisecond, 1.5*rng.Float64()
			r.drops = func(irtest.Command) bool { return rng.IntN(5) == 0 }
			car := func() string { return r.session.Cars[rng.IntN(4)].Number }
			for range 10 {
				switch rng.IntN(3) {
				case 0:
					r.do(cam(car(), "Chase"))
				case 1:
					r.do(replay(100+100*rng.Float64(), car(), 2*rng.Float64()))
				default:
					r.do(live(8 * float64(rng.IntN(2))))
				}
				r.run(rng.ExpFloat64() / 2)
			}
			delay := float64(seed % 2 * 8)
			r.do(live(delay))
			r.do(cam("007", "TV3"))
			r.drops = nil
			r.run(14)
			s := r.State()
			if s.Speed != 1 || math.Abs(s.Time-s.PictureTime-max(delay, liveLagSec)) > slackSec || s.Car != "007" || s.Group != "TV3" {
				r.t.Errorf("seed %d: %+v, want 007 on TV3 with a delay of %v s", seed, s, delay)
			}
			if status := r.sim.Status(); status.Manual != 0 || status.Problem != "" {
				r.t.Errorf("seed %d: %d manual changes, problem %q", seed, status.Manual, status.Problem)
			}
		})
	}
}
