package director

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/director/director/executor"
	"github.com/director/director/internal/loop"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A View is a Director at one instant, for a desk or an overlay. Treat it as immutable.
type View struct {
	// Race is the race at the time of the picture.
	Race  phase.RaceContext `json:"race"`
	Phase phase.Phase       `json:"phase"`
	Mode  Mode              `json:"mode"`
	// Outlook holds the forecasts of that race.
	Outlook forecast.Outlook `json:"outlook,omitzero"`
	// Held is set during a [Director.Hold], and Extended whenever the shot is being kept past its time.
	Held     bool `json:"held"`
	Extended bool `json:"extended"`
	// YieldSec is how much longer the director stands back after a change made by hand.
	YieldSec float64 `json:"yieldSec"`
	// OnAir is nil between sequences. ElapsedMs is how far it has come through its waits.
	OnAir     *sequence.Aired `json:"onAir,omitempty"`
	ElapsedMs int             `json:"elapsedMs"`
	// Suggested is set when OnAir and Shot are only what the director would show.
	Suggested bool          `json:"suggested"`
	Shot      sequence.Shot `json:"shot"`
	// Program is the shot that is really on air, in every mode.
	Program sequence.Shot `json:"program"`
	// Reason says why OnAir is worth showing, as the race stands now.
	Reason string `json:"reason,omitempty"`
	// HeldSec is how much longer a Hold lasts.
	HeldSec float64 `json:"heldSec,omitempty"`
	// Interview is the car on air in a [Director.Interview], or empty.
	Interview string `json:"interview,omitempty"`
	// NextInSec is the time until Next goes on air, or zero when that is not settled.
	NextInSec float64 `json:"nextInSec,omitempty"`
	// Seeking is set while the simulator jumps to a replay or back.
	Seeking bool `json:"seeking,omitempty"`
	// Highlights is set while the race's highlights play, and Ended once the broadcast is over.
	Highlights bool `json:"highlights,omitempty"`
	Ended      bool `json:"ended,omitempty"`
	// Next is what would follow if the sequence ended now: a guess, unless NextInSec is set. Under a delay it and
	// Stories know of events that the viewer has not seen.
	Next    *sequence.Decision `json:"next,omitempty"`
	Stories []sequence.Story   `json:"stories"`
	// Likely is the story that the scheduler plans to go to in LikelyInSec. It is nil while the plan is to stay. Glance has none.
	Likely      *sequence.Story `json:"likely,omitempty"`
	LikelyInSec float64         `json:"likelyInSec,omitempty"`
	// BackLiveSec is the time until a run of replays ends.
	BackLiveSec float64 `json:"backLiveSec,omitempty"`
	// History is what has lately aired in this session, oldest first, without OnAir.
	History  []sequence.Aired   `json:"history"`
	Featured []string           `json:"featured"`
	Library  []PortableSequence `json:"library"`
	// Evening is the night's sessions, and SessionID the one in the picture. League is as it was configured,
	// where the Rig's holds the points of the evening's other sessions too.
	Evening   league.Evening `json:"evening,omitempty"`
	SessionID int64          `json:"sessionId,omitempty"`
	League    *league.League `json:"-"`
	// Plan holds the Style in force.
	Plan   sequence.Plan `json:"plan"`
	Rig    sequence.Rig  `json:"rig"`
	Health []Health      `json:"health"`
}

// Health is the state of a device, or of the "timing", "control", "model" or "config". A model is listed once one has been asked.
type Health struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Problem says what is wrong and what to do. A part that is OK may have one.
	Problem string `json:"problem,omitempty"`
}

// View returns the Director's state. It may be called at any time, also before and after Run, and from a callback.
func (d *Director) View() View {
	v, r := d.glance(true)
	board := stories.Survey((*moment.Request)(&r))
	v.Stories = board.Stories()
	if at := slices.IndexFunc(v.Stories, func(s sequence.Story) bool { return len(s.Then) > 0 }); at >= 0 {
		v.Stories = slices.Insert(v.Stories, at+1, board.Reel(&v.Stories[at])...)
	}
	if story, inSec, planned := board.Coming(); planned && v.Mode == Auto && !v.Held && v.Interview == "" {
		v.Likely, v.LikelyInSec = &story, inSec
	}
	v.History = slices.DeleteFunc(slices.Clone(r.History), func(a sequence.Aired) bool { return a.Unconfirmed || a.Ending == "" })
	if v.Next == nil {
		if next, err := (executor.Rules{}).Next(context.Background(), r); err == nil {
			v.Next = &next
		}
	}
	return v
}

// Glance is a [Director.View] that is cheap enough to draw from many times a
// second. It has no Stories and no History, and a Next only once that is settled.
func (d *Director) Glance() View {
	v, _ := d.glance(false)
	return v
}

func (d *Director) glance(withHistory bool) (View, executor.Request) {
	d.mu.state.Lock()
	defer d.mu.state.Unlock()
	if d.ctx == nil {
		if changed, _ := d.stage.Poll(); changed {
			d.loop.Refit()
			d.carryOut()
		}
	}
	s := d.loop.State(withHistory)
	r := s.Request
	evening, session := d.loop.Evening()
	return View{
		Outlook: r.Outlook, Evening: evening, SessionID: session, League: d.loop.League(),
		Race: r.Race, Phase: phase.Derive(r.Race), Mode: Mode(s.Mode), Held: s.Held > 0, HeldSec: s.Held.Seconds(), Extended: s.Extended,
		YieldSec: s.Yield.Seconds(), OnAir: s.OnAir, ElapsedMs: int(s.Elapsed.Milliseconds()), Suggested: s.Suggested, Shot: s.Shot, Program: s.Program,
		Reason: s.Reason, Next: s.Next, NextInSec: s.NextIn.Seconds(), BackLiveSec: s.BackLiveIn.Seconds(), Highlights: s.Highlights,
		Seeking: d.stage.Serving(sequence.IntentReplay).Seeking, Ended: s.Stopped, Interview: s.Interview,
		Featured: s.Rig.Featured(&r.Plan.Style), Library: r.Library, Plan: r.Plan, Rig: s.Rig, Health: health(&s, d.stage.Statuses, d.config.misfits),
	}, r
}

func health(s *loop.State, devices []sequence.Status, misfits []string) []Health {
	var all []Health
	for _, device := range devices {
		all = append(all, Health{device.Name, device.Connected, device.Problem})
	}
	add := func(name, problem, cure string) {
		if problem != "" {
			problem += cure
		}
		all = append(all, Health{name, problem == "", problem})
	}
	var silence string
	if s.Stopped || !s.Fresh {
		silence = "no timing is arriving; join the session as a spectator, and unpause it"
	}
	t := s.Troubles
	add("timing", cmp.Or(t.Frames, t.Telemetry, silence), "")
	control, model := cmp.Or(t.Report, t.Plan), cmp.Or(t.Decision, s.PlanFallback)
	if !t.ModelUsed {
		control = cmp.Or(control, model)
	}
	add("control", control, "; the rig directs by itself and keeps trying")
	if t.ModelUsed {
		add("model", model, "; the built-in rules are deciding")
	}
	add("config", strings.TrimSpace(strings.Join(misfits, "\n")+"\n"+t.Stories), "")
	return all
}
