package director

import (
	"context"
	"sync"
	"time"

	"github.com/director/director/internal/loop"
	"github.com/director/director/sequence"
)

// players are the Runners, and the goroutines that they play in.
type players struct {
	// picture plays the sequence on air, and aside the steps that must not interrupt it.
	picture, aside Runner
	current        *playback
	// busy counts the Runners that are not waiting. settled is signalled when it falls.
	busy    int
	settled sync.Cond
}

// A playback is the Runner's side of a run: its Clock, and the way to wake or cancel it.
type playback struct {
	d     *Director
	run   *loop.Run
	stop  context.CancelFunc
	woken chan struct{}
	busy  bool
}

type runKey struct{}

func (d *Director) play(e loop.Play) {
	ctx, stop := context.WithCancel(d.ctx)
	p := &playback{d: d, run: e.Run, stop: stop, woken: make(chan struct{}, 1), busy: true}
	d.players.current = p
	d.players.busy++
	d.workers.Go(func() {
		defer stop()
		result, _ := d.players.picture.Run(context.WithValue(ctx, runKey{}, e.Run), e.Sequence, p)
		d.mu.Lock()
		defer d.mu.Unlock()
		if ctx.Err() == nil {
			d.loop.Finished(e.Run, result)
			d.carryOut()
		}
		d.players.rest(p)
	})
}

func (d *Director) playAside(steps []sequence.Step) {
	p := &playback{busy: true}
	d.players.busy++
	d.workers.Go(func() {
		// It fails only at shutdown.
		_, _ = d.players.aside.Run(d.ctx, PortableSequence{Steps: steps}, sequence.WallClock())
		d.mu.Lock()
		defer d.mu.Unlock()
		d.players.rest(p)
	})
}

func (ps *players) wake() {
	if p := ps.current; !p.busy {
		p.busy = true
		ps.busy++
	}
	select {
	case ps.current.woken <- struct{}{}:
	default:
	}
}

func (ps *players) cancel() {
	ps.current.stop()
	ps.rest(ps.current)
}

// rest notes that a playback is waiting, or over.
func (ps *players) rest(p *playback) {
	if p.busy {
		p.busy = false
		ps.busy--
		ps.settled.Broadcast()
	}
}

func (ps *players) settle() {
	for ps.busy > 0 {
		ps.settled.Wait()
	}
}

func (p *playback) Now() time.Duration {
	p.d.mu.Lock()
	defer p.d.mu.Unlock()
	return p.run.Elapsed()
}

func (p *playback) WaitUntil(ctx context.Context, t time.Duration) error {
	d := p.d
	if err := ctx.Err(); err != nil {
		return err
	}
	d.mu.Lock()
	d.loop.Waiting(p.run, t)
	d.carryOut()
	d.players.rest(p)
	d.mu.Unlock()
	select {
	case <-p.woken:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A tap stands between a Runner and a device. It lets the loop refuse each step at the last moment, and see how it went.
type tap struct {
	sequence.Device
	d *Director
}

func (t tap) Do(ctx context.Context, step sequence.Step) (err error) {
	d := t.d
	run, _ := ctx.Value(runKey{}).(*loop.Run)
	d.mu.Lock()
	admission := d.loop.Admit(run, step, t.Status())
	d.carryOut()
	d.mu.Unlock()
	if admission == loop.Refused {
		return nil
	}
	if admission == loop.Admitted {
		err = t.Device.Do(ctx, step)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.loop.Performed(run, step, err)
	d.carryOut()
	return err
}
