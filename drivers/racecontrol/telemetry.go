package racecontrol

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/director/director/drivers/racecontrol/internal/original"
)

const maxEvents = 200

type telemetryBatch struct {
	Events []rawJSON[original.TelemetryEvent] `json:"events"`
}

type telemetryReply struct {
	Accepted   int           `json:"accepted"`
	Duplicates int           `json:"duplicates"`
	Invalid    int           `json:"invalid"`
	Results    []eventResult `json:"results"`
}

type eventResult struct {
	ID     string `json:"id"`
	Status string `json:"status" enum:"accepted,duplicate,invalid"`
	Error  string `json:"error,omitempty"`
}

// addTelemetry answers for each event alone: the client sends a batch again for ever after any refusal but a 400.
func (h *Handler) addTelemetry(ctx context.Context, c *call, in telemetryBatch) (telemetryReply, error) {
	if err := invalid(atMost("events", len(in.Events), maxEvents)); err != nil {
		return telemetryReply{}, err
	}
	events, results := make([]original.TelemetryEvent, len(in.Events)), make([]eventResult, len(in.Events))
	bySession := map[string][]int{}
	for i, raw := range in.Events {
		e := &events[i]
		err := cmp.Or(json.Unmarshal(raw.RawMessage, e), required("id", e.ID, maxName), required("type", e.Type, maxName),
			required("raceSessionId", e.RaceSessionID, maxName), fits("car", e.Car.CarNumber+e.Car.DriverName, maxName))
		if results[i] = (eventResult{ID: e.ID, Status: "invalid"}); err != nil {
			results[i].Error = err.Error()
		} else {
			bySession[e.RaceSessionID] = append(bySession[e.RaceSessionID], i)
		}
	}
	for id, indexes := range bySession {
		err := c.find(ctx, id)
		if err == nil {
			_, err = c.inboxes().Update(ctx, id, func(inbox *original.Inbox, _ bool) error {
				for _, i := range indexes {
					if results[i].Status = "duplicate"; inbox.Add(events[i]) {
						results[i].Status = "accepted"
					}
				}
				return nil
			})
		}
		if unknown, ok := errors.AsType[*refusal](err); ok {
			for _, i := range indexes {
				results[i].Error = unknown.Error()
			}
		} else if err != nil {
			return telemetryReply{}, err
		}
	}
	counts := map[string]int{}
	for _, r := range results {
		counts[r.Status]++
	}
	return telemetryReply{counts["accepted"], counts["duplicate"], counts["invalid"], results}, nil
}
