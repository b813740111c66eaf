package rig_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// karts is an adapter. A real one would read the game's timing in Next, and send it a command in Do.
type karts struct {
	session  timing.Session
	began    time.Time
	told     bool
	onCamera atomic.Pointer[string]
}

func openKarts(l rig.Launch) (sim.Source, error) {
	k := &karts{began: time.Now(), session: timing.Session{
		Session:      phase.Session{Type: phase.Race, Track: l.Settings["karts-track"], TrackLengthM: 900},
		Cars:         []timing.Entry{{Number: "7"}, {Number: "12"}, {Number: "33"}},
		CameraGroups: []timing.CameraGroup{{Number: 1, Name: "Trackside"}, {Number: 2, Name: "Helicopter"}},
	}}
	k.onCamera.Store(new("7"))
	return k, nil
}

func (k *karts) Next(ctx context.Context) (u sim.Update, err error) {
	if err := sequence.WallClock().WaitUntil(ctx, 100*time.Millisecond); err != nil {
		return u, err
	}
	if !k.told {
		u.Session, k.told = &k.session, true
	}
	u.Frame = timing.Frame{Time: time.Since(k.began).Seconds(), State: phase.Racing, OnCamera: *k.onCamera.Load()}
	for i := range k.session.Cars {
		laps, pct := math.Modf(1 + (u.Frame.Time-float64(i))/45)
		u.Frame.Cars = append(u.Frame.Cars, timing.Sample{Present: true, Laps: int(laps), Pct: pct})
	}
	return u, nil
}

func (*karts) Intents() []sequence.Intent { return sequence.BuiltinIntents(sequence.IntentShowLiveCam) }

func (k *karts) Status() sequence.Status {
	return sequence.Status{Name: "karts", Connected: true, Cameras: k.session.CameraGroups}
}

func (k *karts) Do(_ context.Context, step sequence.Step) error {
	car, camera := step.Payload.Text("carNum"), step.Payload.Text("camGroup")
	switch {
	case step.Intent != sequence.IntentShowLiveCam:
		return fmt.Errorf("the game cannot %s", step.Intent)
	case camera != "" && !slices.ContainsFunc(k.session.CameraGroups, func(g timing.CameraGroup) bool { return g.Name == camera }):
		return fmt.Errorf("the game has no camera %q", camera)
	case slices.ContainsFunc(k.session.Cars, func(e timing.Entry) bool { return e.Number == car }):
		k.onCamera.Store(&car)
	case car != "":
		return fmt.Errorf("the game has no kart %q", car)
	}
	return nil
}

// A new simulator gets the whole rig. Its setting is a field of the set-up page, a key
// of the config file and, after settings.AddFlags, a flag.
func Example() {
	settings := rig.NewSettings(rig.Simulator{
		Name: "karts", Title: "Club Karts", Open: openKarts,
		Settings: []rig.Setting{{Key: "karts-track", Label: "Track", Help: "`name` of the track"}},
	})
	// settings.LoadSaved() would take whatever the operator has saved on the set-up page.
	if err := settings.Set("karts-track", "Elm Park"); err != nil {
		log.Fatal(err)
	}
	r, err := rig.New(settings, &rig.Options{OnNews: func(line string) { log.Print(line) }})
	if err != nil {
		log.Fatal(err)
	}
	// r.Run(ctx) would go on air, and serve the desk, the overlay and the set-up page.
	report, err := r.Check(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		if finding.Verdict != rig.Unused {
			fmt.Println(finding.Name+":", finding.Detail)
		}
	}
	fmt.Println(report.Summary)
	// Output:
	// timing: race at Elm Park, 3 cars
	// karts: connected, 2 cameras
	// Ready.
}
