package director_test

import (
	"cmp"
	"context"
	"fmt"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase"
)

// A league's bot directs nothing. It posts each result of the evening as soon as that is final.
func ExampleJournals() {
	race, err := synthetic.New("sprint", 1) // or iracing.New, or recording.Open
	if err != nil {
		log.Fatal(err)
	}
	handles := map[string]string{"412907": "@sanna"} // by the simulator's account id
	for journal, err := range director.Journals(context.Background(), race, director.Config{}) {
		if err != nil {
			log.Fatal(err)
		}
		if journal.Result == nil || journal.Result.Stage != phase.Final {
			continue
		}
		led := map[string]int{}
		for _, lap := range journal.Laps {
			if lap.Position == 1 {
				led[lap.Car]++
			}
		}
		for _, car := range journal.Result.Cars[:3] {
			fmt.Printf("%d. %s, %s, led %d\n", car.Position, cmp.Or(handles[car.Account], car.Driver), car.Summary, led[car.Number])
		}
	}
	// Output:
	// 1. Sanna Jessamy, 9 laps, led 8
	// 2. Wren Nakashiro, +3.922, led 1
	// 3. Mateo Dunmarrow, +4.602, led 0
}
