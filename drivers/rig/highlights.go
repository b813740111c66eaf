package rig

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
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

func (b *broadcast) savedReplayIsOpen() bool {
	tape, ok := sim.As[savedTape](b.source)
	return ok && tape.Saved()
}

// askForFilm ends the broadcast to make the video, unless viewers would be shown the scan.
func (b *broadcast) askForFilm(ctx context.Context) error {
	switch {
	case !b.savedReplayIsOpen() || b.filming.Load() != nil:
		return errors.New("no saved replay is waiting in the simulator")
	case b.highlights.Load() == 0:
		return errors.New("first choose the length of the highlights")
	}
	// A scan takes minutes, so it is now that we find out whether there would be a video.
	if err := b.awaitIdleOBS(ctx); err != nil {
		return fmt.Errorf("the highlights cannot be recorded: %w", err)
	}
	b.interrupt(errSavedReplay)
	return nil
}

func (b *broadcast) awaitIdleOBS(ctx context.Context) error {
	if b.obs == nil {
		b.log.Warn("the highlights will be played but not recorded; connect OBS for a video")
		return nil
	}
	if await(ctx, surveyFor, func() bool { return b.obs.Status().Connected }) != nil {
		return errors.New(b.obs.Status().Problem)
	}
	streaming, err := b.obs.Streaming(ctx)
	if streaming {
		return errors.New("OBS is streaming, and viewers would see the scan; stop the stream first")
	}
	return err
}

// untilSaved passes a race on until a saved replay is open in Auto, which it ends before anything of it is directed.
type untilSaved struct {
	sim.Source
	broadcast *broadcast
	triedAt   time.Time
	told      string
}

func (s *untilSaved) Unwrap() sim.Source { return s.Source }

func (s *untilSaved) Next(ctx context.Context) (sim.Update, error) {
	u, err := s.Source.Next(ctx)
	b := s.broadcast
	if err != nil || time.Since(s.triedAt) < surveyFor || !b.savedReplayIsOpen() {
		return u, err
	}
	err = errors.New("a saved replay is open; go live, or press Auto on the desk, to record its highlights")
	if b.director.Glance().Mode == director.Auto {
		err = b.askForFilm(ctx)
	}
	if s.triedAt = time.Now(); err == nil {
		return sim.Update{}, errSavedReplay
	} else if err.Error() != s.told {
		s.told = err.Error()
		b.log.Warn(s.told)
	}
	return u, nil
}

// film scans the saved replay, and plays its highlights, or the reels of some cars, while OBS records
// a video of each. When ctx ends it keeps what it has so far.
func (b *broadcast) film(ctx context.Context, length time.Duration, cars []string, news func(string)) error {
	tell := func(progress string) {
		b.filming.Store(&progress)
		news(progress)
	}
	tape, _ := sim.As[savedTape](b.source) // no other simulator comes here
	tell("Scanning the saved replay at 16 times normal speed. Leave the simulator's controls alone.")
	race, err := tape.Scan()
	if err != nil {
		return err
	}
	// A mistyped number is no reason to lose the scan, so it is reported after the other cars' videos.
	edits, editErr := director.Edits(ctx, race, length, b.options, cars...)
	if len(edits) == 0 {
		return unlessInterrupted(ctx, editErr)
	}
	if err := b.results.WriteEdit(edits...); err != nil {
		b.log.Warn(err.Error())
	}
	var videos []string
	for i, edit := range edits {
		for _, line := range DescribeEdit(edit, length) {
			news(line)
		}
		tell(Plain(fmt.Sprintf("Playing %d of %d: %s, for %s.", i+1, len(edits), edit.Title(), edit.Duration().Round(time.Second))))
		path, err := b.recordEdit(ctx, tape, edit)
		if path != "" {
			videos = append(videos, Plain(edit.Title())+". The video is "+path)
			news(videos[len(videos)-1])
			b.filming.Store(new(strings.Join(videos, "\n")))
		}
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
	return editErr
}

func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being stopped is no fault
	}
	return err
}

// poll returns nil once done does, or else why ctx ended.
func poll(ctx context.Context, done func() bool) error {
	for !done() {
		if sequence.WallClock().WaitUntil(ctx, 10*time.Millisecond) != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}
