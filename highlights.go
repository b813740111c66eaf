package director

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/internal/stage"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// PlayEdit plays an edit from the simulator's tape, in real time and with no Director.
// One of the devices must play replays; one that shows overlays gets the captions. Each
// clip's time starts once the simulator has stopped seeking. The tape is left where the last clip ends.
func PlayEdit(ctx context.Context, e sequence.Edit, devices []sequence.Device, c Config) error {
	gate := sequence.Gate{Rig: NewRig(devices, timing.Session{}, c.Setup), Style: c.Style}
	if !gate.Rig.Serves(sequence.IntentReplay) {
		return errors.New("no connected device can play a replay; open the race in the simulator first")
	}
	runner, tape := sequence.NewRunner(devices, nil), stage.New(devices)
	if gate.Rig.Serves(sequence.IntentHideOverlay) {
		hide := sequence.NewStep(sequence.IntentHideOverlay, sequence.HideOverlay{OverlayID: sequence.OverlayCaption})
		// The caption comes down even when ctx has ended, and nothing is lost if it cannot.
		defer func() { _ = perform(context.WithoutCancel(ctx), runner, hide) }()
	}
	for _, clip := range e.Clips {
		s := clip.Sequence()
		caption := sequence.NewStep(sequence.IntentShowOverlay, sequence.ShowOverlay{OverlayID: sequence.OverlayCaption, Text: clip.Caption})
		s.Steps = slices.Insert(s.Steps, 1, caption)
		s, _, err := gate.Sanitize(s)
		if err == nil {
			err = perform(ctx, runner, s.Steps[:slices.IndexFunc(s.Steps, func(step sequence.Step) bool { return step.Wait() > 0 })]...)
		}
		if err == nil {
			err = awaitSeek(ctx, tape)
		}
		if err == nil {
			err = sequence.WallClock().WaitUntil(ctx, s.Duration())
		}
		if err != nil {
			return fmt.Errorf("the clip %q: %w", clip.Caption, err)
		}
	}
	return nil
}

// perform runs steps at once. It fails if a replay among them does.
func perform(ctx context.Context, runner Runner, steps ...sequence.Step) error {
	result, err := runner.Run(ctx, PortableSequence{Steps: steps}, sequence.WallClock())
	for _, step := range result.Steps {
		if step.Intent == sequence.IntentReplay {
			err = errors.Join(err, step.Err)
		}
	}
	return err
}

func awaitSeek(ctx context.Context, tape *stage.Stage) error {
	const pollEvery, longestSeek = 20 * time.Millisecond, 30 * time.Second
	for clock := sequence.WallClock(); clock.Now() < longestSeek; {
		if tape.Poll(); !tape.Serving(sequence.IntentReplay).Seeking {
			return nil
		}
		if err := clock.WaitUntil(ctx, clock.Now()+pollEvery); err != nil {
			return err
		}
	}
	return fmt.Errorf("the simulator was still seeking after %s", longestSeek)
}
