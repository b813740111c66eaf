package iracing

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

const (
	rowEvery = time.Second / 60
	lapSec   = 50
)

// A world is a stand-in simulator in virtual time, and the link to it.
type world struct {
	mu sync.Mutex
	*irtest.Simulator
	// mem is nil while there is no mapping; frozen stops the rows.
	mem    []byte
	frozen bool
	rows   chan struct{}
	mapped int
	// everyRow does away with naps, for a test that follows the rows one by one.
	everyRow atomic.Bool

	session timing.Session
	told    bool
	frame   timing.Frame
	absent  []string
	// gainSec is how far a car runs ahead of its usual place, which is half a second behind the last.
	gainSec map[string]float64
	// samples hold what else is so of a car, besides its motion.
	samples map[string]timing.Sample
	// replayFile plays what was saved, in place of the frame.
	replayFile bool

	// Commands are obeyed in order, after latency.
	latency time.Duration
	drops   func(irtest.Command) bool
	sent    []irtest.Command
	queue   []queued
}

type queued struct {
	irtest.Command
	due time.Time
}

func newWorld(numbers ...string) *world {
	w := &world{rows: make(chan struct{}, 1), frame: timing.Frame{Time: 300, State: phase.Racing}, latency: 30 * time.Millisecond}
	w.session.Session = phase.Session{Type: phase.Race, Track: "Elm Park", TrackLengthM: 2500}
	for _, number := range numbers {
		w.session.Cars = append(w.session.Cars, timing.Entry{Number: number, Driver: "Driver " + number})
	}
	w.launch()
	return w
}

func field(n int) (numbers []string) {
	for i := range n {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	return numbers
}

// launch starts the simulator, in the old memory if that is still mapped.
func (w *world) launch() {
	if w.mem == nil {
		w.mem = make([]byte, irtest.MemorySize)
	}
	w.Simulator, w.told, w.frozen = irtest.NewSimulator(w.mem), false, false
}

func (w *world) publish() {
	w.frame.Time += rowEvery.Seconds()
	if w.mem == nil || w.frozen {
		return
	}
	for len(w.queue) > 0 && !time.Now().Before(w.queue[0].due) {
		w.Obey(w.queue[0].Command)
		w.queue = w.queue[1:]
	}
	if w.replayFile {
		w.Play(rowEvery.Seconds())
	} else {
		w.Publish(w.nextUpdate())
	}
	select {
	case w.rows <- struct{}{}:
	default:
	}
}

func (w *world) nextUpdate() sim.Update {
	w.frame.Cars = w.frame.Cars[:0]
	for i, car := range w.session.Cars {
		laps, pct := math.Modf(max(0, w.frame.Time-float64(i)/2+w.gainSec[car.Number]) / lapSec)
		s := w.samples[car.Number]
		s.Present, s.Laps, s.Pct = !slices.Contains(w.absent, car.Number), int(laps), pct
		w.frame.Cars = append(w.frame.Cars, s)
	}
	u := sim.Update{Frame: w.frame}
	if !w.told {
		u.Session, w.told = &w.session, true
	}
	return u
}

func (w *world) open() (memory, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.mem == nil {
		return nil, errNotRunning
	}
	w.mapped++
	return lockedMemory{bytes.NewReader(w.mem), &w.mu}, nil
}

func (w *world) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.mapped--
}

func (w *world) wait(timeout time.Duration) {
	select {
	case <-w.rows:
	case <-time.After(timeout):
	}
}

func (w *world) nap(d time.Duration) {
	if !w.everyRow.Load() {
		time.Sleep(d)
	}
}

func (w *world) post(m message) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := queued{irtest.Unpack(m.wParam, m.lParam), time.Now().Add(w.latency)}
	if w.sent = append(w.sent, c.Command); w.drops == nil || !w.drops(c.Command) {
		w.queue = append(w.queue, c)
	}
	return nil
}

type lockedMemory struct {
	*bytes.Reader
	mu *sync.Mutex
}

func (m lockedMemory) ReadAt(p []byte, at int64) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.Reader.ReadAt(p, at)
}

// A rig is a Sim in a world. The test holds the world still, except inside its methods.
type rig struct {
	*world
	t   *testing.T
	sim *Sim
	// latest is the last session that Next gave.
	latest *timing.Session
}

// start runs a test from before the first row.
func start(t *testing.T, w *world, opts *Options, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w.rows = make(chan struct{}, 1)
		// Locked first, or the Sim may look before the first row and not again for lookEvery.
		w.mu.Lock()
		r := &rig{world: w, t: t, sim: follow(w, opts)}
		defer func() {
			_ = r.close() // the test may have left the simulator deaf
			if w.mapped != 0 {
				t.Error("Close left the memory mapped")
			}
			if r.count(irtest.EraseTape) > 0 {
				t.Error("the tape was erased")
			}
		}()
		test(r)
	})
}

// onAir runs a test once the Sim has settled on cars 7, 07, 007 and 12.
func onAir(t *testing.T, test func(r *rig)) {
	t.Helper()
	start(t, newWorld("7", "07", "007", "12"), nil, func(r *rig) {
		r.run(3)
		r.sent = nil
		test(r)
	})
}

func (r *rig) free(f func()) {
	r.mu.Unlock()
	defer r.mu.Lock()
	f()
	synctest.Wait()
}

func (r *rig) run(seconds float64) {
	for range max(1, int(math.Round(seconds*60))) {
		r.publish()
		r.free(func() { time.Sleep(rowEvery) })
	}
}

func (r *rig) close() error {
	done := make(chan error, 1)
	go func() { done <- r.sim.Close() }()
	for len(done) == 0 {
		r.run(0)
	}
	return <-done
}

func (r *rig) try(step sequence.Step) (err error) {
	r.free(func() { err = r.sim.Do(r.t.Context(), step) })
	return err
}

func (r *rig) do(step sequence.Step) {
	r.t.Helper()
	before := time.Now()
	if err := r.try(step); err != nil || time.Since(before) > 0 {
		r.t.Fatalf("%s took %v and returned %v", step.Intent, time.Since(before), err)
	}
}

func cam(car, group string) sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: group})
}

func replay(from float64, car string, speed float64) sequence.Step {
	return sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: from, CarNum: car, CamGroup: "TV2", Speed: speed})
}

func live(delaySec float64) sequence.Step {
	return sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: delaySec * 1000})
}

// poll runs one row and returns its update, if it made one.
func (r *rig) poll() (u sim.Update, ok bool) {
	if !r.everyRow.Swap(true) {
		r.free(func() { time.Sleep(napFor) })
	}
	r.run(0)
	r.free(func() {
		ctx, cancel := context.WithTimeout(r.t.Context(), time.Nanosecond)
		defer cancel()
		var err error
		u, err = r.sim.Next(ctx)
		ok = err == nil
	})
	if u.Session != nil {
		r.latest = u.Session
	}
	return u, ok
}

func (r *rig) next() sim.Update {
	r.t.Helper()
	u, ok := r.poll()
	if !ok {
		r.t.Fatalf("no frame; status %+v", r.sim.Status())
	}
	return u
}

func (r *rig) count(kind irtest.Kind) (n int) {
	for _, c := range r.sent {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

func (r *rig) wantShot(car, group string) {
	r.t.Helper()
	if s := r.State(); s.Car != car || s.Group != group {
		r.t.Errorf("showing %q on %s, want %q on %s", s.Car, s.Group, car, group)
	}
}

func (r *rig) wantLive() {
	r.t.Helper()
	if s := r.State(); !s.Live {
		r.t.Errorf("not live: %+v", s)
	}
}

func (r *rig) wantDelay(seconds float64) {
	r.t.Helper()
	if s := r.State(); s.Speed != 1 || math.Abs(s.Time-s.PictureTime-seconds) > 0.2 {
		r.t.Errorf("playing at %v, %.2f s behind; want %v s behind", s.Speed, s.Time-s.PictureTime, seconds)
	}
}

func (r *rig) wantManual(n int) {
	r.t.Helper()
	if got := r.sim.Status().Manual; got != n {
		r.t.Errorf("Manual is %d, want %d", got, n)
	}
}

// wantStatus takes part of the problem, or "" for none.
func (r *rig) wantStatus(connected bool, problem string) {
	r.t.Helper()
	if s := r.sim.Status(); s.Connected != connected || !strings.Contains(s.Problem, problem) || problem == "" && s.Problem != "" {
		r.t.Errorf("connected %v with problem %q, want %v and %q", s.Connected, s.Problem, connected, problem)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

// dropFirst loses the first n commands of a kind.
func dropFirst(kind irtest.Kind, n int) func(irtest.Command) bool {
	return func(c irtest.Command) bool {
		if c.Kind != kind {
			return false
		}
		n--
		return n >= 0
	}
}

func dropAll(irtest.Command) bool { return true }
