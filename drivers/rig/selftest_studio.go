package rig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/drivers/obs"
	"github.com/director/director/sequence"
)

const (
	// sceneFor lets a transition end, and OBS be asked what it has on program.
	sceneFor    = 1500 * time.Millisecond
	speakWithin = 30 * time.Second
	testLine    = "This is the director's self-test."
)

func (t *selfTest) switchScene(ctx context.Context, c *Finding) error {
	studio := t.serving(sequence.IntentSwitchScene)
	if studio == nil {
		return skip("there is no OBS; connect it first")
	}
	if err := connected(studio); err != nil {
		return err
	}
	found := studio.Status()
	other := slices.IndexFunc(found.Scenes, func(scene string) bool { return scene != found.Scene })
	if other < 0 || found.Scene == "" {
		return skip("OBS needs two scenes, with one of them on program")
	}
	took, err := holdScene(ctx, studio, found.Scenes[other])
	c.Seconds, c.Detail = took.Seconds(), fmt.Sprintf("to %q and back to %q", found.Scenes[other], found.Scene)
	if _, back := holdScene(context.WithoutCancel(ctx), studio, found.Scene); back != nil && err == nil {
		err = fmt.Errorf("going back to %q: %w", found.Scene, back)
	}
	return err
}

// holdScene returns how long OBS took to accept a switch, once it has seen the scene stay on program.
func holdScene(ctx context.Context, studio sequence.Device, scene string) (time.Duration, error) {
	began := time.Now()
	step, cancel := context.WithTimeout(ctx, cutWithin)
	defer cancel()
	if err := studio.Do(step, sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: scene})); err != nil {
		return 0, err
	}
	took := time.Since(began)
	if sequence.WallClock().WaitUntil(ctx, sceneFor) != nil {
		return took, errInterrupted
	}
	switch status := studio.Status(); {
	case status.Problem != "":
		return took, errors.New(status.Problem)
	case status.Scene != scene:
		return took, fmt.Errorf("OBS went to %q and not %q; stop whatever else switches its scenes", status.Scene, scene)
	}
	return took, nil
}

func (t *selfTest) speak(ctx context.Context, c *Finding) error {
	voice := t.serving(sequence.IntentAnnounce)
	if voice == nil {
		return skip("there is no voice; choose one first")
	}
	began := time.Now()
	if err := voice.Do(ctx, sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: testLine})); err != nil {
		return err
	}
	if err := await(ctx, speakWithin, func() bool { return !voice.Status().Speaking }); err != nil {
		return err
	}
	c.Seconds, c.Detail = time.Since(began).Seconds(), "played to its end"
	if problem := voice.Status().Problem; problem != "" {
		return errors.New(problem)
	}
	studio, ok := t.serving(sequence.IntentSwitchScene).(*obs.OBS)
	if !ok {
		return nil
	}
	silent, err := studio.InaudibleScenes(ctx)
	if scene := studio.Status().Scene; slices.Contains(silent, scene) {
		c.Verdict = Warning
		c.Detail = fmt.Sprintf("played, but unheard in %q; add the existing media source %q to that scene, and unmute it", scene, obs.SpeechSource)
	}
	return err
}
