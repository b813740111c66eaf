// Package modeltest tests the model planner and executor through the real adapters. Beside the
// core, these tests would make every importer fetch the adapters' modules.
package modeltest

import (
	"slices"
	"testing"

	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

func brief() planner.Brief {
	return planner.Brief{Session: racetest.NewScript(6, 0).Session, Rig: racetest.Rig(racetest.Setup())}
}

func builtin(t *testing.T, b planner.Brief) sequence.Plan {
	return racetest.Must(planner.Builtin{}.Plan(t.Context(), b))(t)
}

func named(plan sequence.Plan, name string) *sequence.Template {
	if at := slices.IndexFunc(plan.Templates, func(t sequence.Template) bool { return t.Name == name }); at >= 0 {
		return &plan.Templates[at]
	}
	return nil
}

func request(t testing.TB, race phase.RaceContext, setup sequence.Setup) executor.Request {
	rig := racetest.Rig(setup)
	// The plan is a full race's whatever the session, so that only the executor keeps templates out.
	plan := racetest.Must(planner.Builtin{}.Plan(t.Context(), planner.Brief{Rig: rig}))(t)
	return executor.Request{Race: race, Rig: rig, Plan: plan}
}

// broadcast lets each decision play out on a race that stands still.
func broadcast(t testing.TB, r *executor.Request, count int) []sequence.Aired {
	for range count {
		d := racetest.Must(executor.Rules{}.Next(t.Context(), *r))(t)
		a := sequence.Aired{Decision: d, Start: r.Race.Time, Ending: sequence.Completed}
		shot := sequence.Shot{}
		for _, step := range d.Sequence.Steps {
			if shot = shot.After(r.Race.Time, &r.Rig, step); step.Wait() > 0 {
				a.Shots, r.Race.Time = append(a.Shots, shot), r.Race.Time+step.Wait().Seconds()
			} else if step.Intent == sequence.IntentAnnounce {
				a.Spoken = append(a.Spoken, step.Payload.Text("message"))
			}
		}
		a.End = r.Race.Time
		r.History = append(r.History, a)
	}
	return r.History
}
