package main

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/director/director"
	"github.com/director/director/examples/internal/selftest"
)

// A trial is the latest self-test, as far as it has come.
type trial struct {
	Running bool             `json:"running"`
	Checks  []selftest.Check `json:"checks"`
	// The rest is set at the end. Report is the text to send with a bug report.
	Passed  bool   `json:"passed"`
	Summary string `json:"summary"`
	Report  string `json:"report"`
}

var errTesting = errors.New("the self-test is running; wait for its end")

func (s *setup) testing() bool {
	t := s.trial.Load()
	return t != nil && t.Running
}

// startTrial hands the self-test to the broadcast, which will not close its devices before they have been put back.
func (s *setup) startTrial(*http.Request) (string, error) {
	b, err := s.revive()
	if err != nil {
		return "", err
	}
	earlier := s.trial.Swap(&trial{Running: true})
	select {
	case b.errands <- func(ctx context.Context) { s.runTrial(ctx, b) }:
		return "", nil
	case <-time.After(surveyFor):
		s.trial.Store(earlier)
		return "", errors.New("the race has just ended; try again")
	}
}

// runTrial turns the director off for as long as the self-test works its devices.
func (s *setup) runTrial(ctx context.Context, b *broadcast) {
	mode := b.director.View().Mode
	_ = b.director.SetMode(director.Off) // the mode is valid
	report := selftest.Run(ctx, b.options.Devices, &selftest.Options{
		Delay: b.options.Delay, Secrets: append(b.flags.secrets.Values(), s.station.site.token),
		OnCheck: func(c selftest.Check) {
			s.trial.Store(&trial{Running: true, Checks: append(slices.Clip(s.trial.Load().Checks), c)})
		},
	})
	if b.director.View().Mode == director.Off {
		_ = b.director.SetMode(mode)
	}
	b.log.Info(report.Summary())
	s.trial.Store(&trial{Checks: report.Checks, Passed: report.Passed(), Summary: report.Summary(), Report: report.String()})
}
