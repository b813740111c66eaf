package director

import (
	"context"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/internal/feed"
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// An Advisor suggests shots to a tool that works its own cameras. It has no
// devices and no goroutines, and suggests no replays. The zero Advisor is ready
// to use, by one goroutine; set its fields before the first frame.
type Advisor struct {
	Config Config
	Seed   uint64

	feed     feed.Feed
	request  executor.Request
	lookedAt float64
	// steps are what is left of the sequence being suggested; the shot before them lasts until cutAt.
	steps    []sequence.Step
	cutAt    float64
	extended bool
	shot     Suggestion
}

// Advice is what one frame brought.
type Advice struct {
	// Events became certain with this frame.
	Events []phase.Event
	// Shot is what to show now. It has no Car while there is nothing to show.
	Shot Suggestion
	// Cut is set when Shot is new with this frame.
	Cut bool
}

// A Suggestion is one shot.
type Suggestion struct {
	// Car is the one to point the camera at, and Story says who else is in it.
	Car   string
	Story sequence.Story
	// Role is a camera role, such as sequence.CameraTrackside, and Camera a camera of the session that has it.
	Role, Camera string
	// Hold is its planned length. Later advice may cut it short or keep it longer.
	Hold   time.Duration
	Reason string
}

// Advise takes the next frame, with the session at first and whenever it changes.
func (a *Advisor) Advise(u sim.Update) (Advice, error) {
	r := &a.request
	// Without a delay, Push only queues.
	_ = a.feed.Push(u, 0, &a.Config.Style)
	change, err := a.feed.Release(&a.Config.Style)
	if err != nil {
		return Advice{Shot: a.shot}, err
	}
	if change.Roster {
		session := a.feed.Session()
		r.Rig = stage.New(stage.WithCamera(nil)).Rig(session, a.Config.Setup).Without(sequence.IntentReplay)
		r.Plan, _ = planner.Builtin{}.Plan(context.Background(), planner.Brief{Session: session, Rig: r.Rig})
		r.Plan.Style, r.Seed = a.Config.Style, a.Seed
	}
	if change.NewSession {
		r.History, a.steps, a.shot = nil, nil, Suggestion{}
	}
	now, cut := a.feed.Time(), false
	if change.Urgent || now-a.lookedAt >= lookEvery.Seconds() || now >= a.cutAt && !a.extended {
		r.Race, a.lookedAt = a.feed.Snapshot(), now
		cut = a.look(now)
	}
	return Advice{Events: slices.Clone(change.Events), Shot: a.shot, Cut: cut}, nil
}

func (a *Advisor) look(now float64) (cut bool) {
	r := &a.request
	verdict := executor.Reflex(*r)
	a.extended = verdict.Action == executor.Extend
	if verdict.Action != executor.Leave && len(r.History) > 0 && (now < a.cutAt || a.extended) {
		return false
	}
	if verdict.Action == executor.Leave || len(a.steps) == 0 {
		next := *r
		next.Story = verdict.Story
		decision, err := executor.Rules{}.Next(context.Background(), next)
		if err != nil {
			a.shot = Suggestion{}
			return false
		}
		if n := len(r.History); n > 0 {
			r.History[n-1].End, r.History[n-1].Ending = now, sequence.Completed
		}
		r.History = append(r.History[max(0, len(r.History)-remembered+1):], sequence.Aired{Decision: decision, Start: now})
		a.steps = decision.Sequence.Steps
	}
	aired := &r.History[len(r.History)-1]
	wait := slices.IndexFunc(a.steps, func(s sequence.Step) bool { return s.Intent == sequence.IntentWait })
	shot := sequence.Shot{}.After(now, &r.Rig, a.steps[:wait]...)
	hold := a.steps[wait].Wait()
	aired.Shots, a.steps, a.cutAt = append(aired.Shots, shot), a.steps[wait+1:], now+hold.Seconds()
	cut = shot.CameraCar != a.shot.Car || shot.Camera != a.shot.Camera
	a.shot = Suggestion{Car: shot.CameraCar, Story: aired.Story, Role: r.Rig.RoleOf(shot.Camera), Camera: shot.Camera, Hold: hold, Reason: aired.Reason}
	return cut
}
