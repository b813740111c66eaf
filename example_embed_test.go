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
	race, err := synthetic.New("sprint", 1) // or recording.Open; iracing.New and acc.New need no Paced
	if err != nil {
		log.Fatal(err)
	}
	d, err := director.New(sim.Paced(race, 1), &director.Options{
		OnCut: func(c sequence.Cut) { fmt.Println(c.Template, c.Car, c.Camera) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := d.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
