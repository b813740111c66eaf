// Package simtest checks that a [sim.Source], and its camera if it has one, keep
// their contracts. An adapter's whole test can be:
//
//	func TestAdapter(t *testing.T) {
//		simtest.Run(t, func(t *testing.T) sim.Source { return mysim.New(startStandIn(t)) })
//	}
package simtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

const (
	// patience bounds each wait for the simulator.
	patience = 30 * time.Second
	// promptly bounds a call that must not wait for it. A director gives a step as long.
	promptly = 2 * time.Second
)

// Run checks the sources that open returns. It calls open once for each subtest,
// and open arranges any clean-up. Each source needs a simulator, or a stand-in
// for one, that runs by itself, in which a car moves within 30 s and nobody
// touches the camera. What a source does not offer is skipped: a camera,
// replays or a delay. A cut is seen to work only if the source is a [sim.Viewer]
// or sets Frame.OnCamera.
func Run(t *testing.T, open func(t *testing.T) sim.Source) {
	for _, c := range checks() {
		t.Run(c.name, func(t *testing.T) {
			err := c.run(newSubject(t.Context(), open(t)))
			if lacks, ok := errors.AsType[notOffered](err); ok {
				t.Skip(lacks)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

type check struct {
	name string
	run  func(*subject) error
}

func checks() []check {
	return []check{
		{"Frames", frames},
		{"Cancelled", cancelled},
		{"Status", filmed(status)},
		{"Cuts", filmed(cuts)},
		{"UnknownCar", filmed(unknownCar)},
		{"Replay", filmed(replay)},
		{"Delay", filmed(delay)},
	}
}

// notOffered names an optional ability that a check needs.
type notOffered string

func (n notOffered) Error() string { return "the source has no " + string(n) }

// A subject is the source under test. The abilities that it lacks are nil.
type subject struct {
	ctx    context.Context
	src    sim.Source
	device sequence.Device
	viewer sim.Viewer
	feed
	ended bool
}

func newSubject(ctx context.Context, src sim.Source) *subject {
	s := &subject{ctx: ctx, src: src, feed: newFeed()}
	s.device, _ = sim.As[sequence.Device](src)
	s.viewer, _ = sim.As[sim.Viewer](src)
	return s
}

// call gives up on an adapter's method that hangs, and survives one that panics.
func call[T any](method string, limit time.Duration, f func() (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		var a answer
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("%s panicked: %v", method, cause)
			}
			answered <- a
		}()
		a.value, a.err = f()
	}()
	select {
	case a := <-answered:
		return a.value, a.err
	case <-time.After(limit):
		return *new(T), fmt.Errorf("%s did not return within %s", method, limit)
	}
}

// next reads and checks one update. It returns io.EOF after the last.
func (s *subject) next(ctx context.Context, limit time.Duration) error {
	u, err := call("Next", limit, func() (sim.Update, error) { return s.src.Next(ctx) })
	if err != nil {
		s.ended = errors.Is(err, io.EOF)
		return err
	}
	return s.take(u)
}

// until reads updates, as a director would meanwhile, until done reports true.
func (s *subject) until(what string, done func() bool) error {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	for {
		met, err := call("Status or Picture", promptly, func() (bool, error) { return done(), nil })
		switch {
		case met || err != nil:
			return err
		case ctx.Err() != nil:
			return fmt.Errorf("waited %s in vain for %s", patience, what)
		case s.ended:
			return fmt.Errorf("the frames ended while waiting for %s", what)
		}
		if err := s.next(ctx, patience+promptly); err != nil && !s.ended && !errors.Is(err, ctx.Err()) {
			return err
		}
	}
}
