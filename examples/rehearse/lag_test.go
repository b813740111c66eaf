package main

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/sequence"
)

func TestLag(t *testing.T) {
	live := func(t float64, car string) sequence.Shot { return sequence.Shot{Time: t, Car: car} }
	replay := func(t float64, car string, of float64) sequence.Shot {
		return sequence.Shot{Time: t, Car: car, ReplayOf: of, Speed: 1}
	}
	blank := func(t float64) sequence.Shot { return live(t, "") }
	type shots = []sequence.Shot
	slow := lag{camera: 500 * time.Millisecond, seek: 2 * time.Second}
	twoAngles := shots{live(0, "1"), replay(20, "2", 5), replay(26, "3", 11), live(30, "1"), live(40, "2")}
	for name, c := range map[string]struct {
		lag         lag
		asked, want shots
	}{
		"none":    {lag{}, twoAngles, twoAngles},
		"cameras": {lag{camera: time.Second}, twoAngles, shots{live(1, "1"), replay(21, "2", 5), replay(27, "3", 11), live(31, "1"), live(41, "2")}},
		"seeks": {slow, twoAngles, shots{
			live(0.5, "1"), blank(20.5), replay(22.5, "2", 5), replay(26.5, "3", 9), blank(30.5), live(32.5, "1"), live(40.5, "2"),
		}},
		"a cut during a seek": {slow, shots{live(0, "1"), replay(20, "2", 5), replay(21, "3", 6)}, shots{live(0.5, "1"), blank(20.5), replay(22.5, "3", 5)}},
		"a replay abandoned":  {slow, shots{live(0, "1"), replay(20, "2", 5), live(21, "1")}, shots{live(0.5, "1"), blank(20.5), live(23.5, "1")}},
		"a new session":       {slow, shots{replay(500, "2", 450), live(0, "1")}, shots{blank(500.5), replay(502.5, "2", 450), live(0.5, "1")}},
	} {
		s := screen{lag: c.lag}
		var history []sequence.Aired
		for _, shot := range c.asked {
			history = append(history, s.land(sequence.Aired{Shots: shots{shot}}))
		}
		var got shots
		for _, cut := range sequence.Cuts(history) {
			got = append(got, cut.Shot)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
