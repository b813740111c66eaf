package main

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/director/director/internal/harness/pgtest"
	"github.com/director/director/sequence"
)

type outcome struct {
	status int
	reply  []byte
}

// atOnce makes n calls together, on each server by turns.
func atOnce(t *testing.T, servers []*process, n int, call string, body func(i int) object, headers ...string) []outcome {
	outcomes, ready := make([]outcome, n), make(chan struct{})
	var all sync.WaitGroup
	for i := range outcomes {
		all.Go(func() {
			<-ready
			var err error
			if outcomes[i].status, outcomes[i].reply, err = servers[i%len(servers)].try(web, call, body(i), headers...); err != nil {
				t.Error(err)
			}
		})
	}
	close(ready)
	all.Wait()
	return outcomes
}

// oneWins returns the one success among outcomes that are otherwise conflicts.
func oneWins(t *testing.T, outcomes []outcome) []byte {
	t.Helper()
	won := slices.DeleteFunc(outcomes, func(o outcome) bool { return o.status == 409 })
	if len(won) != 1 || won[0].status != 200 {
		t.Fatalf("%d calls were not refused: %.1000s", len(won), fmt.Sprint(won))
	}
	return won[0].reply
}

func TestTwoServersShareOnePostgreSQL(t *testing.T) {
	db := pgtest.URL(t)
	servers := []*process{start(t, adminToken, "-db", db), start(t, adminToken, "-db", db)}
	for round := range 3 {
		session := servers[round%2].newSession()
		path := directorPath(session)
		checkin := read[struct{ CheckinID string }](t, oneWins(t, atOnce(t, servers, 50, "POST "+path+"/checkin", func(i int) object {
			return object{"directorId": fmt.Sprint("d_inst_", i), "capabilities": object{}, "raceContext": leaderboard(5)}
		}))).CheckinID

		var queued, delivered []string
		for _, o := range atOnce(t, servers, 10, "POST "+path+"/commands", func(i int) object {
			return object{"intent": "system.log", "payload": object{"message": fmt.Sprint(i)}}
		}) {
			queued = append(queued, read[struct{ ID string }](t, o.reply).ID)
		}
		oneWins(t, atOnce(t, servers, 20, "PATCH /api/sessions/"+session, func(i int) object { return object{"summary": fmt.Sprint("by ", i), "version": 1} }))
		for _, o := range atOnce(t, servers, 50, "POST "+path+"/sequences/next", func(int) object { return object{"raceContext": leaderboard(5)} }, "X-Checkin-Id", checkin) {
			if o.status != 200 {
				t.Fatalf("a poll got %d %s", o.status, o.reply)
			}
			for _, step := range read[sequence.PortableSequence](t, o.reply).Steps {
				if step.Intent == sequence.IntentLog {
					delivered = append(delivered, step.ID)
				}
			}
		}
		if slices.Sort(queued); !slices.Equal(queued, slices.Sorted(slices.Values(delivered))) {
			t.Errorf("commands %q were queued, and %q delivered", queued, delivered)
		}
		// Fifty polls saw the new summary, and one of them planned for it.
		if plan := read[sequence.Plan](t, servers[1].must("GET /api/sessions/"+session+"/plan", nil)); plan.Revision != 2 {
			t.Errorf("the plan's revision is %d, want 2", plan.Revision)
		}
	}
}
