package timing_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A scripted leader completes lap 5 at 72 s, lap 6 at 152 s and lap 7 at wonAt.
// Each car crosses 3 s after the one ahead.
const (
	wonAt = 232.0
	six   = "1 2 3 4 5 6"
)

// lapsLeft is what a simulator reports at a time in a scripted race of so many laps.
func lapsLeft(laps int, time float64) int { return max(0, laps-int(4.1+time/80)) }

// sevenLaps counts a scripted race down to wonAt, with its flags so many seconds before the leader.
func sevenLaps(f *timing.Frame, earlySec float64) {
	f.LapsRemain, f.Flags.White = lapsLeft(7, f.Time), f.Time >= wonAt-80-earlySec
	if f.Time >= wonAt-earlySec {
		f.State, f.Flags = phase.Checkered, phase.Flags{Checkered: true}
	}
}

func scripted(t *testing.T, gain map[string]func(float64) float64, edit func(*timing.Frame)) followed {
	t.Helper()
	s := racetest.NewScript(6, 340)
	s.Gain, s.Edit = gain, edit
	return follow(t, s)
}

func between(f *timing.Frame, from, to float64) bool { return f.Time >= from && f.Time < to }

func TestTheRaceEndsWhenTheSimulatorSays(t *testing.T) {
	for name, edit := range map[string]func(*timing.Frame){
		"flags 7 s early":                 func(f *timing.Frame) { sevenLaps(f, 7) },
		"flags over half a lap early":     func(f *timing.Frame) { sevenLaps(f, 45) },
		"flags at the line":               func(f *timing.Frame) { sevenLaps(f, 0) },
		"flags 2 s late":                  func(f *timing.Frame) { sevenLaps(f, -2) },
		"flags 5 s late":                  func(f *timing.Frame) { sevenLaps(f, -5) },
		"a lap count and no flags":        func(f *timing.Frame) { f.LapsRemain = lapsLeft(7, f.Time) },
		"early flags and no lap count":    func(f *timing.Frame) { sevenLaps(f, 7); f.LapsRemain = 0 },
		"late flags and no lap count":     func(f *timing.Frame) { sevenLaps(f, -2); f.LapsRemain = 0 },
		"a checkered flag and no warning": func(f *timing.Frame) { sevenLaps(f, 7); f.LapsRemain, f.Flags.White = 0, false },
		"the winner's own status, 5 s late": func(f *timing.Frame) {
			f.Cars[0].Finished, f.Cars[0].Laps = f.Time >= wonAt+5, min(f.Cars[0].Laps, 7)
		},
		"a clock that runs out on the last lap": func(f *timing.Frame) {
			sevenLaps(f, 7)
			f.LapsRemain, f.TimeRemainSec = 0, max(0, 170-f.Time)
		},
		"one more lap after the clock runs out": func(f *timing.Frame) {
			sevenLaps(f, 7)
			f.LapsRemain, f.TimeRemainSec = 0, max(0, 100-f.Time)
		},
		"a race cut short": func(f *timing.Frame) {
			if sevenLaps(f, 7); f.Time < 140 {
				f.LapsRemain += 10
			}
		},
		"a race flagged with laps to go": func(f *timing.Frame) { sevenLaps(f, 7); f.LapsRemain, f.Flags.White = lapsLeft(20, f.Time), false },
		"a race extended after its white flag": func(f *timing.Frame) {
			if sevenLaps(f, 7); f.Time < 110 {
				f.LapsRemain, f.Flags.White = lapsLeft(6, f.Time), f.Time > 65
			}
		},
		"a race extended 2 s from its end": func(f *timing.Frame) {
			if sevenLaps(f, 0); f.Time < 150 {
				f.LapsRemain, f.Flags.White = lapsLeft(6, f.Time), f.Time > 72
			}
		},
		"a winner who blinks at the line": func(f *timing.Frame) {
			sevenLaps(f, 7)
			f.Cars[0].Present = !between(f, wonAt-1, wonAt+1)
		},
		"a winner hidden until second has crossed": func(f *timing.Frame) {
			sevenLaps(f, 7)
			f.Cars[0].Present = !between(f, wonAt-2, wonAt+4)
		},
		"finishers who leave at once": func(f *timing.Frame) {
			sevenLaps(f, 7)
			for i := range f.Cars {
				f.Cars[i].Present = f.Time < wonAt+3*float64(i)+0.3
			}
		},
		"a winner who crosses on pit road": func(f *timing.Frame) { sevenLaps(f, 7); f.Cars[0].Pit = between(f, wonAt-4, wonAt+4) },
		"a cool-down with no flag":         func(f *timing.Frame) { sevenLaps(f, 7); coolDown(f, wonAt+20) },
	} {
		t.Run(name, func(t *testing.T) {
			f := scripted(t, nil, edit)
			f.wantFinish(wonAt, six)
			f.wantOrder(wonAt+20, six)
			f.wantNever("finished early", func(now float64, c phase.Car) bool { return now < wonAt && c.Status == phase.Finished })
			f.wantNever("off seven laps", func(now float64, c phase.Car) bool { return now > wonAt+20 && (c.Laps != 7 || c.LapsDown != 0) })
		})
	}
}

func coolDown(f *timing.Frame, from float64) {
	if f.Time > from {
		f.State, f.Flags = phase.Cooldown, phase.Flags{}
	}
}

func TestALeaderWhoFailsOnTheLastLapDoesNotWin(t *testing.T) {
	for _, vanishes := range []bool{false, true} {
		f := scripted(t, map[string]func(float64) float64{"1": racetest.Halt(wonAt-2, 1000)}, func(f *timing.Frame) {
			sevenLaps(f, 7)
			f.Cars[0].Present = !vanishes || f.Time < wonAt-1
		})
		f.wantFinish(wonAt+3, "2 3 4 5 6")
		f.wantOrder(wonAt+20, "2 3 4 5 6 1")
	}
}

func TestFinishersWhoStopAreNoIncident(t *testing.T) {
	f := scripted(t, map[string]func(float64) float64{"1": racetest.Halt(wonAt+1, 1000), "3": racetest.Halt(wonAt+8, 1000)}, func(f *timing.Frame) {
		sevenLaps(f, 7)
		f.Cars[2].Pit = f.Time > wonAt+7
	})
	f.wantFinish(wonAt, six)
	f.wantOrder(0, six)
	f.wantAtMost(0, phase.EventIncident, phase.EventPitEntry, phase.EventCaution)
	f.wantNever("parked but not Away", func(now float64, c phase.Car) bool { return now > wonAt+60 && c.Away != (c.Speed < 1) })
}

func TestAPlaceIsProvisionalWhileACarCouldTakeIt(t *testing.T) {
	// Car 6 is lapped on the last lap, and so finishes first, 2 s after the winner.
	// Car 5 is just ahead of the winner on the road, and has a whole lap still to run.
	behind := func(seconds float64) func(float64) float64 {
		return func(float64) float64 { return -seconds * racetest.Speed }
	}
	f := scripted(t, map[string]func(float64) float64{"5": behind(66), "6": behind(67)}, func(f *timing.Frame) { sevenLaps(f, 7) })
	f.wantOrder(0, six)
	f.wantNever("provisional", func(now float64, c phase.Car) bool { return c.Provisional && (c.Position < 5 || now > wonAt+85) })
	if got := f.last().Cars; got[4].LapsDown != 0 || got[5].LapsDown != 1 {
		t.Errorf("the last two are %d and %d laps down, want 0 and 1", got[4].LapsDown, got[5].LapsDown)
	}

	// Car 3 is out of sight when it crosses, so nobody can tell whether 4 has beaten it until it is back.
	f = scripted(t, nil, func(f *timing.Frame) {
		sevenLaps(f, 7)
		f.Cars[2].Present = !between(f, wonAt-10, wonAt+40)
	})
	f.wantOrder(wonAt+41, six)
	f.wantNever("wrong about being provisional", func(now float64, c phase.Car) bool {
		return c.Status == phase.Finished && c.Provisional != (c.Number > "3" && now < wonAt+40)
	})
	f.wantNever("not finished", func(now float64, c phase.Car) bool { return now > wonAt+41 && c.Status != phase.Finished })
}

func TestALateJoinIsRightFromTheFirstFrame(t *testing.T) {
	// Ahead by this much, car 3 is 2 m short of the line in the first frame, with car 2 past it.
	const toLine = 3898
	shifted := map[string]func(float64) float64{}
	for _, car := range []string{"1", "2", "3", "4", "5", "6"} {
		shifted[car] = func(float64) float64 { return toLine }
	}
	t.Run("a lap counter that ticks early", func(t *testing.T) {
		f := scripted(t, shifted, func(f *timing.Frame) {
			if f.Time == 0 {
				f.Cars[2].Laps++
			}
		})
		f.wantOrder(0.5, six)
	})
	t.Run("a leader out of sight", func(t *testing.T) {
		f := scripted(t, nil, func(f *timing.Frame) {
			for i := range f.Cars {
				f.Cars[i].Position = i + 1
			}
			f.Cars[0].Present = f.Time > 20
		})
		f.wantOrder(0, six)
		f.wantAtMost(0, phase.EventPass)
	})
	t.Run("after the flag", func(t *testing.T) {
		// Car 2 has overtaken the winner on the slowing-down lap.
		f := scripted(t, map[string]func(float64) float64{"2": func(float64) float64 { return 200 }}, func(f *timing.Frame) {
			f.State, f.Flags.Checkered = phase.Cooldown, true
			for i := range f.Cars {
				f.Cars[i].Position = i + 1
			}
		})
		f.wantOrder(0, six)
	})
}

func TestAbsenceAloneIsNotOut(t *testing.T) {
	f := scripted(t, nil, func(f *timing.Frame) {
		f.Cars[2].Present = !between(f, 20, 300)
		f.Cars[3].Present, f.Cars[3].Retired = f.Time < 50, f.Time >= 50
	})
	f.wantNever("wrong about being Out", func(now float64, c phase.Car) bool {
		return c.Out && (c.Number != "4" || now < 50) || !c.Out && c.Number == "4" && now > 53
	})
}

func TestADriveThroughIsNoStop(t *testing.T) {
	f := scripted(t, map[string]func(float64) float64{"6": racetest.Ramp(100, 120, -560)}, func(f *timing.Frame) { f.Cars[5].Pit = between(f, 100, 120) })
	f.wantNoStop()
}

func TestARedFlagQueueOnPitRoadIsNoStop(t *testing.T) {
	halted := map[string]func(float64) float64{}
	for _, car := range []string{"1", "2", "3", "4", "5", "6"} {
		halted[car] = racetest.Halt(120, 200)
	}
	f := scripted(t, halted, func(f *timing.Frame) {
		f.Flags.Red = between(f, 80, 200)
		for i := range f.Cars {
			f.Cars[i].Pit = between(f, 100+3*float64(i), 205+3*float64(i))
		}
	})
	f.wantOrder(0, six)
	f.wantAtMost(0, phase.EventPitStop, phase.EventIncident)
}

func TestALapFractionMayRunPastOne(t *testing.T) {
	for _, most := range []float64{1.02, 1.09, 1.25} {
		f := scripted(t, nil, func(f *timing.Frame) {
			for i := range f.Cars {
				if c := &f.Cars[i]; c.Pct+1 < most && f.Time > 20 {
					c.Pct++
				}
			}
		})
		f.wantOrder(0, six)
		f.wantAtMost(0, phase.EventPass, phase.EventIncident)
		f.wantNever("not running", func(_ float64, c phase.Car) bool { return !c.Status.Running() || c.Laps > 8 })
	}
}

func TestFramesStampedOnArrivalInventNothing(t *testing.T) {
	for _, cars := range []int{2, 6} {
		// The cars brake from 50 to 15 m/s for a hairpin once a lap, and frames are stamped up to 90% of a step late.
		s, rng := racetest.NewScript(cars, 600), rand.New(rand.NewPCG(1, 1))
		for i, entry := range s.Session.Cars {
			s.Gain[entry.Number] = func(t float64) float64 { return 35 * 20 / (2 * math.Pi) * math.Sin((t-3*float64(i))*2*math.Pi/20) }
		}
		s.Hz, s.Edit = 2, func(f *timing.Frame) { f.Time += 0.45 * rng.Float64() }
		follow(t, s).wantAtMost(0, phase.EventIncident, phase.EventPass, phase.EventCaution)
	}
}

func TestAnAccidentThatTheSimulatorReportsIsOneIncident(t *testing.T) {
	// Car 2 only loses speed, and car 4 stops. ACC reports each some seconds later, for one frame.
	f := scripted(t, map[string]func(float64) float64{"2": racetest.Ramp(100, 103, -75), "4": racetest.Halt(200, 208)}, func(f *timing.Frame) {
		f.Cars[1].Accident, f.Cars[3].Accident = f.Time == 105, f.Time == 205
	})
	got := eventsOf(f.events, phase.EventIncident, "")
	if len(got) != 2 || got[0].Car != "2" || math.Abs(got[0].Time-100) > 2 || got[1].Car != "4" {
		t.Errorf("got %+v, want one for car 2 at 100 s and one for car 4", got)
	}
}

func TestUnixTimesServeAsSessionTimes(t *testing.T) {
	const epoch = 1.8e9
	f := scripted(t, map[string]func(float64) float64{"3": racetest.Ramp(90, 130, 200)}, func(f *timing.Frame) {
		sevenLaps(f, 7)
		f.Time += epoch
	})
	f.wantFinish(epoch+wonAt, "1 3 2 4 5 6")
	if got := eventsOf(f.events, phase.EventPass, "3"); len(got) != 1 || math.Abs(got[0].Time-epoch-120) > 0.1 {
		t.Errorf("got %+v, want one pass 120 s in", got)
	}
}

func TestASlowedFieldDoesNotRaceUntilItsLeadersGo(t *testing.T) {
	// The cars run 30 m apart. They slow to 20 m/s at 100 s, and go again from the front at 160 s, half a second apart.
	s := racetest.NewScript(20, 200)
	for i, entry := range s.Session.Cars {
		closeUp := func(float64) float64 { return 120 * float64(i) }
		goes := 160 + float64(i)/2
		s.Gain[entry.Number] = racetest.Sum(closeUp, racetest.Ramp(100, goes, -30*(goes-100)))
	}
	s.Gain["8"] = racetest.Sum(s.Gain["8"], racetest.Ramp(120, 130, 45))
	f := follow(t, s)
	f.wantSlowPhaseUntil(161)
	f.wantAtMost(0, phase.EventIncident)
}

func TestFramesMayComeMoreOftenThanTheyDid(t *testing.T) {
	s := racetest.NewScript(6, 260)
	s.Hz = 10
	tape := slices.DeleteFunc(racetest.Record(s, 0), func(u sim.Update) bool { return u.Frame.Time < 30 && u.Frame.Time != math.Floor(u.Frame.Time) })
	follow(t, tape.Play()).wantNever("mistimed", func(now float64, c phase.Car) bool {
		return now > 5 && math.Abs(c.Speed-racetest.Speed) > 1 || c.LastLapSec > 0 && math.Abs(c.LastLapSec-80) > 0.1
	})
}

func TestOvertimeOfUnknownLengthHasNoTotal(t *testing.T) {
	s := racetest.NewScript(3, 260)
	s.Session.TotalLaps, s.Edit = 6, func(f *timing.Frame) { f.Flags.Caution = between(f, 100, 170) }
	for _, r := range follow(t, s).snapshots {
		if r.Stage.Flagged() || r.Session.TotalLaps > 0 && r.LeaderLap > r.Session.TotalLaps || r.Time > 160 && (!r.Overtime || r.OnLastLap()) {
			t.Fatalf("at %.0f s the race is %s, on lap %d of %d", r.Time, r.Stage, r.LeaderLap, r.Session.TotalLaps)
		}
	}
}
