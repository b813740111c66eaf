package recording_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/phase/timing"
)

func ExampleNewReader() {
	r := recording.NewReader(strings.NewReader(`
{"format":1,"session":{"track":"Elm Park","trackLengthM":3890,"cars":[{"number":"07"},{"number":"7"}]}}
{"t":10,"laps":[0,0],"pct":[0.12,0.11]}
{"t":11,"laps":[0,0],"pct":[0.13,12]}
`), "elm.jsonl", nil)
	for {
		u, err := r.Next(context.Background())
		if err != nil { // io.EOF after the last frame of a sound recording
			fmt.Println(err)
			return
		}
		fmt.Println(u.Frame.Time, u.Frame.Cars[0].Pct)
	}
	// Output:
	// 10 0.12
	// elm.jsonl:4: car "7": pct is 12; want -0.5 to 2
}

func ExampleNewWriter() {
	w := recording.NewWriter(os.Stdout)
	err := w.Write(sim.Update{
		Session: &timing.Session{Cars: []timing.Entry{{Number: "07"}, {Number: "7"}}},
		Frame:   timing.Frame{Time: 10, Cars: []timing.Sample{{Present: true, Laps: 2, Pct: 0.12}, {}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"format":1,"session":{"cars":[{"number":"07"},{"number":"7"}]}}
	// {"t":10,"laps":[2,null],"pct":[0.12,null],"pit":[0,0]}
}
