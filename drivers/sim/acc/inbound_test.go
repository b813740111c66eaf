package acc

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

func sampleDatagrams() [][]byte {
	g := newGame()
	live := g.sessionUpdate()
	g.replayLeft = 5
	return [][]byte{
		encode(uint8(1), int32(1), true, true, "ok"), live, g.sessionUpdate(), g.carUpdate(*g.cars[0]),
		g.entryList(), g.trackData(), g.cars[0].entry(), accidentOf(1001),
	}
}

func TestOutboundBytes(t *testing.T) {
	equal(t, "register", fmt.Sprintf("% X", registerPacket("tv", Options{ConnectionPassword: "asd"}, 250)),
		"01 04 02 00 74 76 03 00 61 73 64 FA 00 00 00 00 00")
	var sent []byte
	l := link{registration: registration{id: 7}, send: func(d []byte) { sent = d }}
	l.command(kindFocus, focusBody(view{car: 5}))
	equal(t, "focus", fmt.Sprintf("% X", sent), "32 07 00 00 00 01 05 00 00")
}

func TestShortDatagramsAreDroppedAndTrailingBytesIgnored(t *testing.T) {
	for _, d := range sampleDatagrams() {
		if whole := parse(d); whole == nil || !reflect.DeepEqual(whole, parse(append(d, 1, 2, 3))) {
			t.Errorf("kind %d: %+v", d[0], whole)
		}
		for n := range len(d) {
			if m := parse(d[:n]); m != nil {
				t.Errorf("kind %d cut to %d bytes: %+v", d[0], n, m)
			}
		}
	}
}

func TestAbsurdNumbersAndOtherEventsAreDropped(t *testing.T) {
	g := newGame()
	g.time, g.cars[0].dist = math.Inf(1), math.NaN()
	for _, d := range [][]byte{g.sessionUpdate(), g.carUpdate(*g.cars[0]), encode(uint8(7), uint8(5), "Lap", int32(5), int32(1001))} {
		if m := parse(d); m != nil {
			t.Errorf("got %+v", m)
		}
	}
}

// Whatever arrives in mid-race, every update suits a Tracker and the true race is found again.
func FuzzDatagrams(f *testing.F) {
	for _, first := range sampleDatagrams() {
		for _, second := range sampleDatagrams() {
			f.Add(first, second)
		}
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		w := onAir(t)
		var tracker timing.Tracker
		w.onFrame = func(u sim.Update) {
			must(t, tracker.SetSession(*u.Session))
			_, err := tracker.Update(u.Frame)
			must(t, err)
		}
		w.send(first)
		w.send(second)
		w.run(0.3)
		w.client.status(w.now)
		_ = w.client.do(w.now, replayOf(101, "7", "set1"))
		w.registered, w.frames = false, 0
		if w.run(15); w.frames == 0 || len(w.session.Cars) != 4 {
			t.Errorf("%d frames of %+v", w.frames, w.session)
		}
	})
}
