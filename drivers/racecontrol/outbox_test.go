package racecontrol_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racegen"
)

// goLive directs a race in a bubble's time, until stop.
func goLive(t *testing.T, c *client.Client) (score *scorecard.Recorder, stop func()) {
	race, err := racegen.Custom(racegen.Options{Seed: 1, Cars: 6, Minutes: 30, Hz: 2})
	check(t, err)
	score = &scorecard.Recorder{}
	c.ShareScorecard(score)
	d, err := director.New(sim.Paced(race, 1), &director.Options{Control: c, OnRace: score.Race, OnAired: score.Aired})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- d.Run(ctx) }()
	return score, func() {
		cancel()
		check(t, <-done)
	}
}

func filesIn(outbox, pattern string) []string {
	files, _ := filepath.Glob(filepath.Join(outbox, "*", pattern))
	return files
}

func TestHistoryOutlivesAnOutageAndTheRig(t *testing.T) {
	for name, upFor := range map[string]time.Duration{"the server goes in mid-race": time.Minute, "the server is never reached": 0} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, log := newSite(t, nil), &bytes.Buffer{}
				opts := client.Options{Outbox: t.TempDir(), Logger: slog.New(slog.NewTextHandler(log, nil))}
				session := s.newSession(nil)
				s.down.Store(upFor == 0)
				score, stop := goLive(t, s.client(session, opts))
				time.Sleep(upFor)
				s.down.Store(true)
				time.Sleep(3 * time.Minute)
				stop()
				_, said, _ := strings.Cut(log.String(), "has not reached Race Control")
				if !strings.Contains(said, "sequences=") || strings.Contains(said, "sequences=0") {
					t.Fatalf("what is left is not counted: %s", log)
				}
				for _, file := range filesIn(opts.Outbox, "*") {
					if data, _ := os.ReadFile(file); bytes.Contains(data, []byte(adminToken)) {
						t.Fatal("the token is in the outbox")
					}
				}

				t.Log("a week later, the same PC joins another session")
				time.Sleep(7 * 24 * time.Hour)
				s.down.Store(false)
				next := s.client(s.newSession(nil), opts)
				checkIn(t, next, rigBrief())
				beat(t, next, 3*time.Second)
				wantHistory(t, s.history(session), score.History())
				s.send("GET /api/sessions/"+session, nil).want(200, `"status":"completed"`)
				s.send("GET /api/sessions/"+session+"/scorecard", nil).want(200, `"result":{`, `"hasReport":true`)
				if left := filesIn(opts.Outbox, "*"); len(left) > 0 || !strings.Contains(log.String(), "kept has reached") {
					t.Errorf("%q are left, and the log is %s", left, log)
				}
			})
		})
	}
}

func TestARigThatWasShutOutUploadsNothingOfThatTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		session := s.newSession(nil)
		holder := s.client(session, client.Options{Name: "Holder"})
		checkIn(t, holder, rigBrief())
		beat(t, holder, time.Second)

		// The standby cannot reach the server at first, and is then refused.
		apart, outbox := *s, t.TempDir()
		apart.down = new(atomic.Bool)
		apart.down.Store(true)
		score, stop := goLive(t, apart.client(session, client.Options{Outbox: outbox}))
		beat(t, holder, time.Minute)
		apart.down.Store(false)
		beat(t, holder, time.Minute)
		check(t, holder.Wrap(t.Context()))
		shutOut := len(score.History())
		time.Sleep(time.Minute)
		stop()
		wantHistory(t, s.history(session), score.History()[shutOut:])
		if shutOut < 5 || len(filesIn(outbox, "*.refused")) == 0 || len(filesIn(outbox, "*.json")) > 0 {
			t.Errorf("%d sequences aired while it was shut out, and the outbox holds %q", shutOut, filesIn(outbox, "*"))
		}
	})
}

func TestAnOutboxThatFailsLosesNothing(t *testing.T) {
	s, dir := newSite(t, nil), t.TempDir()
	session := s.newSession(nil)
	check(t, os.WriteFile(filepath.Join(dir, "a file"), nil, 0o600))
	blocked := s.client(session, client.Options{Outbox: filepath.Join(dir, "a file")})
	checkIn(t, blocked, rigBrief())
	s.down.Store(true)
	if _, err := blocked.Report(t.Context(), airedAs("a")); err == nil || errors.Is(err, director.ErrNoResend) {
		t.Fatalf("a report that was not kept is given up: %v", err)
	}

	t.Log("a damaged file does not hold up the others")
	c := s.client(session, client.Options{Outbox: dir, Force: true})
	s.down.Store(false)
	checkIn(t, c, rigBrief())
	s.down.Store(true)
	if _, err := c.Report(t.Context(), airedAs("b")); !errors.Is(err, director.ErrNoResend) {
		t.Fatal(err)
	}
	check(t, os.WriteFile(filepath.Join(filepath.Dir(filesIn(dir, "*.json")[0]), "a.json"), []byte(`{"sess`), 0o600))
	s.down.Store(false)
	check(t, c.Wrap(t.Context()))
	wantHistory(t, s.history(session), airedAs("b").Aired)
}
