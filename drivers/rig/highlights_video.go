package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"

	"github.com/director/director"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/sequence"
)

// missedBySec is how far from a clip's start the tape may land before the clip would show something else.
const missedBySec = 3

// recordEdit plays an edit on the race scene. It returns the video, if OBS made one, even after an error.
func (b *broadcast) recordEdit(ctx context.Context, tape savedTape, edit sequence.Edit) (path string, err error) {
	if err := b.showRaceScene(ctx); err != nil {
		return "", unlessInterrupted(ctx, err)
	}
	playing, fail := context.WithCancelCause(ctx)
	c := &cutter{savedTape: tape, obs: b.obs, log: b.log, playing: playing, fail: fail}
	err = director.PlayEdit(playing, edit, []sequence.Device{c, b.overlay}, b.options.Config)
	err = unlessInterrupted(ctx, cmp.Or(context.Cause(playing), err))
	fail(nil)
	c.jumps.Wait()
	if c.video == nil {
		return "", err
	}
	path, stopErr := c.video.Stop(context.WithoutCancel(ctx))
	return path, errors.Join(err, stopErr)
}

func (b *broadcast) showRaceScene(ctx context.Context) error {
	if b.obs == nil {
		return nil
	}
	scene := sceneFinder(b, b.options.Config).SceneFor(sequence.SceneMain)
	if scene == "" {
		b.log.Warn(fmt.Sprintf("no scene is known to show the race, so the video is of %q", b.obs.Status().Scene))
		return nil
	}
	return b.obs.Do(ctx, sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: scene}))
}

// A cutter is the simulator as [director.PlayEdit] sees it. It keeps each seek
// out of the video, and reports Seeking until OBS is recording again.
type cutter struct {
	savedTape
	// obs is nil when no video is made.
	obs *obs.OBS
	log *slog.Logger
	// playing ends with the edit, or when fail is called.
	playing context.Context
	fail    context.CancelCauseFunc

	jumps   sync.WaitGroup
	jumping atomic.Bool
	// These belong to the one jump that is under way. video is nil until the first has landed.
	video       *obs.Video
	cannotPause bool
}

func (c *cutter) Status() sequence.Status {
	status := c.savedTape.Status()
	status.Seeking = c.jumping.Load()
	return status
}

// Do returns at once from a replay, whose seek may take longer than a step is given.
func (c *cutter) Do(ctx context.Context, step sequence.Step) error {
	if step.Intent != sequence.IntentReplay {
		return c.savedTape.Do(ctx, step)
	}
	c.jumping.Store(true)
	c.jumps.Go(func() {
		defer c.jumping.Store(false)
		if err := c.jump(c.playing, step); err != nil {
			c.fail(err)
		}
	})
	return nil
}

func (c *cutter) jump(ctx context.Context, replay sequence.Step) (err error) {
	if err := c.pause(ctx); err != nil {
		return err
	}
	if err := c.seek(ctx, replay); err != nil {
		return err
	}
	switch {
	case c.obs == nil, c.cannotPause:
	case c.video == nil:
		c.video, err = c.obs.Record(ctx)
	default:
		err = c.video.Resume(ctx)
	}
	return err
}

func (c *cutter) pause(ctx context.Context) error {
	if c.video == nil || c.cannotPause {
		return nil
	}
	err := c.video.Pause(ctx)
	if c.cannotPause = errors.Is(err, obs.ErrNoPause); c.cannotPause {
		c.log.Warn("the seeks stay in the video, behind the overlay's wipe: " + err.Error())
		return nil
	}
	return err
}

func (c *cutter) seek(ctx context.Context, replay sequence.Step) error {
	if err := c.savedTape.Do(ctx, replay); err != nil {
		return err
	}
	if err := poll(ctx, func() bool { return !c.savedTape.Status().Seeking }); err != nil {
		return err
	}
	if from, at := replay.Payload.Number("sessionTime"), c.Picture().TapeTime; math.Abs(at-from) > missedBySec {
		problem := cmp.Or(c.savedTape.Status().Problem, "leave its controls alone while the highlights play")
		return fmt.Errorf("the simulator's tape is at %.0f s, and not at the clip from %.0f s: %s", at, from, problem)
	}
	return nil
}
