//go:build linux

package iracing_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/sequence"
)

func connected(v irtest.View) bool { return v.Status.Connected && v.Frames > 0 }

func on(car, group string) func(irtest.Report) bool {
	return func(r irtest.Report) bool { return r.Car == car && r.Group == group }
}

func cutTo(car, group string) sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: group})
}

func delayedBy(seconds float64) func(irtest.Report) bool {
	return func(r irtest.Report) bool { return r.Speed == 1 && math.Abs(r.Time-r.PictureTime-seconds) < 1 }
}

func TestWindowsBuildDirectsAStandInUnderWine(t *testing.T) {
	wine := irtest.NewWine(t)
	remote := wine.StartRemote()
	remote.Await("word that iRacing is not running", func(v irtest.View) bool {
		return !v.Status.Connected && strings.Contains(v.Status.Problem, "not running")
	})
	standIn := wine.StartSim("sprint", 100, 1)
	first := remote.Await("a connection", connected)
	if first.Cars != 20 || len(first.Status.Cameras) == 0 || first.Time < 99 {
		t.Fatalf("first view: %+v", first)
	}
	standIn.Await("the live edge with no interface", func(r irtest.Report) bool { return r.Live && r.InterfaceHidden })

	for car, group := range map[string]string{"7": "TV1", "07": "Blimp", "007": "Cockpit"} {
		remote.Do(cutTo(car, group))
		standIn.Await("car "+car, on(car, group))
		remote.Await("frames that name car "+car, func(v irtest.View) bool { return v.OnCamera == car })
	}

	remote.Do(sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: 60, CarNum: "007", CamGroup: "TV2", Speed: 0.5}))
	replay := standIn.Await("a replay in slow motion", func(r irtest.Report) bool { return r.Speed == 0.5 && on("007", "TV2")(r) })
	if math.Abs(replay.PictureTime-60) > 1 {
		t.Errorf("the replay starts at %.2f s, want 60", replay.PictureTime)
	}
	remote.Await("live timing during the replay", func(v irtest.View) bool { return v.Time > replay.Time+0.5 })
	remote.Do(sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{}))
	standIn.Await("the return to live", func(r irtest.Report) bool { return r.Live })

	remote.Do(sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: 8000}))
	delayed := standIn.Await("the delayed picture", delayedBy(8))
	view := remote.Await("live timing under delay", func(v irtest.View) bool { return v.Time > delayed.Time+0.5 })
	if view.Rewinds != 0 || view.Status.Manual != 0 || view.SessionID != first.SessionID {
		t.Errorf("replay and delay disturbed the timing, or passed for a person's: %+v", view)
	}

	standIn.Kill()
	remote.Await("word of the crash", func(v irtest.View) bool { return !v.Status.Connected && v.Status.Problem != "" })
	standIn.Restart(40)
	remote.Await("a new session", func(v irtest.View) bool { return connected(v) && v.SessionID != first.SessionID })
	standIn.Await("the delayed picture after the restart", delayedBy(8))
	remote.Do(cutTo("007", "Chase"))
	standIn.Await("car 007 after the restart", on("007", "Chase"))

	remote.Interrupt()
	if err := remote.Wait(); err != nil || remote.Stderr() != "" {
		t.Errorf("the adapter ended with %v and said %q", err, remote.Stderr())
	}
	if last := standIn.Now(); !last.Live || last.Car != "007" {
		t.Errorf("left on %+v, want car 007 live", last)
	}
	if slices.ContainsFunc(standIn.Commands(), func(r irtest.Report) bool { return r.Command.Kind == irtest.EraseTape }) {
		t.Error("the tape was erased")
	}
}

func TestWindowsBuildJoinsARecordedRaceAndNoticesAPerson(t *testing.T) {
	wine := irtest.NewWine(t)
	standIn := wine.StartSim(record(t, "sprint", 600), 100, 2)
	remote := wine.StartRemote()
	remote.Await("a connection", connected)
	remote.Do(cutTo("007", "TV1"))
	standIn.Await("car 007", on("007", "TV1"))

	// Just after connecting, a change is taken for iRacing's own.
	cars := []string{"7", "07"}
	remote.Await("a person's change to be counted", func(v irtest.View) bool {
		if v.OnCamera != cars[0] {
			standIn.Look(cars[0], "Blimp")
		} else {
			slices.Reverse(cars)
		}
		return v.Status.Manual > 0
	})
}

// record saves a synthetic race up to a session time.
func record(t *testing.T, name string, until float64) string {
	t.Helper()
	race, err := synthetic.New(name, irtest.Seed)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name+".jsonl")
	file, err := recording.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	for src, time := recording.Tee(race, file), 0.0; time < until; {
		u, err := src.Next(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		time = u.Frame.Time
	}
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}
