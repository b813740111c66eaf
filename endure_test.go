package director_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A fuse makes one part of a broadcast work, fail or stall.
type fuse struct{ state atomic.Int32 }

const working, dropped, stalled = 0, 1, 2

func (f *fuse) trip(ctx context.Context) error {
	for f.state.Load() == stalled && ctx.Err() == nil {
		time.Sleep(200 * time.Millisecond)
	}
	if f.state.Load() != working {
		return errors.New("down")
	}
	return nil
}

type faultyModel struct{ fuse }

func (m *faultyModel) Generate(ctx context.Context, p llm.Prompt) (llm.Reply, error) {
	if err := m.trip(ctx); err != nil {
		return llm.Reply{}, err
	}
	return llm.Reply{Text: racetest.Choose(p.Text)}, nil
}

type faultyStore struct {
	store.Store
	fuse
}

func (s *faultyStore) Put(ctx context.Context, docs ...store.Document) error {
	if err := s.trip(ctx); err != nil {
		return err
	}
	return s.Store.Put(ctx, docs...)
}

// faultyServer stands between a director and its Control as a network would.
type faultyServer struct {
	director.Control
	fuse
}

func (s *faultyServer) CheckIn(ctx context.Context, b planner.Brief) (sequence.Plan, error) {
	plan, err := s.Control.CheckIn(ctx, b)
	return plan, errors.Join(err, s.trip(ctx))
}

func (s *faultyServer) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	d, err := s.Control.Next(ctx, r)
	return d, errors.Join(err, s.trip(ctx))
}

func (s *faultyServer) Report(ctx context.Context, r director.Report) (director.Orders, error) {
	orders, err := s.Control.Report(ctx, r)
	return orders, errors.Join(err, s.trip(ctx))
}

// faultySim loses its frames while it is down, and gives the session again afterwards.
type faultySim struct {
	sim.Source
	fuse
	session *timing.Session
}

func (s *faultySim) Next(ctx context.Context) (sim.Update, error) {
	for lost := false; ; lost = true {
		u, err := s.Source.Next(ctx)
		if u.Session != nil {
			s.session = u.Session
		}
		if lost {
			u.Session = s.session
		}
		if err != nil || s.state.Load() == working {
			return u, err
		}
	}
}

func TestAHundredRacesWithEverythingFailing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		if testing.Short() && seed == 10 {
			break
		}
		// The bubble fails if a goroutine outlives the race.
		synctest.Test(t, func(t *testing.T) { raceWithFaults(t, seed) })
	}
}

func raceWithFaults(t *testing.T, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	race := racetest.Must(racegen.Custom(racegen.Options{Seed: seed, Cars: 10, Minutes: 3, Hz: 2, Oval: seed%3 == 0, Cautions: phase.FullCautions}))(t)
	simulator, model, kept := &faultySim{Source: sim.Paced(race, 1)}, &faultyModel{}, &faultyStore{Store: memory.New()}
	local := director.NewLocal(&director.LocalOptions{Store: kept, NewExecutor: func() director.Executor { return executor.NewModel(model, nil) }})
	server, camera, studio := &faultyServer{Control: local}, newCamera(), newStudio()
	var aired []sequence.Aired
	d := racetest.Must(director.New(simulator, &director.Options{
		Devices: []sequence.Device{camera, studio}, Control: server, Seed: seed, Delay: time.Duration(seed%2) * 6 * time.Second,
		Config: director.Config{Setup: racetest.Setup()}, OnAired: func(a sequence.Aired) { aired = append(aired, a) },
	}))(t)
	var running sync.WaitGroup
	var ended atomic.Bool
	running.Go(func() {
		if err := d.Run(t.Context()); err != nil {
			t.Error(err)
		}
		ended.Store(true)
	})
	var obs fuse
	fuses := []*fuse{&simulator.fuse, &obs, &model.fuse, &kept.fuse, &server.fuse}
	simUpSec, deadSec := 0, 0
	for ; !ended.Load(); time.Sleep(time.Second) {
		v := d.View()
		for _, f := range fuses {
			// All is mended for the finish, so that the whole history must arrive.
			if roll := rng.IntN(60); v.Race.Flags.Checkered || roll > 52 {
				f.state.Store(working)
			} else if roll < 2 {
				f.state.Store(int32(1 + roll))
			}
		}
		for g, f := range map[*gear]*fuse{camera: &simulator.fuse, studio: &obs} {
			g.with(func() { g.status.Connected, g.hung = f.state.Load() != dropped, f.state.Load() == stalled })
		}
		if rng.IntN(40) == 0 {
			_ = d.Replay() // refused while the simulator is down
		}
		if simUpSec++; simulator.state.Load() != working {
			simUpSec = 0
		}
		shot := camera.picture()
		car := v.Race.Car(shot.CameraCar)
		if deadSec++; simUpSec < 12 || ended.Load() || v.Race.State == phase.Cooldown || v.OnAir != nil && car != nil && (car.Status != phase.Gone || shot.Replay()) {
			deadSec = 0
		}
		var replaying time.Duration
		camera.with(func() { replaying = time.Since(camera.replayAt) })
		if deadSec > 4 || shot.Replay() && simUpSec > 16 && replaying > 16*time.Second {
			t.Errorf("seed %d at %.0f: dead for %d s, on %+v", seed, v.Race.Time, deadSec, shot)
		}
	}
	running.Wait()
	wantAllKept(t, seed, d.View(), aired, racetest.Must(local.History(t.Context()))(t))
	if camera.picture().Replay() {
		t.Errorf("seed %d ended in a replay", seed)
	}
}

func wantAllKept(t *testing.T, seed uint64, v director.View, aired, kept []sequence.Aired) {
	for _, a := range aired {
		if err := racetest.Valid(a.Decision, v.Rig, v.Race); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if !slices.ContainsFunc(kept, func(k sequence.Aired) bool { return k.Sequence.ID == a.Sequence.ID && !k.Unconfirmed }) {
			t.Errorf("seed %d: %s never reached the history", seed, a.Sequence.ID)
		}
	}
}

// sourceFunc is a function as a sim.Source.
type sourceFunc func(context.Context) (sim.Update, error)

func (f sourceFunc) Next(ctx context.Context) (sim.Update, error) { return f(ctx) }

// BenchmarkDayLongRace directs practice, qualifying and a 24-hour race of 60 cars
// with driver swaps, on the live loop, and reports on the race's 6th and 24th hours.
func BenchmarkDayLongRace(b *testing.B) {
	for b.Loop() {
		var weekend sources
		for _, o := range []racegen.Options{{Type: phase.Practice}, {Type: phase.Qualify}, {Minutes: 24 * 60, Stops: 24, DriverSwaps: true, NoTruth: true}} {
			o.Cars, o.Classes, o.Hz = 60, 3, 5
			weekend = append(weekend, racetest.Must(racegen.Custom(o))(b))
		}
		hour, frames, since := 0, 0, time.Now()
		src := sourceFunc(func(ctx context.Context) (sim.Update, error) {
			u, err := weekend.Next(ctx)
			if frames++; int(u.Frame.Time/3600) > hour {
				if hour++; hour == 6 || hour == 24 {
					b.ReportMetric(float64(time.Since(since).Microseconds())/float64(frames), fmt.Sprintf("µs/frame@%02dh", hour))
					var heap runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&heap)
					b.ReportMetric(float64(heap.HeapAlloc)/1e6, fmt.Sprintf("MB@%02dh", hour))
					b.ReportMetric(float64(runtime.NumGoroutine()), fmt.Sprintf("goroutines@%02dh", hour))
				}
				frames, since = 0, time.Now()
			}
			return u, err
		})
		if err := racetest.Must(director.New(src, nil))(b).Run(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}

// stopwatch is a camera that says when a command reaches it.
type stopwatch struct {
	*gear
	reached chan time.Time
}

func (s stopwatch) Do(_ context.Context, step sequence.Step) error {
	if step.Intent == sequence.IntentShowLiveCam {
		select {
		case s.reached <- time.Now():
		default:
		}
	}
	return nil
}

// BenchmarkCautionToCommand times a 64-car caution frame from the source to the camera.
func BenchmarkCautionToCommand(b *testing.B) {
	frames, race, camera := make(chan sim.Update), racetest.NewScript(64, 1e9), stopwatch{newCamera(), make(chan time.Time, 1)}
	src := sourceFunc(func(context.Context) (sim.Update, error) {
		if u, open := <-frames; open {
			return u, nil
		}
		return sim.Update{}, io.EOF
	})
	d := racetest.Must(director.New(src, &director.Options{Devices: []sequence.Device{camera}}))(b)
	var running sync.WaitGroup
	running.Go(func() { _ = d.Run(b.Context()) })
	var took []time.Duration
	for b.Loop() {
		for n := 0; n < 50 || d.View().OnAir == nil || d.View().OnAir.Phase == phase.Caution; n++ {
			frames <- racetest.Must(race.Next(b.Context()))(b)
		}
		u := racetest.Must(race.Next(b.Context()))(b)
		u.Frame.Flags.Caution = true
		time.Sleep(5 * time.Millisecond)
		select {
		case <-camera.reached:
		default:
		}
		start := time.Now()
		frames <- u
		took = append(took, (<-camera.reached).Sub(start))
	}
	close(frames)
	running.Wait()
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkTenTimes shows how cost grows with the recording, the library and the history.
func BenchmarkTenTimes(b *testing.B) {
	duel := racetest.Must(sequence.LoadLibrary("sequence/testdata/library"))(b)[0]
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("recording/x%d", times), func(b *testing.B) {
			for b.Loop() {
				race := racetest.Must(racegen.Custom(racegen.Options{Cars: 30, Minutes: 45 * float64(times), Hz: 5}))(b)
				racetest.Must(director.Rehearse(b.Context(), race, nil))(b)
			}
		})
		b.Run(fmt.Sprintf("library/x%d", times), func(b *testing.B) {
			var library []director.PortableSequence
			for i := range 50 * times {
				duel.ID = fmt.Sprint(i)
				library = append(library, duel)
			}
			for b.Loop() {
				racetest.Must(director.Rehearse(b.Context(), demo(b, "sprint", 1), &director.Options{Library: library}))(b)
			}
		})
		b.Run(fmt.Sprintf("history/x%d", times), func(b *testing.B) {
			history := slices.Repeat(racetest.Must(director.Rehearse(b.Context(), demo(b, "multiclass", 1), nil))(b), times)
			for i := range history {
				history[i].Sequence.ID = fmt.Sprintf("%07d", i)
			}
			for b.Loop() {
				control := director.NewLocal(&director.LocalOptions{Store: memory.New()})
				racetest.Must(control.Report(b.Context(), director.Report{Aired: history}))(b)
				sequence.Cuts(racetest.Must(control.History(b.Context()))(b))
			}
		})
	}
}
