package rig

import (
	"log/slog"
	"sync"
	"time"

	"github.com/director/director/sequence"
)

// remindEvery keeps a model that fails at every other decision from filling the terminal.
const remindEvery = 5 * time.Minute

// fallbacks tell the terminal when the built-in plan or rules stand in for a model or a server.
type fallbacks struct {
	log *slog.Logger

	mu     sync.Mutex
	toldAt map[string]time.Time
}

func (f *fallbacks) planned(p sequence.Plan) {
	f.tell("the built-in plan stands in for the model's", p.Fallback)
}

func (f *fallbacks) aired(a sequence.Aired) { f.tell("the built-in rules had to decide", a.Fallback) }

func (f *fallbacks) tell(what, cause string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if cause != "" && time.Since(f.toldAt[what]) > remindEvery {
		f.toldAt[what] = time.Now()
		f.log.Warn(what, "cause", cause)
	}
}
