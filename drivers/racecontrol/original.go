package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/original"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/executor"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// originalDecisionWithin is how long the original client's last shot may have to stay up.
const originalDecisionWithin = 4 * time.Second

type checkinRequest struct {
	DirectorID   string                               `json:"directorId"`
	Capabilities original.ClientCapabilities          `json:"capabilities"`
	Sequences    []rawJSON[sequence.PortableSequence] `json:"sequences,omitempty"`
	RaceContext  original.ClientContext               `json:"raceContext,omitzero"`
}

type checkinReply struct {
	Status        string        `json:"status"`
	CheckinID     string        `json:"checkinId"`
	TTLSeconds    int           `json:"checkinTtlSeconds"`
	SessionConfig sessionConfig `json:"sessionConfig"`
	Warnings      []string      `json:"warnings,omitempty"`
}

type sessionConfig struct {
	openSession
	Simulator    string             `json:"simulator"`
	Drivers      []configuredDriver `json:"drivers"`
	OBSScenes    []string           `json:"obsScenes"`
	TimingConfig timingConfig       `json:"timingConfig"`
}

type configuredDriver struct {
	DriverID    string `json:"driverId"`
	CarNumber   string `json:"carNumber"`
	RigID       string `json:"rigId"`
	OBSSceneID  string `json:"obsSceneId" doc:"The scene's name."`
	DisplayName string `json:"displayName,omitempty"`
}

type timingConfig struct {
	IdleRetryIntervalMs int `json:"idleRetryIntervalMs"`
	RetryBackoffMs      int `json:"retryBackoffMs"`
}

func (h *Handler) originalCheckIn(ctx context.Context, c *call, in checkinRequest) (checkinReply, error) {
	reply := checkinReply{Status: "standby", TTLSeconds: int(math.Ceil(h.opts.Lease.Seconds()))}
	brief := planner.Brief{Session: timing.Session{Session: in.RaceContext.Session()}, RedFlag: in.RaceContext.Red()}
	equip(&brief, in.Capabilities)
	for i, raw := range in.Sequences {
		if s, err := readSequence(raw.RawMessage, fmt.Sprint("sequence ", i+1)); err != nil {
			reply.Warnings = append(reply.Warnings, err.Error())
		} else {
			brief.Library = append(brief.Library, s)
		}
	}
	st, err := c.checkIn(ctx, lease{Holder: api.Holder{DirectorID: in.DirectorID}, Original: true}, brief)
	if err != nil {
		return reply, err
	}
	warnings, err := c.sessionWarnings(ctx, &st)
	s := &c.session
	reply.CheckinID, reply.Warnings = st.Lease.ID, append(reply.Warnings, warnings...)
	reply.SessionConfig = sessionConfig{
		openSession: openSession{s.ID, s.CenterID, s.Name, s.Status}, Simulator: "iRacing", Drivers: []configuredDriver{},
		OBSScenes: orEmpty(c.assumed(st.Stage).Scenes), TimingConfig: timingConfig{2000, 2000},
	}
	for _, d := range s.Drivers {
		reply.SessionConfig.Drivers = append(reply.SessionConfig.Drivers, configuredDriver{driverID(&d), d.CarNumber, d.RigID, sceneName(&c.center.Center, d.OBSSceneID), d.DisplayName})
	}
	return reply, err
}

func equip(brief *planner.Brief, c original.ClientCapabilities) {
	brief.Rig.Capabilities, brief.Session.Cars = c.Usable(), nil
	for _, d := range c.Drivers {
		brief.Session.Cars = append(brief.Session.Cars, timing.Entry{Number: d.CarNumber, Driver: d.UserName, Model: d.CarName})
	}
}

type refreshRequest struct {
	Capabilities original.ClientCapabilities `json:"capabilities"`
}

type refreshReply struct {
	PlanRevision int `json:"planRevision"`
}

func (h *Handler) originalRefresh(ctx context.Context, c *call, in refreshRequest) (refreshReply, error) {
	st, err := c.change(ctx, func(st *state, w *writes) error {
		if c.holds(st) != nil || !st.Lease.Original {
			// Only a 404 makes the client forget its check-in.
			return refusef(http.StatusNotFound, "there is no such check-in; check in again")
		}
		brief, _, err := getOrZero(ctx, c.briefs(), c.session.ID)
		equip(&brief, in.Capabilities)
		if err = cmp.Or(err, invalid(checkBrief(&brief))); err != nil {
			return err
		}
		h.renew(st)
		return c.keepBrief(ctx, st, w, brief)
	})
	if err == nil {
		st, err = c.keepPlanned(ctx, st)
	}
	return refreshReply{st.Plan.Revision}, err
}

type nextRequest struct {
	RaceContext    original.ClientContext `json:"raceContext"`
	Intents        []string               `json:"intents,omitempty"`
	LastSequenceID string                 `json:"lastSequenceId,omitempty"`
}

func (h *Handler) originalNext(ctx context.Context, c *call, in nextRequest) (s sequence.PortableSequence, err error) {
	sample, id := &in.RaceContext, h.newID("seq")
	err = invalid(atMost("drivers", len(sample.Drivers), timing.MaxCars), fits("trackName", sample.TrackName, maxName))
	if err = cmp.Or(c.errOver(http.StatusGone), err); err != nil {
		return s, err
	}
	st, err := c.heardFrom(ctx, sample)
	if err != nil {
		return s, err
	}
	if s, err = c.directOriginal(ctx, &st, id, &in); err != nil {
		return s, err
	}
	// Commands are taken last, since this client cannot ask for a reply again.
	if len(st.Commands) > 0 {
		st, err = c.change(ctx, func(st *state, _ *writes) error {
			st.deliver(id)
			return c.holds(st)
		})
		if err != nil {
			return s, err
		}
	}
	if len(s.Steps) == 0 && len(st.Commands) == 0 {
		return s, notYet()
	}
	if len(s.Steps) == 0 {
		s = sequence.PortableSequence{ID: id, Name: "Commands", Metadata: sequence.Metadata{Source: sequence.OriginCommands}}
	}
	s = original.Playable(s, st.Stage.Cameras)
	for _, q := range slices.Backward(st.Commands) {
		s.Steps = slices.Insert(s.Steps, 0, stepOf(&q.Command))
	}
	s.Metadata.GeneratedAt = time.Now().UTC()
	return s, nil
}

// heardFrom renews the lease, and keeps the plan in step with the race.
func (c *call) heardFrom(ctx context.Context, sample *original.ClientContext) (state, error) {
	st, err := c.change(ctx, func(st *state, w *writes) error {
		if c.wasHolder(st) {
			// Any other refusal would be asked again for ever.
			return refusef(http.StatusGone, "this check-in has wrapped or been taken over")
		}
		if err := c.holds(st); err != nil {
			return err
		}
		switch {
		case !sample.Empty() && (st.Session != sample.Session() || st.RedFlag != sample.Red()):
			st.Session, st.RedFlag = sample.Session(), sample.Red()
		case c.h.renewalDue(st):
			w.routine(c.h)
		default:
			return errUnchanged
		}
		c.h.renew(st)
		return nil
	})
	if err != nil {
		return st, err
	}
	return c.keepPlanned(ctx, st)
}

// directOriginal decides, and records that and the fate of the last sequence in one write.
// The sequence has no steps when there is nothing to show.
func (c *call) directOriginal(ctx context.Context, st *state, id string, in *nextRequest) (s sequence.PortableSequence, err error) {
	memory, _, err := getOrZero(ctx, c.memories(), c.session.ID)
	if err != nil {
		return s, err
	}
	inbox, _, err := getOrZero(ctx, c.inboxes(), c.session.ID)
	if err != nil {
		return s, err
	}
	aired := memory.Advance(&in.RaceContext, in.LastSequenceID, time.Now())
	if !in.RaceContext.Empty() {
		config, stage := c.config(), c.assumed(st.Stage)
		if config.League, err = c.league(ctx); err != nil {
			return s, err
		}
		in.RaceContext.Rename(config.League)
		stage.Intents = slices.DeleteFunc(slices.Clone(stage.Intents), func(intent string) bool {
			return len(in.Intents) > 0 && !slices.Contains(in.Intents, intent)
		})
		q := wire.Question{
			ID: id, Race: memory.Race(&in.RaceContext, &inbox), Style: config.Style, Stage: stage, Setup: config.Setup,
			Scene: memory.Shot().Scene, History: memory.History, MaxMs: original.MaxMs,
		}
		r := q.Request()
		if err := c.complete(ctx, st, &r); err != nil {
			return s, err
		}
		if d, err := c.decide(ctx, r, originalDecisionWithin); err == nil {
			s, aired = d.Sequence, append(aired, memory.Send(d, &r.Rig))
		} else if !errors.Is(err, executor.ErrNothingToShow) {
			return s, err
		}
	}
	w := c.h.writes()
	write(w, c.memories(), c.session.ID, store.AnyVersion, memory)
	return s, cmp.Or(c.keepReport(ctx, w, st.Lease.Broadcast, false, director.Report{Aired: aired}), w.commit(ctx))
}

func (h *Handler) originalTemplates(ctx context.Context, c *call, _ none) ([]original.ClientTemplate, error) {
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	if err == nil {
		st, err = c.keepPlanned(ctx, st)
	}
	if err != nil {
		return nil, err
	}
	// The client keeps the first list that it gets, so it is told to wait for the model's.
	if !st.Plan.ByPlanner && time.Now().Before(st.Planning.ClaimedUntil) {
		return nil, notYet()
	}
	p, err := c.plan(ctx, &st)
	rig := sequence.Rig{Capabilities: c.assumed(st.Stage).Capabilities(), Setup: c.config().Setup}
	templates := make([]original.ClientTemplate, len(p.Plan.Templates))
	for i, t := range p.Plan.Templates {
		templates[i] = original.Template(t, &rig, st.Stage.Cameras)
		// The check-in's id is the holder's proof, so it is only ever echoed.
		templates[i].RaceSessionID, templates[i].CheckinID = c.session.ID, c.checkinID()
	}
	return templates, err
}
