package director_test

import (
	"context"
	"fmt"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func ExampleRehearse() {
	race, err := synthetic.New("sprint", 1)
	if err != nil {
		log.Fatal(err)
	}
	history, err := director.Rehearse(context.Background(), race, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, aired := range history {
		if aired.Story.Kind == sequence.StoryStart {
			fmt.Println(aired.Sequence.Name)
			break
		}
	}
	// Output: Race Start
}

// A tool with its own telemetry and its own cameras needs only advice.
func ExampleAdvisor() {
	var advisor director.Advisor
	session := &timing.Session{Cars: []timing.Entry{{Number: "1"}, {Number: "07"}, {Number: "7"}}}
	session.TrackLengthM = 4000
	var watching string
	for t := 0.0; t < 60; t += 0.25 {
		frame := timing.Frame{Time: t}
		// Car 7 starts 100 m behind car 07, and is 3 m/s faster.
		for _, metres := range []float64{900 + 50*t, 200 + 50*t, 100 + 53*t} {
			frame.Cars = append(frame.Cars, timing.Sample{Present: true, Laps: 10, Pct: metres / 4000})
		}
		advice, err := advisor.Advise(sim.Update{Session: session, Frame: frame})
		if err != nil {
			log.Fatal(err)
		}
		session = nil // needed again only when it changes
		for _, e := range advice.Events {
			fmt.Println(e.Kind, e.Car, e.Other)
		}
		if story := fmt.Sprint(advice.Shot.Story.Kind, advice.Shot.Story.Cars); advice.Cut && story != watching && t < 40 {
			watching = story
			fmt.Println("show", story)
		}
	}
	// Output:
	// show leader[1]
	// show battle[7 07]
	// pass 7 07
}
