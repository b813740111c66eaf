package obs_test

import (
	"context"
	"fmt"
	"os"

	"github.com/director/director/drivers/obs"
	"github.com/director/director/sequence"
)

func Example() {
	studio, err := obs.New("localhost:4455", &obs.Options{Password: os.Getenv("OBS_PASSWORD")})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer studio.Close()

	// A Director does this through its Runner, once Status says that OBS is connected.
	battle := sequence.Compose{Layout: sequence.SplitScreen, First: "Onboard 7", Second: "Onboard 12"}
	if err := studio.Do(context.Background(), sequence.NewStep(sequence.IntentCompose, battle)); err != nil {
		fmt.Println(err)
	}
}
