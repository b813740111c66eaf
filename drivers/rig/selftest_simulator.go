package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

const (
	// cutWithin and seekWithin leave an adapter time to send a command again, and then to name the cause.
	cutWithin  = 6 * time.Second
	seekWithin = 25 * time.Second
	// backSec is how far back the replay starts, and landingSec how far from there it may land.
	backSec    = 12
	landingSec = 0.5
	// watchFor is how long the tape is watched to see that it moves.
	watchFor   = time.Second
	slowMotion = 0.5
	usualDelay = 8 * time.Second
	maxTrace   = 40
)

// A viewer is a simulator that says what it shows.
type viewer interface {
	sequence.Device
	sim.Viewer
}

// A bench is a simulator under test.
type bench struct {
	viewer
	// found is the picture before the test, and delay how far behind it ran.
	found sim.Picture
	delay time.Duration
	// wound is set once the tape has been worked.
	wound bool
}

func (t *selfTest) trySimulator(ctx context.Context) {
	game, _ := t.serving(sequence.IntentShowLiveCam).(viewer)
	b := &bench{viewer: game, delay: t.delay}
	if !t.check(ctx, "simulator", b.connect).worked() {
		return
	}
	defer t.check(context.WithoutCancel(ctx), "picture back", b.putBack)
	// A simulator that ignores a cut would ignore the rest too, only more slowly.
	if t.check(ctx, "camera cut", b.cut) == Failed {
		return
	}
	if t.check(ctx, "replay", b.replay).worked() {
		t.check(ctx, "return to live", b.returnToLive)
		t.check(ctx, "slow motion", b.slowMotion)
		t.check(ctx, "delay", b.holdBack)
	}
}

func (b *bench) connect(ctx context.Context, c *Finding) error {
	if b.viewer == nil {
		return skip("there is no simulator; choose one first")
	}
	if err := connected(b); err != nil {
		return err
	}
	// An adapter begins by going live, which is no part of what is timed. The cut will say why, if it cannot.
	_ = await(ctx, seekWithin, func() bool { return !b.Status().Seeking })
	status := b.Status()
	b.found = b.Picture()
	c.Detail = fmt.Sprintf("%s, with %d cars in the world and %d cameras", status.Name, len(b.found.Cars), len(status.Cameras))
	if status.Problem != "" {
		c.Verdict, c.Detail = Warning, status.Problem
	}
	return nil
}

func (b *bench) cut(ctx context.Context, c *Finding) error {
	shot := sequence.ShowLiveCam{CamGroup: b.otherCamera()}
	if i := slices.IndexFunc(b.found.Cars, func(car string) bool { return car != b.found.Car }); i >= 0 {
		shot.CarNum = b.found.Cars[i]
	} else if len(b.found.Cars) > 0 {
		shot.CarNum = b.found.Car
	}
	if shot.CamGroup == "" && cmp.Or(shot.CarNum, b.found.Car) == b.found.Car {
		return skip("there is no other car or camera to cut to")
	}
	c.Detail = "to " + nameShot(shot.CarNum, shot.CamGroup)
	return b.show(ctx, c, shot)
}

// otherCamera prefers a trackside one, which every car has.
func (b *bench) otherCamera() (name string) {
	for _, group := range b.Status().Cameras {
		lower := strings.ToLower(group.Name)
		if strings.EqualFold(group.Name, b.found.Camera) || strings.Contains(lower, "scenic") {
			continue
		}
		if strings.HasPrefix(lower, "tv") || strings.HasPrefix(lower, "set") {
			return group.Name
		}
		name = cmp.Or(name, group.Name)
	}
	return name
}

func (b *bench) show(ctx context.Context, c *Finding, shot sequence.ShowLiveCam) error {
	_, err := b.try(ctx, c, sequence.NewStep(sequence.IntentShowLiveCam, shot), cutWithin, func(p sim.Picture) bool {
		return cmp.Or(shot.CarNum, p.Car) == p.Car && strings.EqualFold(cmp.Or(shot.CamGroup, p.Camera), p.Camera)
	})
	return err
}

func (b *bench) replay(ctx context.Context, c *Finding) error {
	if status := b.Status(); slices.Contains(status.Off, sequence.IntentReplay) {
		return skip(status.Problem)
	}
	return b.play(ctx, c, 1)
}

func (b *bench) slowMotion(ctx context.Context, c *Finding) error {
	if b.found.OneSpeed {
		return skip("this simulator replays at normal speed only")
	}
	return b.play(ctx, c, slowMotion)
}

// play replays from a little way back, and sees that the tape lands there and moves at the speed.
func (b *bench) play(ctx context.Context, c *Finding, speed float64) error {
	if err := b.awaitTape(ctx, backSec); err != nil {
		return err
	}
	from := b.Picture().Time - backSec
	step := sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: from, Speed: speed, DurationMs: backSec * 1000})
	landed, err := b.try(ctx, c, step, seekWithin, func(p sim.Picture) bool { return !p.Live && p.Speed == speed })
	if err != nil || landed.TapeTime == 0 {
		return err
	}
	miss := math.Abs(landed.TapeTime - from)
	if c.Detail = fmt.Sprintf("landed %.2f s from its moment", miss); miss > landingSec {
		c.Verdict = Warning
	}
	var later sim.Picture
	if err := await(ctx, cutWithin, func() bool { later = b.Picture(); return later.Time-landed.Time >= watchFor.Seconds() }); err != nil {
		return fmt.Errorf("the timing stood still during the replay: %w", err)
	}
	if played := (later.TapeTime - landed.TapeTime) / (later.Time - landed.Time); math.Abs(played-speed) > speed/3 {
		return fmt.Errorf("the tape plays at %.2f times normal speed, not %v", played, speed)
	}
	return nil
}

// awaitTape lets the tape of a session that was just joined grow.
func (b *bench) awaitTape(ctx context.Context, seconds float64) error {
	limit := time.Duration(seconds)*time.Second + cutWithin
	err := await(ctx, limit, func() bool { return b.Picture().TapeSec > seconds })
	if err != nil && !errors.Is(err, errInterrupted) {
		return skip("there is nothing to replay yet; run the self-test again once the session is under way")
	}
	return err
}

func (b *bench) returnToLive(ctx context.Context, c *Finding) error { return b.runBehind(ctx, c, 0) }

func (b *bench) holdBack(ctx context.Context, c *Finding) error {
	if !b.canDelay() {
		return skip("this simulator cannot hold its picture back")
	}
	delay := max(b.delay, usualDelay)
	if err := b.awaitTape(ctx, delay.Seconds()); err != nil {
		return err
	}
	c.Detail = fmt.Sprintf("the picture ran %v behind the timing", delay)
	return b.runBehind(ctx, c, delay)
}

func (b *bench) canDelay() bool {
	delayer, ok := b.viewer.(sim.Delayer)
	return ok && delayer.CanDelay()
}

// runBehind returns to live, or to a delay.
func (b *bench) runBehind(ctx context.Context, c *Finding, delay time.Duration) error {
	step := sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: float64(delay.Milliseconds())})
	_, err := b.try(ctx, c, step, seekWithin, func(p sim.Picture) bool {
		// The live edge itself is a second behind, so a short delay is live.
		return p.Live && delay < 2*time.Second || p.Speed == 1 && math.Abs(p.Time-p.TapeTime-delay.Seconds()) <= landingSec
	})
	return err
}

func (b *bench) putBack(ctx context.Context, c *Finding) error {
	delay, began := b.delay, time.Now()
	if !b.canDelay() {
		delay = 0
	}
	if b.wound {
		if err := b.runBehind(ctx, c, delay); err != nil {
			return err
		}
	}
	// The camera cannot be sent to the pace car, or to a car that has left.
	shot := sequence.ShowLiveCam{CarNum: b.found.Car, CamGroup: b.found.Camera}
	if now := b.Picture(); !slices.Contains(now.Cars, shot.CarNum) {
		shot.CarNum = now.Car
	}
	err := b.show(ctx, c, shot)
	c.Seconds, c.Detail = time.Since(began).Seconds(), "to "+nameShot(shot.CarNum, shot.CamGroup)
	return err
}

// try does a step, and returns the picture once the tape is at rest and the picture is as wanted.
func (b *bench) try(ctx context.Context, c *Finding, step sequence.Step, limit time.Duration, wanted func(sim.Picture) bool) (sim.Picture, error) {
	began, before := time.Now(), b.Status().Problem
	b.wound = b.wound || step.Intent != sequence.IntentShowLiveCam
	if err := b.Do(ctx, step); err != nil {
		return sim.Picture{}, err
	}
	var shown sim.Picture
	var status sequence.Status
	var worked bool
	var traced string
	err := await(ctx, limit, func() bool {
		status, shown = b.Status(), b.Picture()
		if state := nameState(shown, status); state != traced && len(c.Trace) < maxTrace {
			traced = state
			c.Trace = append(c.Trace, fmt.Sprintf("%5.2f s  %s; timing %.2f, tape %.2f", time.Since(began).Seconds(), state, shown.Time, shown.TapeTime))
		}
		worked = status.Connected && wanted(shown) && (!status.Seeking || step.Intent == sequence.IntentShowLiveCam)
		return worked || !status.Seeking && status.Problem != "" && status.Problem != before
	})
	c.Seconds = time.Since(began).Seconds()
	switch {
	case worked:
		return shown, nil
	case errors.Is(err, errInterrupted):
		return shown, err
	case status.Problem != "":
		return shown, errors.New(status.Problem)
	}
	return shown, fmt.Errorf("%w; the simulator shows %s", err, nameState(shown, status))
}

func nameShot(car, camera string) string {
	subject := "no competitor"
	if car != "" {
		subject = "#" + car
	}
	return subject + " on " + cmp.Or(camera, "the same camera")
}

func nameState(p sim.Picture, status sequence.Status) string {
	tape := fmt.Sprintf("in the past at %.2g times normal speed", p.Speed)
	if p.Live {
		tape = "live"
	}
	if status.Seeking {
		tape += ", seeking"
	}
	return nameShot(p.Car, p.Camera) + ", " + tape
}
