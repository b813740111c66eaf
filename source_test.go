package director_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A filmed is a race with a camera of its own.
type filmed struct {
	sim.Source
	delays bool
	cuts   int
}

func (f *filmed) CanDelay() bool { return f.delays }

func (f *filmed) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam)
}

func (f *filmed) Do(context.Context, sequence.Step) error {
	f.cuts++
	return nil
}

func (f *filmed) Status() sequence.Status {
	return sequence.Status{Name: "filmed", Connected: true, Cameras: []timing.CameraGroup{{Number: 1, Name: "TV1"}}}
}

func newFilmed(t *testing.T) (simulator *filmed, wrapped sim.Source) {
	simulator = &filmed{Source: racetest.Must(synthetic.Custom(synthetic.Options{Cars: 4, Laps: 1}))(t)}
	return simulator, recording.Tee(simulator, recording.NewWriter(io.Discard))
}

func TestARecordedSourceKeepsItsCamera(t *testing.T) {
	simulator, wrapped := newFilmed(t)
	if _, err := director.Rehearse(t.Context(), wrapped, nil); err != nil || simulator.cuts == 0 {
		t.Errorf("the camera made %d cuts, and the error is %v", simulator.cuts, err)
	}
}

func TestAWrappedSourceStillSaysWhetherItCanDelay(t *testing.T) {
	simulator, wrapped := newFilmed(t)
	wrapped, opts := sim.Paced(wrapped, 1), &director.Options{Delay: 8 * time.Second}
	if _, err := director.New(wrapped, opts); err == nil || !strings.Contains(err.Error(), "cannot hold its picture back") {
		t.Errorf("a simulator that cannot delay gives %v", err)
	}
	simulator.delays = true
	if _, err := director.New(wrapped, opts); err != nil {
		t.Errorf("a simulator that can delay gives %v", err)
	}
}

func TestASourceThatIsAlsoListedIsOneDevice(t *testing.T) {
	simulator, wrapped := newFilmed(t)
	for _, src := range []sim.Source{simulator, wrapped} {
		listed := []sequence.Device{simulator}
		d := racetest.Must(director.New(src, &director.Options{Devices: listed}))(t)
		if cameras := d.View().Rig.Capabilities.CameraGroups; len(cameras) != 1 || listed[0] == nil {
			t.Errorf("the rig has the cameras %v, and the caller's list is now %v", cameras, listed)
		}
	}
}
