package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/sequence"
)

// A savedTape is a simulator that can have a saved replay open.
type savedTape interface {
	sequence.Device
	sim.Viewer
	Saved() bool
	Scan() (sim.Source, error)
}

// errSavedReplay ends a broadcast, to make way for the video.
var errSavedReplay = errors.New("a saved replay is open")

// untilSaved passes a race on until the simulator has a saved replay open and the director is in Auto.
type untilSaved struct {
	sim.Source
	tape   savedTape
	memory *operatorMemory
	log    *slog.Logger
	told   bool
}

func (s *untilSaved) Next(ctx context.Context) (sim.Update, error) {
	u, err := s.Source.Next(ctx)
	if err != nil || !s.tape.Saved() {
		return u, err
	}
	if mode := s.memory.get().Mode; mode == "" || mode == director.Auto {
		return sim.Update{}, errSavedReplay
	}
	if !s.told {
		s.told = true
		s.log.Info("A saved replay is open. Go live, or press Auto on the desk, to record its highlights.")
	}
	return u, nil
}

// film scans the saved replay, and plays its highlights while OBS records them. Ctrl-C keeps the video so far.
func (b *broadcast) film(ctx context.Context, out io.Writer) error {
	tell := func(progress string) {
		b.filming.Store(&progress)
		printLine(out, "%s", progress)
	}
	tape, _ := b.camera.(savedTape) // no other simulator comes here
	if err := b.awaitOBS(ctx); err != nil {
		return unlessInterrupted(ctx, err)
	}
	tell("Scanning the saved replay at 16 times normal speed. Leave iRacing's controls alone.")
	race, err := tape.Scan()
	if err != nil {
		return err
	}
	edit, err := director.Highlights(ctx, race, b.flags.highlights, b.options)
	if err != nil {
		return unlessInterrupted(ctx, err)
	}
	cli.PrintEdit(out, edit, b.flags.highlights)
	if err := b.results.Cuts.WriteEdit(edit); err != nil {
		b.log.Warn(err.Error())
	}
	tell(fmt.Sprintf("Playing %s of highlights.", edit.Duration().Round(time.Second)))
	path, err := b.recordEdit(ctx, tape, edit)
	if path != "" {
		tell("The video is " + path)
	}
	return err
}

// awaitOBS finds out before a scan, which takes minutes, that there would be no video.
func (b *broadcast) awaitOBS(ctx context.Context) error {
	if b.obs == nil {
		b.log.Warn("the highlights will be played but not recorded; add -obs localhost:4455 for a video")
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, surveyFor)
	defer cancel()
	if poll(ctx, func() bool { return b.obs.Status().Connected }) != nil {
		return fmt.Errorf("the highlights cannot be recorded: %s", b.obs.Status().Problem)
	}
	return nil
}

func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Ctrl-C is no fault
	}
	return err
}

// poll returns nil once done does, or else why ctx ended.
func poll(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}
