package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// A watched Control notes how the server has been answering reports.
type watched struct {
	director.Control
	mu             sync.Mutex
	taken, refused int
	acknowledged   []string
}

func (w *watched) Report(ctx context.Context, r director.Report) (director.Orders, error) {
	orders, err := w.Control.Report(ctx, r)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.refused++
		return orders, err
	}
	w.taken++
	for _, a := range r.Aired {
		w.acknowledged = append(w.acknowledged, a.Sequence.ID)
	}
	return orders, nil
}

func (w *watched) seen() (taken, refused int, acknowledged []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.taken, w.refused, slices.Clone(w.acknowledged)
}

func (p *process) confirmed(session string) (ids []string) {
	for _, a := range read[[]sequence.Aired](p.t, p.must("GET /api/sessions/"+session+"/history?limit=1000", nil)) {
		if !a.Unconfirmed {
			ids = append(ids, a.Sequence.ID)
		}
	}
	return ids
}

func missing(want, have []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(id string) bool { return slices.Contains(have, id) })
}

func TestARaceGoesOnWhileTheServerIsKilled(t *testing.T) {
	const speed = 20
	db := filepath.Join(t.TempDir(), "control.db")
	server := start(t, adminToken, "-db", db)
	session := server.newSession()
	client, err := racecontrol.NewClient(server.url, session, adminToken, nil)
	check(t, err)
	race, err := synthetic.Custom(synthetic.Options{Seed: 1, Cars: 12, Minutes: 120})
	check(t, err)
	control, recorder := &watched{Control: client}, &scorecard.Recorder{}
	d, err := director.New(sim.Paced(race, speed), &director.Options{Control: control, Speed: speed, OnRace: recorder.Race, OnAired: recorder.Aired})
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan error, 1)
	go func() { done <- d.Run(ctx) }()
	recovered := func() {
		taken, _, acknowledged := control.seen()
		eventually(t, "the rig's reports are taken", func() bool {
			now, _, more := control.seen()
			return now > taken+1 && len(more) > len(acknowledged)
		})
	}

	var written []string
	for range 2 {
		recovered()
		// Writes are in flight at the moment of the kill.
		made := make(chan string)
		go func(server *process) {
			defer close(made)
			for {
				name := fmt.Sprint("write ", time.Now().UnixNano())
				if status, _, _ := server.try(web, "POST /api/sessions", object{"name": name}); status != 201 {
					return
				}
				made <- name
			}
		}(server)
		var killing sync.WaitGroup
		before := len(written)
		for name := range made {
			if written = append(written, name); len(written) == before+30 {
				killing.Go(server.kill)
			}
		}
		killing.Wait()
		_, refused, acknowledged := control.seen()
		aired := len(recorder.History())
		eventually(t, "the rig has directed alone", func() bool {
			_, now, _ := control.seen()
			return now > refused && len(recorder.History()) > aired+3
		})

		server = start(t, adminToken, "-db", db, "-listen", strings.TrimPrefix(server.url, "http://"))
		var names []string
		for _, s := range read[[]struct{ Name string }](t, server.must("GET /api/sessions?limit=1000", nil)) {
			names = append(names, s.Name)
		}
		if lost := append(missing(written, names), missing(acknowledged, server.confirmed(session))...); len(lost) > 0 {
			t.Errorf("acknowledged, and lost: %q", lost)
		}
	}
	recovered()
	stop()
	check(t, <-done)

	history, card := recorder.History(), recorder.Scorecard()
	var ids []string
	var longestGap float64
	for i, a := range history {
		if ids = append(ids, a.Sequence.ID); i > 0 {
			longestGap = max(longestGap, a.Start-history[i-1].End)
		}
	}
	t.Logf("%d sequences, %d by fallback, dead air %.2f%%, longest gap %.2f s, %d other writes", len(history), card.Fallbacks, *card.Race.DeadAir, longestGap, len(written))
	// The last shot may stay up for 3 s of race time while an answer is awaited, and a busy
	// machine's delays count twenty times over. Waiting out a call would take minutes of it.
	if *card.Race.DeadAir > 0.5 || longestGap > 10 {
		t.Error("there was dead air")
	}
	if lost := missing(ids, server.confirmed(session)); len(lost) > 0 {
		t.Errorf("aired, and not in the history: %q", lost)
	}
}
