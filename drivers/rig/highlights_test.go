package rig

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim/synthetic"
)

func TestThePageAsksForAReelOfEveryCar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newTrack(t)
		tape, err := synthetic.Custom(synthetic.Options{Seed: 3, Cars: 3, Minutes: 3})
		must(t, err)
		k.tape = tape
		k.saved.Store(true)
		n := startNight(t, k, onTrack+"highlights = '30s'\n")
		time.Sleep(10 * time.Second)
		n.do("save", `{"rig": {"car": "all"}}`)
		n.do("film", "")
		time.Sleep(2 * time.Minute)
		if wantText(t, n.said.String(), "Playing 3 of 3: Race 1, #", " wins"); strings.Count(n.said.String(), "The edit lasts 30s") != 3 {
			t.Errorf("want three reels:\n%s", n.said)
		}
	})
}
