package synthetic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase"
)

func ExampleNew() {
	race, err := synthetic.New("oval", 1)
	if err != nil {
		log.Fatal(err)
	}
	var state phase.State
	for {
		u, err := race.Next(context.Background())
		if err != nil {
			break // io.EOF
		}
		if s := u.Session; s != nil {
			fmt.Printf("%s, %d cars, %d laps\n", s.Track, len(s.Cars), s.TotalLaps)
		}
		if u.Frame.State != state {
			state = u.Frame.State
			fmt.Println(state)
		}
	}
	// Output:
	// Cinder Flats Speedway, 28 cars, 60 laps
	// grid
	// pacing
	// racing
	// checkered
	// cooldown
}
