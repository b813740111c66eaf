package timing_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// classify gives the simulator's positions, for an order such as "2 1 3".
func classify(f *timing.Frame, order string) {
	for place, car := range strings.Fields(order) {
		f.Cars[car[0]-'1'].Position = place + 1
	}
}

func (f followed) summaries() (lines []string) {
	for _, p := range f.last().Result().Cars {
		lines = append(lines, p.Number+" "+p.Summary)
	}
	return lines
}

func (f followed) wantSummaries(want ...string) {
	f.Helper()
	if diff := cmp.Diff(want, f.summaries()); diff != "" || f.last().Stage != phase.Final {
		f.Errorf("the result is %s (-want +got):\n%s", f.last().Stage, diff)
	}
}

func TestAPenaltyAtTheFlagIsNeverAWin(t *testing.T) {
	f := scripted(t, nil, func(f *timing.Frame) {
		if sevenLaps(f, 7); f.Time < wonAt {
			classify(f, six)
		} else {
			classify(f, "2 3 1 4 5 6")
		}
	})
	f.wantNever("called the winner", func(_ float64, c phase.Car) bool {
		return c.Number == "1" && c.Position == 1 && c.Status == phase.Finished && !c.Provisional
	})
	f.wantSummaries("2 7 laps", "3 +3.000", "1 Penalty", "4 +6.000", "5 +9.000", "6 +12.000")
	if won, lost := f.last().Last(phase.EventFinish, "2", 200), f.last().Last(phase.EventPenalty, "1", 200); won.Place != 1 || lost == nil || lost.Detail != "demoted" {
		t.Errorf("the journal has %+v and %+v", won, lost)
	}
}

func TestAResultIsProvisionalUntilTheSimulatorAgrees(t *testing.T) {
	// Car 2 wins on the last lap, and the simulator says so 3 s after the line.
	f := scripted(t, map[string]func(float64) float64{"2": racetest.Ramp(170, 220, 200)}, func(f *timing.Frame) {
		if sevenLaps(f, 7); f.Time < wonAt+2 {
			classify(f, six)
		} else {
			classify(f, "2 1 3 4 5 6")
		}
	})
	f.wantOrder(225, "2 1 3 4 5 6")
	f.wantNever("wrong about being provisional", func(now float64, c phase.Car) bool {
		return c.Number == "2" && c.Status == phase.Finished && c.Provisional != (now < wonAt+2) || c.Penalty != ""
	})
}

func TestARulingStandsWhenCarsLeaveAndTheRestMoveUp(t *testing.T) {
	f := scripted(t, nil, func(f *timing.Frame) {
		if sevenLaps(f, 7); f.Time < wonAt+40 {
			classify(f, "2 3 1 4 5 6")
		} else {
			f.Cars[1], f.Cars[2] = timing.Sample{}, timing.Sample{}
			classify(f, "1 4 5 6")
		}
	})
	f.wantOrder(wonAt+15, "2 3 1 4 5 6")
}

func TestADisqualifiedCarIsLast(t *testing.T) {
	for _, at := range []float64{100, wonAt + 30} {
		f := scripted(t, nil, func(f *timing.Frame) {
			if sevenLaps(f, 7); f.Time > at {
				f.Cars[0].Penalty = phase.Disqualified
			}
		})
		f.wantSummaries("2 7 laps", "3 +3.000", "4 +6.000", "5 +9.000", "6 +12.000", "1 Disqualified")
	}
}

func TestFlagsTyresAndTheWetAreInTheJournal(t *testing.T) {
	f := scripted(t, nil, func(f *timing.Frame) {
		f.Wet, f.Cars[1].Invalid, f.Cars[1].Tyres = f.Time > 50, between(f, 100, 101), "Soft"
		if between(f, 20, 60) {
			f.Cars[2].Penalty = phase.Meatball
		}
	})
	var got []string
	for _, e := range f.events {
		if e.Detail != "" {
			got = append(got, e.Car+" "+e.Detail)
		}
	}
	laps := slices.DeleteFunc(f.last().Journal().Laps, func(l phase.Lap) bool { return !l.Invalid })
	if !slices.Equal(got, []string{"3 meatball", " wet"}) || len(laps) != 1 || laps[0].Car != "2" || laps[0].Lap != 6 || laps[0].Tyres != "Soft" {
		t.Errorf("the journal has %q, and the invalid laps %+v", got, laps)
	}
}

func TestOnlyLapsThatTheSimulatorCountsQualify(t *testing.T) {
	// Every lap takes 80 s by our timing. Car 1's only time is deleted while it is in the garage, and car 3 never gets one.
	s := racetest.NewScript(3, 260)
	s.Session.Type, s.Edit = phase.Qualify, func(f *timing.Frame) {
		f.TimesLaps, f.Cars[0].Present = true, f.Time < 170
		if between(f, 152, 200) {
			f.Cars[0].BestLapSec = 79.9
		}
		if f.Time > 155 {
			f.Cars[1].BestLapSec = 80.1
		}
	}
	f := follow(t, s)
	f.wantNever("timed", func(now float64, c phase.Car) bool {
		return c.BestLapSec > 0 && (c.Number == "3" || c.Number == "1" && now > 201)
	})
	r := f.last()
	if r.Cars[0].Number != "2" || r.Last(phase.EventFastestLap, "1", 300) != nil || r.Last(phase.EventPenalty, "1", 300) == nil {
		t.Errorf("#%s has pole, after %+v", r.Cars[0].Number, r.Events)
	}
}

func TestAMissingLeaderKeepsItsPlaceUntilThereIsEvidence(t *testing.T) {
	// The leader vanishes at 80 s. It is due at the line at 152 s, and again at 232 s.
	counted := func(laps func(time float64) int) func(*timing.Frame) {
		return func(f *timing.Frame) { classify(f, six); f.Cars[0].Laps = laps(f.Time) }
	}
	for name, c := range map[string]struct {
		edit     func(*timing.Frame)
		from, to float64
	}{
		"it returns":           {func(f *timing.Frame) { f.Cars[0].Present = f.Time > 190 }, 400, 400},
		"its laps go on":       {counted(func(time float64) int { return int(4.1 + time/80) }), 400, 400},
		"it retires":           {func(f *timing.Frame) { f.Cars[0].Retired = f.Time > 100 }, 100, 101},
		"it misses a crossing": {counted(func(float64) int { return 5 }), 155, 175},
		"it is never heard of": {func(*timing.Frame) {}, 200, 235},
		"the simulator demotes it": {func(f *timing.Frame) {
			classify(f, map[bool]string{false: six, true: "2 1 3 4 5 6"}[f.Time > 120])
			f.Cars[0].Laps = int(4.05 + f.Time/80)
		}, 120, 121},
		"it is towed": {func(f *timing.Frame) {
			f.Cars[0] = timing.Sample{Present: f.Time > 110, Pit: true, Laps: 5, Pct: 0.98}
		}, 110, 112},
	} {
		t.Run(name, func(t *testing.T) {
			f := scripted(t, nil, func(f *timing.Frame) {
				if f.Cars[0].Position = 1; f.Time > 80 {
					f.Cars[0].Present = false
					f.Cars[0].Position = 0
					c.edit(f)
				}
			})
			f.wantNever("in the wrong place", func(now float64, car phase.Car) bool {
				return car.Number == "1" && (now < c.from && (car.Position != 1 || car.Unsure != (car.Status == phase.Gone)) || now > c.to && car.Position == 1)
			})
			if leads := eventsOf(f.events, phase.EventLead, ""); len(leads) > 0 != (c.from < 400) || len(leads) > 0 && leads[0].Time < c.from {
				t.Errorf("the lead changes are %+v", leads)
			}
		})
	}
}

func TestTheDemosLeaderSurvivesItsDropout(t *testing.T) {
	f := follow(t, racetest.Must(racegen.New("sprint", 1))(t))
	unsure := 0
	for _, r := range f.snapshots {
		if r.Cars[0].Unsure {
			unsure++
		}
		if r.Time > 550 && r.Time < 645 && r.Last(phase.EventLead, "", r.Time-550) != nil {
			t.Fatalf("at %.0f s #%s leads", r.Time, r.Cars[0].Number)
		}
	}
	if unsure < 100 {
		t.Errorf("the leader was missing in only %d frames", unsure)
	}
}

func TestAVisitUnderCautionIsTimedFromTheEntry(t *testing.T) {
	stop := racetest.Sum(racetest.Ramp(100, 112, -360), racetest.Halt(112, 122), racetest.Ramp(122, 130, -240))
	f := scripted(t, map[string]func(float64) float64{"2": stop}, func(f *timing.Frame) {
		f.Flags.Caution, f.Cars[1].Pit = between(f, 90, 200), between(f, 100, 130)
	})
	j := f.last().Journal()
	if s := j.Stops; len(s) != 1 || math.Abs(s[0].In-100) > 0.3 || math.Abs(s[0].Out-130) > 0.3 || s[0].Place != 2 {
		t.Errorf("the stops are %+v", s)
	}
	f.wantNever("without the time of its slow lap", func(now float64, c phase.Car) bool {
		return c.Number == "2" && now > 178 && now < 250 && math.Abs(c.LastLapSec-102) > 0.1
	})
	stints := slices.DeleteFunc(j.Stints, func(s phase.Stint) bool { return s.Car != "2" })
	if len(stints) != 2 || stints[0].ToLap != 5 || stints[1].FromLap != 6 {
		t.Errorf("the stints are %+v", stints)
	}
}

func TestACautionBlamesTheCarThatStayedDown(t *testing.T) {
	f := scripted(t, map[string]func(float64) float64{"2": racetest.Halt(100, 400), "5": racetest.Halt(110, 113)}, func(f *timing.Frame) {
		f.Flags.Caution = f.Time > 125
	})
	if _, cause := f.last().Caution(); cause == nil || cause.Car != "2" || len(eventsOf(f.events, phase.EventIncident, "")) != 2 {
		t.Errorf("the cause is %+v, of %+v", cause, f.events)
	}
}

func TestATimeLimitThatCannotBeReachedIsNone(t *testing.T) {
	for laps, want := range map[int]float64{10: 0, 200: 0, 0: 85_000, 32767: 85_000} {
		s := racetest.NewScript(2, 1)
		s.Session.TotalLaps, s.Session.TotalTimeSec, s.Edit = laps, 86_400, func(f *timing.Frame) { f.TimeRemainSec = 85_000 }
		if _, r := track(t, s); r.TimeRemainSec != want || r.Session.TotalLaps > 0 != (want == 0) {
			t.Errorf("with %d laps, %g s of %d laps are left", laps, r.TimeRemainSec, r.Session.TotalLaps)
		}
	}
}

func TestResultCases(t *testing.T) {
	noCountdown := func(f followed) {
		if r := f.last(); r.TimeRemainSec != 0 || r.Session.TotalTimeSec != 0 || r.Session.TotalLaps != 10 {
			f.Errorf("%g s are left of %+v", r.TimeRemainSec, r.Session)
		}
	}
	for name, check := range map[string]func(followed){
		"invalid-first-lap.jsonl.gz": func(f followed) {
			f.wantSummaries("2 0:40.400", "3 0:40.800", "1 0:41.200")
			f.wantNever("on pole", func(_ float64, c phase.Car) bool { return c.BestLapSec > 0 && c.BestLapSec < 40 })
		},
		"deleted-lap.jsonl.gz":   func(f followed) { f.wantSummaries("2 0:40.400", "3 0:40.800", "1 0:41.200") },
		"stale-session.jsonl.gz": func(f followed) { f.wantSummaries("2 0:40.400", "3 0:40.800", "1 0:41.000") },
		"stale-race-start.jsonl.gz": func(f followed) {
			f.wantOrder(1, "1 2 3 4")
			f.wantNever("a false finisher", func(now float64, c phase.Car) bool {
				return c.Status == phase.Finished && !c.Provisional && (now < 137 || c.Laps != 3)
			})
		},
		"retired-same-lap.jsonl.gz": func(f followed) { f.wantSummaries("1 3 laps", "2 +0.800", "3 Out", "4 Out") },
		"disqualified.jsonl.gz":     func(f followed) { f.wantSummaries("2 3 laps", "3 +0.800", "4 +1.600", "1 Penalty") },
		"winner-leaves.jsonl.gz":    func(f followed) { f.wantSummaries("1 3 laps", "2 +0.800", "3 +1.600", "4 +2.400") },
		"nominal-clock.jsonl.gz":    noCountdown,
		"nominal-clock.bin.gz":      noCountdown,
		"overtime.jsonl.gz": func(f followed) {
			for _, r := range f.snapshots {
				if r.LeaderLap > r.Session.TotalLaps || r.Time > 170 && (r.Session.TotalLaps != 9 || !r.Overtime) {
					f.Fatalf("at %.0f s it is lap %d of %d", r.Time, r.LeaderLap, r.Session.TotalLaps)
				}
			}
		},
		"join-at-line.jsonl.gz": func(f followed) {
			f.wantOrder(0, "1 2 3 4 5 6 7 8")
			f.wantNever("gaining", func(_ float64, c phase.Car) bool { return c.Gained != 0 })
		},
		"burst-of-frames.jsonl.gz": func(f followed) { f.wantAtMost(0, phase.EventCaution) },
		"frozen-feed.jsonl.gz": func(f followed) {
			f.wantAtMost(1, phase.EventIncident)
			for _, r := range f.snapshots {
				if since := r.Time - r.Began; r.Frozen && (since < 300 || since > 360) || !r.Frozen && since > 303 && since < 359 {
					f.Fatalf("at %.0f s Frozen is %t", since, r.Frozen)
				}
			}
		},
		"../../races/brands-hatch.jsonl.gz": func(f followed) {
			if got := eventsOf(f.events, phase.EventIncident, "99"); len(got) > 0 {
				f.Errorf("a finisher whose data stops has %+v", got)
			}
		},
		"../../long-races/f1-shanghai.jsonl.gz": func(f followed) {
			// Each car's data stops just short of the flag.
			f.wantNever("in the wrong place", func(now float64, c phase.Car) bool { return now > 1700 && c.Position == 1 && c.Number != "15" })
			if laps := f.last().Journal().Laps; len(laps) != 1063 || slices.ContainsFunc(laps, func(l phase.Lap) bool { return l.Invalid || l.Seconds == 0 }) {
				f.Errorf("of %d laps, some are missing, invalid or untimed", len(laps))
			}
		},
		"../../endurance/imsa-laguna-seca.jsonl.gz": func(f followed) {
			if f.wantAtMost(1, phase.EventCaution); eventsOf(f.events, phase.EventLead, "")[0].Time < 10 {
				f.Error("cars that begin level change the lead")
			}
		},
		"../../races/indy-pro.jsonl.gz": func(f followed) {
			if laps := len(f.last().Laps); laps != 14*10+5*9 {
				f.Errorf("the journal has %d laps", laps)
			}
			for _, r := range f.snapshots {
				if r.OnLastLap() != (r.LeaderLap == 10) && math.Abs(r.Time-999) > 3 {
					f.Fatalf("at %.0f s, on lap %d, the last lap is %t", r.Time, r.LeaderLap, r.OnLastLap())
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) { check(followShared(t, "cases/results/"+name)) })
	}
}

func TestPoleWaitsForTheTimeOfTheLastLap(t *testing.T) {
	// Car 2 crosses at 155 s, and the simulator gives its time 3 s later.
	s := racetest.NewScript(2, 260)
	s.Session.Type, s.Edit = phase.Qualify, func(f *timing.Frame) {
		f.Flags.Checkered, f.Cars[0].BestLapSec, f.Cars[1].BestLapSec = f.Time > 140, 80.1, 80.2
		if f.Time > 158 {
			f.Cars[1].BestLapSec = 80
		}
	}
	for _, r := range follow(t, s).snapshots {
		if final := r.Stage == phase.Final; final && r.Cars[0].Number != "2" || !final && r.Time > 161 {
			t.Fatalf("at %.0f s the result is %s, with #%s on pole", r.Time, r.Stage, r.Cars[0].Number)
		}
	}
}
