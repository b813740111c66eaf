package director_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// seatFeed is a sim.Source: two cars that lap at 50 m/s until the time is up.
type seatFeed struct{ now, until float64 }

func (f *seatFeed) Next(ctx context.Context) (sim.Update, error) {
	if err := ctx.Err(); err != nil {
		return sim.Update{}, err
	}
	if f.now > f.until {
		return sim.Update{}, io.EOF
	}
	const lapM = 4000
	update := sim.Update{Frame: timing.Frame{Time: f.now}}
	if f.now == 0 {
		update.Session = &timing.Session{Cars: []timing.Entry{{Number: "07"}, {Number: "12"}}}
	}
	for _, startM := range []float64{900, 200} {
		laps := (startM + 50*f.now) / lapM
		update.Frame.Cars = append(update.Frame.Cars, timing.Sample{Present: true, Laps: int(laps), Pct: laps - float64(int(laps))})
	}
	f.now += 0.25
	return update, nil
}

const intentTally = "tally.light"

// tallyLight is the payload of intentTally.
type tallyLight struct {
	Car    string `json:"car"`
	Colour string `json:"colour" jsonschema:"enum=red,enum=green"`
}

// tallyLamps is a sequence.Device that lights a lamp over a driver's seat.
type tallyLamps struct{ light func(tallyLight) }

func (tallyLamps) Intents() []sequence.Intent {
	return []sequence.Intent{sequence.NewIntent[tallyLight](intentTally, "Lights the lamp over a driver's seat.")}
}

func (tallyLamps) Status() sequence.Status { return sequence.Status{Name: "tally", Connected: true} }

func (t tallyLamps) Do(_ context.Context, step sequence.Step) error {
	light, err := sequence.Decode[tallyLight](step)
	if err != nil {
		return err
	}
	t.light(light)
	return nil
}

// seatBySeat is an Executor that shows each car in turn, and lights its lamp.
type seatBySeat struct{}

func (seatBySeat) Next(_ context.Context, r executor.Request) (sequence.Decision, error) {
	if len(r.Race.Cars) == 0 {
		return sequence.Decision{}, executor.ErrNothingToShow
	}
	car := r.Race.Cars[len(r.History)%len(r.Race.Cars)].Number
	return sequence.Decision{Sequence: sequence.PortableSequence{Name: "Seat by Seat", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: sequence.CameraTrackside}),
		sequence.NewStep(intentTally, tallyLight{Car: car, Colour: "red"}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 10_000}),
	}}}, nil
}

// Your own telemetry, Executor, Device and intent, first in a rehearsal and then on air.
func Example_device() {
	options := func(light func(tallyLight)) *director.Options {
		return &director.Options{
			Devices: []sequence.Device{tallyLamps{light}},
			Control: director.NewLocal(&director.LocalOptions{NewExecutor: func() director.Executor { return seatBySeat{} }}),
		}
	}

	rehearsal := options(func(l tallyLight) { fmt.Println("rehearsal:", l.Car, l.Colour) })
	if _, err := director.Rehearse(context.Background(), &seatFeed{until: 25}, rehearsal); err != nil {
		log.Fatal(err)
	}

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	live := options(func(l tallyLight) {
		fmt.Println("on air:", l.Colour)
		stop()
	})
	// Run expects frames as they happen, so a made-up source must be paced.
	d, err := director.New(sim.Paced(&seatFeed{until: 120}, 1), live)
	if err != nil {
		log.Fatal(err)
	}
	if err := d.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// rehearsal: 07 red
	// rehearsal: 12 red
	// rehearsal: 07 red
	// on air: red
}
