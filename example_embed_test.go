package director_test

import (
	"context"
	"fmt"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/sequence"
)

// The README's embedding. It directs a demo race in real time, so tests only compile it.
func Example() {
	race, err := synthetic.New("sprint", 1) // or iracing.New, acc.New, recording.Open
	if err != nil {
		log.Fatal(err)
	}
	d, err := director.New(sim.Paced(race, 1), &director.Options{
		OnAired: func(a sequence.Aired) { fmt.Println(a.Sequence.Name, a.Reason) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := d.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
