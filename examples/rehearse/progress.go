package main

import (
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/director/director/drivers/rig"
)

const progressEvery = 3 * time.Second

// progress tells someone who is waiting for a model that the rehearsal is alive.
type progress struct {
	log *slog.Logger
	// rundown is set when each sequence is printed, which is progress enough.
	rundown bool
	done    chan struct{}
	teller  sync.WaitGroup

	mu        sync.Mutex
	hasPlan   bool
	sequences int
	reached   float64
	shownAt   time.Time
}

func newProgress(log *slog.Logger, rundown bool) *progress {
	return &progress{log: log, rundown: rundown, done: make(chan struct{})}
}

func (p *progress) start() {
	began := time.Now()
	p.teller.Go(func() {
		for {
			select {
			case <-p.done:
				return
			case <-time.After(progressEvery):
				p.tell(time.Since(began).Round(time.Second))
			}
		}
	})
}

func (p *progress) stop() {
	close(p.done)
	p.teller.Wait()
}

func (p *progress) planned() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hasPlan = true
}

func (p *progress) aired(until float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sequences, p.reached = p.sequences+1, until
	if p.rundown {
		p.shownAt = time.Now()
	}
}

func (p *progress) tell(taken time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.hasPlan {
		p.log.Info(fmt.Sprintf("Waiting for the model's plan (%s so far).", taken))
	} else if time.Since(p.shownAt) >= progressEvery {
		p.log.Info(fmt.Sprintf("Waiting for the model's decision %d, at %s in the race (%s so far).", p.sequences+1, rig.Clock(p.reached), taken))
	}
}
