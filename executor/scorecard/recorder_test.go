package scorecard

import (
	"fmt"
	"io"
	"runtime"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func TestAPassIsSeenOnlyWhole(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 1)}}
	slow := replayOn(20, "2", 8.5)
	slow.Speed = 0.5
	for name, c := range map[string]struct {
		history     []sequence.Aired
		live, shown float64
	}{
		"on the passer":         {[]sequence.Aired{aired("a", 30, on(0, "1"))}, 100, 100},
		"on a car 20 m behind":  {[]sequence.Aired{aired("a", 30, on(0, "3"))}, 100, 100},
		"far away":              {[]sequence.Aired{aired("a", 30, on(0, "4"))}, 0, 0},
		"arriving late":         {[]sequence.Aired{aired("a", 30, on(0, "4"), on(9.5, "1"))}, 0, 0},
		"leaving early":         {[]sequence.Aired{aired("a", 10.5, on(0, "1")), aired("b", 30, on(10.5, "4"))}, 0, 0},
		"across two sequences":  {[]sequence.Aired{aired("a", 10, on(0, "1")), aired("b", 30, on(10.4, "2"))}, 100, 100},
		"replayed":              {[]sequence.Aired{aired("a", 20, on(0, "4")), aired("b", 28, replayOn(20, "2", 6))}, 0, 100},
		"replayed slowly":       {[]sequence.Aired{aired("a", 20, on(0, "4")), aired("b", 26, slow)}, 0, 100},
		"a replay cut short":    {[]sequence.Aired{aired("a", 20, on(0, "4")), aired("b", 24, slow)}, 0, 0},
		"a replay on air then":  {[]sequence.Aired{aired("a", 8, on(0, "4")), aired("b", 30, replayOn(8, "1", 0), on(13, "4"))}, 0, 0},
		"replayed minutes on":   {[]sequence.Aired{aired("a", 280, on(0, "4")), aired("b", 2000, replayOn(280, "1", 6), on(288, "4"))}, 0, 100},
		"a cut that lands late": {[]sequence.Aired{aired("a", 8, on(0, "4"), on(8.5, "1")), aired("b", 30, on(15, "4"))}, 100, 100},
	} {
		t.Run(name, func(t *testing.T) {
			got := race.coverage(c.history...)
			if got.Passes != 1 {
				t.Fatalf("counted %d passes, want 1", got.Passes)
			}
			wantPercent(t, "live", got.PassesLive, c.live)
			wantPercent(t, "shown", got.PassesShown, c.shown)
		})
	}
}

func TestPassesWeighByPlaceAndIncidentsDoNot(t *testing.T) {
	got := script{events: []phase.Event{pass(10, "1", "2", 1), pass(15, "4", "5", 4), incident(20, "4"), incident(30, "5"), incident(40, "4")}}.
		coverage(aired("a", 60, on(0, "1"), on(22.5, "4"), on(33.5, "5"), on(38, "1")))
	wantPercent(t, "passes", got.PassesLive, 66.7)
	wantPercent(t, "incidents", got.IncidentsShown, 33.3)
}

func TestAPassIsNotMissedWhileItsSequenceIsOnAir(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 1)}}
	r := race.record(new(Recorder), aired("a", 5, on(0, "4")))
	for time := 5.0; time < 20; time += 0.25 {
		r.Race(race.at(time))
	}
	if got := r.Scorecard().Race; got.Passes != 0 {
		t.Errorf("counted %d passes before the shot was known", got.Passes)
	}
	r.Aired(aired("b", 20, on(5, "1")))
	wantPercent(t, "live", r.Scorecard().Race.PassesLive, 100)
}

func TestSharesOfTime(t *testing.T) {
	race := script{change: func(r *phase.RaceContext) { r.Flags.Caution = r.Time > 80 }}
	got := race.coverage(aired("a", 100, on(0, "2"), on(30, "3"), on(50, "4"), replayOn(60, "1", 10), on(80, "4")))
	wantPercent(t, "battle", got.BattleShare, 50)
	wantPercent(t, "replay", got.ReplayShare, 20)
	wantPercent(t, "dead air", got.DeadAir, 0)
	if diff := cmp.Diff([]ClassShare{{"GT3", 3, 70}, {"GT4", 2, 30}}, got.Classes); diff != "" {
		t.Error(diff)
	}
	if first, last := got.Cars[0], got.Cars[4]; first != (CarShare{"2", "Tom Vale", "GT3", 30, 30}) || last.Number != "5" || last.Seconds != 0 {
		t.Errorf("cars = %v", got.Cars)
	}
}

func TestDeadAir(t *testing.T) {
	from40 := func(status phase.Status, cars int) script {
		return script{change: func(r *phase.RaceContext) {
			for i := 0; i < cars && r.Time > 40; i++ {
				r.Cars[i].Status, r.Cars[i].StatusSec, r.Cars[i].Speed = status, r.Time-40, 0
			}
		}}
	}
	whole := aired("a", 100, on(0, "1"))
	wantPercent(t, "gone", from40(phase.Gone, 1).coverage(whole).DeadAir, 58.2)
	wantPercent(t, "parked", from40(phase.Parked, 1).coverage(whole).DeadAir, 40)
	wantPercent(t, "in the pits", from40(phase.PitStop, 1).coverage(whole).DeadAir, 15)
	wantPercent(t, "the whole field stopped", from40(phase.Parked, 5).coverage(whole).DeadAir, 0)
	wantPercent(t, "no car", script{}.coverage(aired("a", 100, on(0, "1"), on(10, ""), on(15, "1"), on(50, ""), on(54, ""), on(66, "1"))).DeadAir, 10)
	wantPercent(t, "an unknown car", script{}.coverage(aired("a", 100, on(0, "1"), on(75, "99"))).DeadAir, 25)

	byHand := aired("a", 30, on(0, "1"))
	byHand.Ending = sequence.Overridden
	wantPercent(t, "a person directing", from40(phase.Gone, 1).coverage(byHand, aired("b", 100, on(90, "2"))).DeadAir, 0)
}

func TestSessionsAddUpAndStayApart(t *testing.T) {
	for name, second := range map[string]phase.Session{"time starts again": {}, "another id": {ID: "2"}} {
		t.Run(name, func(t *testing.T) {
			// The same pass, at the same time, is missed in one session and seen in the next.
			events := []phase.Event{pass(10, "1", "2", 1)}
			r := script{events: events}.record(new(Recorder), aired("a", 30, on(0, "4")))
			got := script{session: second, events: events}.record(r, aired("b", 30, on(0, "1"))).Scorecard()
			if got.Race.Passes != 2 || got.AirtimeSec != 60 || len(r.History()) != 2 {
				t.Errorf("got %d passes in %.0f s", got.Race.Passes, got.AirtimeSec)
			}
			wantPercent(t, "live", got.Race.PassesLive, 50)
			wantPercent(t, "battle", got.Race.BattleShare, 50)
		})
	}
}

func TestWithoutTheRaceARecorderIsOf(t *testing.T) {
	history := []sequence.Aired{aired("a", 9, on(0, "1"), on(3, "2")), {Unconfirmed: true}, aired("b", 12, on(9, "1"))}
	var r Recorder
	for _, a := range history {
		r.Aired(a)
		r.Scorecard()
	}
	if diff := cmp.Diff(Of(history), r.Scorecard()); diff != "" {
		t.Error(diff)
	}
}

func TestConcurrentUse(t *testing.T) {
	var r Recorder
	var readers sync.WaitGroup
	readers.Go(func() {
		for range 20 {
			r.Scorecard()
			r.History()
			if err := r.WriteReport(io.Discard); err != nil {
				t.Error(err)
			}
		}
	})
	endure(&r, 0, 3000, 1, 5)
	readers.Wait()
	if got := r.Scorecard().Sequences; got != 300 {
		t.Errorf("counted %d sequences, want 300", got)
	}
}

// endure records a race with a sequence every 10 s and a pass every 20 s.
func endure(r *Recorder, from, to, step float64, cars int) {
	race := field(cars)
	for tick := int(from/step) + 1; float64(tick)*step <= to; tick++ {
		race.Time, race.LeaderLap = float64(tick)*step, 1+int(float64(tick)*step/90)
		if tick%int(20/step) == 0 {
			race.Events = append(race.Events[max(0, len(race.Events)-15):], pass(race.Time-2, "1", "2", 1))
			race.Events[len(race.Events)-1].ID = tick
		}
		r.Race(race)
		if tick%int(10/step) == 0 {
			a := aired("Battle", race.Time, on(race.Time-10, "1"), on(race.Time-4, "2"))
			a.Sequence.Steps = []sequence.Step{sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 10_000})}
			r.Aired(a)
		}
	}
}

func field(cars int) phase.RaceContext {
	var race phase.RaceContext
	for i := range cars {
		race.Cars = append(race.Cars, phase.Car{Number: fmt.Sprint(i + 1), Position: i + 1, Pct: 1 - float64(i+1)/200, Speed: 50, ClassGapSec: 0.5})
	}
	return race
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func TestMemoryStopsGrowing(t *testing.T) {
	const day = 86_400
	var r Recorder
	endure(&r, 0, 2.5*day, 5, 2)
	full := heapMB()
	endure(&r, 2.5*day, 3.5*day, 5, 2)
	if grown := heapMB() - full; grown > 2 {
		t.Errorf("the heap grew by %.1f MB after the history was full", grown)
	}
	if got := r.Scorecard(); got.Sequences != 3.5*day/10 || got.Race.Passes < 3.5*day/20-1 || len(r.History()) > maxHistory {
		t.Errorf("counted %d sequences and %d passes, and kept %d", got.Sequences, got.Race.Passes, len(r.History()))
	}
}

func BenchmarkRace(b *testing.B) {
	var r Recorder
	race := field(64)
	b.ReportAllocs()
	for b.Loop() {
		race.Time += 0.2
		r.Race(race)
	}
}

func BenchmarkScorecardAfterADay(b *testing.B) {
	var r Recorder
	before := heapMB()
	endure(&r, 0, 86_400, 0.25, 64)
	held := heapMB() - before
	for b.Loop() {
		r.Scorecard()
	}
	b.ReportMetric(held, "MB-held")
}
