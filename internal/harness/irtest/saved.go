package irtest

import (
	"slices"
	"sort"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A savedFrame is a frame of a saved replay, and its place on the tape.
type savedFrame struct {
	at     float64
	roster []timing.Entry
	frame  timing.Frame
}

// Save adds a frame to a saved replay, in place of Publish. [Simulator.Play] then plays them.
func (s *Simulator) Save(u sim.Update) {
	s.Saved = true
	s.take(u)
	frame := s.frame
	// A saved replay has no flags.
	frame.Cars, frame.Flags = slices.Clone(frame.Cars), phase.Flags{}
	s.saved = append(s.saved, savedFrame{s.tape.length, s.roster, frame})
	s.tape.head = 0
}

// Play moves a saved replay on by some seconds of the wall clock, and writes a
// row. Timing follows the tape, and the session text holds the final results.
func (s *Simulator) Play(elapsed float64) {
	s.tape.play(elapsed)
	next := sort.Search(len(s.saved), func(i int) bool { return s.saved[i].at > s.tape.head })
	shown := s.saved[max(0, next-1)]
	s.roster, s.frame = shown.roster, shown.frame
	if s.tick == 0 {
		s.writeText(s.text())
	}
	s.writeRow(s.Slots, s.OldLayout, s.values)
}
