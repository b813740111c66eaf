package director

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/executor"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/internal/host"
	"github.com/director/director/phase/league"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A Control plans, decides and remembers for a Director, which carries on by
// its own rules whenever a call is slow or fails. Calls of different methods overlap.
type Control interface {
	// CheckIn returns the plan for a brief. It is called when the first session
	// begins, and again after a failure or when the session, the weather or the rig changes.
	CheckIn(ctx context.Context, b planner.Brief) (sequence.Plan, error)
	// Next proposes the sequence that follows the one on air.
	Next(ctx context.Context, r executor.Request) (sequence.Decision, error)
	// Report is called about once a second. What it failed to take is reported again.
	Report(ctx context.Context, r Report) (Orders, error)
	// Wrap ends the broadcast.
	Wrap(ctx context.Context) error
}

// A Report is what has happened since the last one. It is often empty.
type Report struct {
	Aired    []sequence.Aired    `json:"aired,omitempty"`
	Feedback []sequence.Feedback `json:"feedback,omitempty"`
	// OnAir is the sequence that has gone on air since the last report, or nil. It is in Aired once it has ended.
	OnAir *sequence.Aired `json:"onAir,omitempty"`
	// Evening holds the sessions whose result or rulings have changed. Join them to earlier ones with [league.Evening.Merge].
	Evening league.Evening `json:"evening,omitempty"`
}

// ErrNoResend may be wrapped in the error of [Control.Report], to say that the
// Control has kept the report or can never take it. The error is shown, and the report is not sent again.
var ErrNoResend = errors.New("the report will not be sent again")

// Orders are a Control's news for its Director. Each is given once.
type Orders struct {
	// Plan replaces the one in use.
	Plan *sequence.Plan `json:"plan,omitempty"`
	// Replan asks for another CheckIn.
	Replan bool `json:"replan,omitempty"`
	// Config outranks the Director's own, and replaces any ordered earlier.
	Config *Config `json:"config,omitempty"`
	// Library, unless nil, replaces the sequences that the Control adds to the Director's own.
	Library []sequence.PortableSequence `json:"library,omitzero"`
	// Evening is merged with the Director's own. It brings the rulings that were made at the Control, and an earlier run's results.
	Evening league.Evening `json:"evening,omitempty"`
	// Commands pass the gate and are played at once. One that changes no picture does not interrupt.
	Commands []sequence.PortableSequence `json:"commands,omitempty"`
}

// LocalOptions adjust [NewLocal]. Nil means the defaults.
type LocalOptions struct {
	// Planner is planner.Builtin when nil.
	Planner Planner
	// NewExecutor makes the broadcast's Executor. Nil means executor.Rules.
	NewExecutor func() Executor
	// Store keeps the history. Nil keeps the last 1,000 sequences in memory.
	Store store.Store
	// Center and Session name the broadcast in the Store. A centre's earlier sessions inform its plans.
	Center, Session string
}

// Local is the Control of one PC with no server.
type Local struct {
	opts      LocalOptions
	history   docstore.History
	executors host.Executors

	mu             sync.Mutex
	notes, summary string
	edited         bool
	revision       int
	stored         int
	// proposed are the decisions that the Store has yet to be told of.
	proposed []sequence.Decision
}

const (
	keptInMemory = 1000
	// lessonsWithin is how long a plan waits for the Store.
	lessonsWithin = 2 * time.Second
	// closeWithin is how long Wrap waits for an Executor that ignores its context.
	closeWithin = 500 * time.Millisecond
)

// NewLocal returns a Control that plans and decides in this process.
func NewLocal(opts *LocalOptions) *Local {
	l := &Local{}
	if opts != nil {
		l.opts = *opts
	}
	l.executors.New, l.executors.Patience = l.opts.NewExecutor, closeWithin
	l.history = docstore.History{Store: l.opts.Store, Center: l.opts.Center, Session: cmp.Or(l.opts.Session, "local")}
	if l.opts.Store == nil {
		l.history.Store = memory.New()
	}
	if l.opts.Planner == nil {
		l.opts.Planner = planner.Builtin{}
	}
	return l
}

// SetBriefing gives the Race Director's Notes and the Session Summary. A change brings a new plan.
func (l *Local) SetBriefing(notes, summary string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.edited = l.edited || notes != l.notes || summary != l.summary
	l.notes, l.summary = notes, summary
}

// CheckIn implements [Control].
func (l *Local) CheckIn(ctx context.Context, b planner.Brief) (sequence.Plan, error) {
	l.mu.Lock()
	l.revision++
	revision := l.revision
	b.Notes, b.Summary, l.edited = l.notes, l.summary, false
	l.mu.Unlock()
	// A plan is worth having without its lessons, and Report shows when the store is down.
	b.Lessons, _ = bounded(ctx, lessonsWithin, l.history.Lessons)
	plan, err := l.opts.Planner.Plan(ctx, b)
	plan.Revision, plan.SessionType = revision, b.Session.Type
	return plan, err
}

// Next implements [Control]. It never waits for the Store: the next Report keeps
// the decision there, as unconfirmed until it has aired.
func (l *Local) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	r.Notes, r.Summary = l.briefing()
	d, err := l.executors.Next(ctx, l.history.Session, r)
	if err == nil {
		d.Sequence.ID = cmp.Or(r.ID, d.Sequence.ID)
		l.mu.Lock()
		l.proposed = append(l.proposed[max(0, len(l.proposed)-keptInMemory):], d)
		l.mu.Unlock()
	}
	return d, err
}

// storeProposals tells the Store of the decisions made since it was last told.
func (l *Local) storeProposals(ctx context.Context) {
	l.mu.Lock()
	proposed := l.proposed
	l.proposed = nil
	l.mu.Unlock()
	for _, d := range proposed {
		// One that airs is stored again then, and that failure is reported.
		_ = l.history.Propose(ctx, d)
	}
}

func (l *Local) briefing() (notes, summary string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.notes, l.summary
}

// Report implements [Control].
func (l *Local) Report(ctx context.Context, r Report) (Orders, error) {
	l.storeProposals(ctx)
	err := l.history.Report(ctx, r.Aired, r.Feedback)
	l.mu.Lock()
	orders := Orders{Replan: l.edited}
	l.stored += len(r.Aired)
	trim := l.opts.Store == nil && l.stored >= keptInMemory/10
	if trim {
		l.stored = 0
	}
	l.mu.Unlock()
	if err == nil && trim {
		err = l.history.Trim(ctx, keptInMemory)
	}
	return orders, err
}

// Wrap closes the Executor and keeps what the broadcast teaches.
func (l *Local) Wrap(ctx context.Context) error {
	l.storeProposals(ctx)
	return errors.Join(l.history.Conclude(ctx), l.executors.Release(l.history.Session))
}

// History returns what was decided and aired, oldest first.
func (l *Local) History(ctx context.Context) ([]sequence.Aired, error) {
	l.storeProposals(ctx)
	return l.history.Aired(ctx, 0)
}
