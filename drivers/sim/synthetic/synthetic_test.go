package synthetic_test

import (
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/simtest"
	"github.com/director/director/drivers/sim/synthetic"
)

func TestConformance(t *testing.T) {
	for _, name := range synthetic.Names() {
		t.Run(name, func(t *testing.T) {
			simtest.Run(t, func(t *testing.T) sim.Source {
				race, err := synthetic.New(name, 1)
				if err != nil {
					t.Fatal(err)
				}
				return race
			})
		})
	}
}

func TestCustomGivesTheSizeAskedFor(t *testing.T) {
	for _, o := range []synthetic.Options{{Cars: 6, Laps: 3}, {Cars: 9, Minutes: 2}} {
		race, err := synthetic.Custom(o)
		if err != nil {
			t.Fatal(err)
		}
		u, err := race.Next(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if s := u.Session; len(s.Cars) != o.Cars || s.TotalLaps != o.Laps || s.TotalTimeSec != 60*o.Minutes {
			t.Errorf("%+v gives %d cars, %d laps and %g s", o, len(s.Cars), s.TotalLaps, s.TotalTimeSec)
		}
	}
	if race, err := synthetic.Custom(synthetic.Options{Cars: -1}); race != nil || err == nil {
		t.Errorf("a field of -1 gives %v and error %v, want only an error", race, err)
	}
}
