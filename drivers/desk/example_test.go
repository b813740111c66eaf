package desk_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/sequence"
)

func Example() {
	race, err := synthetic.New("sprint", 1)
	if err != nil {
		log.Fatal(err)
	}
	overlay := desk.NewOverlay()
	d, err := director.New(sim.Paced(race, 1), &director.Options{Devices: []sequence.Device{overlay}})
	if err != nil {
		log.Fatal(err)
	}
	pages := desk.New(d, &desk.Options{Overlay: overlay})
	server := httptest.NewServer(pages)
	defer server.Close()
	defer pages.Close()

	// What a Stream Deck button does. A rig would also call d.Run.
	response, err := http.Post(server.URL+"/api/mode?to=suggest", "", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status, d.View().Mode)
	// Output: 200 OK suggest
}
