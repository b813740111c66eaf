package rig

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/director/director"
)

// A trial is the latest self-test, as far as it has come.
type trial struct {
	Report
	Running bool `json:"running"`
}

var errTesting = errors.New("the self-test is running; wait for its end")

func (s *setup) testing() bool {
	t := s.trial.Load()
	return t != nil && t.Running
}

// startTrial hands the self-test to the broadcast, which will not close its devices before they have been put back.
func (s *setup) startTrial(*http.Request, []byte) (string, error) {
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
	mode := b.director.Glance().Mode
	b.memory.testing.Store(true)
	_ = b.director.SetMode(director.Off) // the mode is valid
	test := selfTest{devices: b.devices, delay: b.options.Delay, secrets: append(b.settings.secretValues(), s.rig.site.token)}
	test.found = func(Finding) {
		s.trial.Store(&trial{Running: true, Report: Report{Findings: slices.Clone(test.report.Findings)}})
	}
	report := test.run(ctx)
	if b.director.Glance().Mode == director.Off {
		_ = b.director.SetMode(mode)
	}
	b.memory.testing.Store(false)
	b.log.Info(report.Summary)
	s.trial.Store(&trial{Report: report})
}
