package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	maxCommands, maxCommandText = 50, 4000
	// commandLife keeps an announcement from being made long after its moment.
	commandLife = 5 * time.Minute
)

type queuedCommand struct {
	api.Command
	// Delivery names the reply that carried it. It stays until the next one, in case that reply was lost.
	Delivery string `json:"delivery,omitempty"`
}

func (q queuedCommand) expired() bool { return time.Since(q.CreatedAt) > commandLife }

func stepOf(c *api.Command) sequence.Step {
	return sequence.Step{ID: c.ID, Intent: c.Intent, Payload: c.Payload}
}

// checkCommand passes the command through a gate, and keeps it as that spells it.
func checkCommand(in *api.CommandRequest) error {
	allowed := []string{sequence.IntentAnnounce, sequence.IntentTalkToChat, sequence.IntentShowOverlay, sequence.IntentHideOverlay, sequence.IntentLog}
	if in.Priority = cmp.Or(in.Priority, 5); in.Priority < 1 || in.Priority > 10 {
		return errors.New("priority must be from 1 to 10")
	}
	if !slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, in.Intent) }) {
		return fmt.Errorf("intent must be one of %s", strings.Join(allowed, ", "))
	}
	if err := fits("payload", fmt.Sprint(in.Payload), maxCommandText); err != nil {
		return err
	}
	gate := sequence.Gate{Rig: sequence.Rig{Capabilities: wire.Stage{Intents: allowed}.Capabilities()}}
	s, faults, err := gate.Sanitize(sequence.PortableSequence{Steps: []sequence.Step{{Intent: in.Intent, Payload: in.Payload}}})
	if len(faults) > 0 {
		return fmt.Errorf("payload: %w", faults[0].Err)
	}
	if err != nil {
		return err
	}
	in.Intent, in.Payload = s.Steps[0].Intent, s.Steps[0].Payload
	for _, f := range planner.Check(s, nil, nil) {
		if f.Mistake {
			return errors.New("payload: " + f.Cause)
		}
	}
	return nil
}

func (h *Handler) addCommand(ctx context.Context, c *call, in api.CommandRequest) (api.Command, error) {
	if err := cmp.Or(invalid(checkCommand(&in)), c.errOver(http.StatusGone)); err != nil {
		return api.Command{}, err
	}
	added := api.Command{ID: h.newID("cmd"), SessionID: c.session.ID, CommandRequest: in, CreatedAt: time.Now().UTC()}
	_, err := c.change(ctx, func(st *state, _ *writes) error {
		if err := c.holderCanRun(ctx, st, &in); err != nil {
			return err
		}
		st.Commands = slices.DeleteFunc(st.Commands, queuedCommand.expired)
		waiting := 0
		for _, q := range st.Commands {
			if q.Delivery == "" {
				waiting++
			}
		}
		if waiting >= maxCommands {
			r := refusef(http.StatusTooManyRequests, "%d commands are waiting, which is the limit; is a director checked in?", maxCommands)
			r.retryAfter = 10 * time.Second
			return r
		}
		st.Commands = append(st.Commands, queuedCommand{Command: added})
		slices.SortStableFunc(st.Commands, func(a, b queuedCommand) int { return cmp.Compare(a.Priority, b.Priority) })
		return nil
	})
	return added, err
}

// holderCanRun refuses a command that the director would drop without a word. With nobody checked in, any may wait.
func (b *scope) holderCanRun(ctx context.Context, st *state, in *api.CommandRequest) error {
	holder := st.holder()
	if holder == nil {
		return nil
	}
	brief, _, err := getOrZero(ctx, b.briefs(), b.session.ID)
	graphic := in.Intent == sequence.IntentShowOverlay || in.Intent == sequence.IntentHideOverlay
	switch who := cmp.Or(holder.DisplayName, holder.DirectorID); {
	case err != nil:
		return err
	case graphic && st.Lease.Original:
		// That client runs these itself, and need not list them.
		if in.Payload.Text("extensionId") == "" {
			return refusef(http.StatusUnprocessableEntity, "%s shows only the graphics of its extensions; add an extensionId to the payload", who)
		}
	case !brief.Rig.Serves(in.Intent):
		return refusef(http.StatusUnprocessableEntity, "%s cannot run %s: the device that serves it is missing, off or not connected", who, in.Intent)
	}
	return nil
}

// deliver leaves in the queue only the commands that go with this delivery, and reports whether it changed anything.
func (st *state) deliver(delivery string) (changed bool) {
	before := len(st.Commands)
	st.Commands = slices.DeleteFunc(st.Commands, func(q queuedCommand) bool { return q.expired() || q.Delivery != "" && q.Delivery != delivery })
	for i := range st.Commands {
		changed = changed || st.Commands[i].Delivery == ""
		st.Commands[i].Delivery = delivery
	}
	return changed || len(st.Commands) != before
}
