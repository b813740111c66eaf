package desk

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const form = "application/x-www-form-urlencoded"

func (r *rig) post(call string) director.View {
	r.t.Helper()
	if status, body := ask(r.desk, "POST", "/api/"+call, ""); status != 200 {
		r.t.Fatalf("%s gives %d: %s", call, status, body)
	}
	return r.View()
}

func TestControlsMoveTheDirector(t *testing.T) {
	r := startRig(t, setup{library: []sequence.PortableSequence{long("intro", cut())}})
	want := func(what string, holds bool) {
		t.Helper()
		if !holds {
			t.Fatalf("%s did not act; on air is %+v", what, r.View().OnAir)
		}
	}
	car := r.offAirCar()
	want("take", r.post("take?Car=+%23"+car).OnAir.Story.Subject() == car)
	want("hold", r.post("hold").Held && r.post("hold?on=TRUE").Held && !r.post("hold").Held)
	r.until("the cut", func(v director.View) bool { return v.Program.Car == car })
	want("interview", r.post("interview").Interview == car && r.post("interview?on=true").Interview == car && r.post("interview").Interview == "")
	r.post("take?camera=cockpit&car=" + car)
	r.until("the chosen camera", func(v director.View) bool { return v.Shot.Car == car && v.Shot.Camera == "Cockpit" })
	want("fire", r.post("fire?id=intro").OnAir.Sequence.Name == "intro")
	car = r.until("the cut", func(v director.View) bool { return len(v.OnAir.Shots) > 0 }).Shot.Car
	want("feature", slices.Contains(r.post("feature").Featured, car) && len(r.post("feature?car="+car).Featured) == 0)
	r.post("like")
	want("skip", r.post("skip").OnAir.Story.Subject() != car)
	want("replay", r.post("replay").OnAir.Story.Kind == sequence.StoryReplay)
	want("story", r.post("story?kind=Leader&car="+car).OnAir.Story.Kind == sequence.StoryLeader)
	want("replay of a moment", r.post(fmt.Sprintf("story?kind=replay&car=%s&time=30", car)).OnAir.Story.Time == 30)
	for _, event := range []phase.EventKind{phase.EventPitStop, phase.EventFastestLap, phase.EventFinish} {
		story := r.post(fmt.Sprintf("story?kind=replay&car=%s&event=%s&time=35", car, event)).OnAir.Story
		want("replay of a "+string(event), story.Kind == sequence.StoryReplay && story.Event == event)
	}
	for _, call := range []string{"story?rank=1", "next"} {
		want("off", r.post("mode?to=OFF").OnAir == nil)
		want(call, r.post(call).OnAir != nil)
		r.post("mode?to=auto")
	}

	status, _ := ask(r.desk, "POST", "/api/mode", "to=suggest", "Content-Type", form)
	want("a form", status == 200 && r.View().Mode == director.Suggest)
	suggestion := r.until("a suggestion", func(v director.View) bool { return v.Suggested && len(v.OnAir.Shots) > 0 }).OnAir.Story
	status, _ = ask(r.desk, "POST", "/api/accept?car=9999", "")
	want("refusing a shot that is no longer suggested", status == 409 && r.View().Suggested)
	v := r.post("next")
	want("accepting", !v.Suggested && v.OnAir.Story.Subject() == suggestion.Subject())
	status, _ = ask(r.desk, "POST", "/api/next", "")
	want("refusing a second press", status == 409 && r.View().OnAir.Sequence.ID == v.OnAir.Sequence.ID)
}

func TestRefusalsNameTheirCause(t *testing.T) {
	r := startRig(t, setup{})
	for _, c := range []struct {
		call, body, kind string
		status           int
		says             string
	}{
		{call: "take", status: 400, says: "?car=7"},
		{call: "take?car=9999", status: 409, says: `no car has the number "9999"`},
		{call: "take?car=%zz", status: 400, says: "query or a form"},
		{call: "take?car=" + strings.Repeat("7", 5000), status: 400, says: "4 KiB"},
		{call: "take", body: "car=" + strings.Repeat("7", 5000), kind: form, status: 400, says: "4 KiB"},
		{call: "hold", body: `{"on": false}`, kind: "application/json", status: 400, says: "not a form"},
		{call: "hold", body: `{"on": false}`, kind: form, status: 400, says: `takes no argument`},
		{call: "feature?number=7", status: 400, says: `takes no argument "number"; did you mean`},
		{call: "hold?on=maybe", status: 400, says: "true or false"},
		{call: "story?rank=0", status: 400, says: "?rank=1"},
		{call: "story?rank=500", status: 409, says: "there are only"},
		{call: "story?kind=batle", status: 400, says: `did you mean "battle"`},
		{call: "story?kind=replay&car=1", status: 400, says: "session time"},
		{call: "story?kind=replay&car=1&time=NaN", status: 400, says: "session time"},
		{call: "fire", status: 400, says: "?id="},
		{call: "fire?id=nothing", status: 409, says: `no sequence "nothing"`},
		{call: "mode?to=manual", status: 400, says: "?to=suggest"},
		{call: "mode?to=off&before=1000", status: 409, says: "too late"},
		{call: "skip?before=soon", status: 400, says: "Unix time"},
		{call: "graphic?id=weather", status: 400, says: "standings"},
		{call: "graphic?id=caption", status: 400, says: "needs its words"},
		{call: "graphic?id=grid", status: 409, says: "before a race starts"},
		{call: "graphic?id=championship", status: 409, says: "no championship"},
		{call: "graphic?id=winner", status: 409, says: "nobody has won"},
		{call: "graphic?id=fastest-lap", status: 409, says: "lap time"},
		{call: "graphic?id=pole", status: 409, says: "qualifying"},
		{call: "take?camera=blimpp", status: 409, says: `did you mean "Blimp"`},
		{call: "interview?car=9999", status: 409, says: "no car has"},
		{call: "like", body: "{}", kind: "application/json", status: 200, says: "ok"},
		{call: "like", body: "{}", kind: form, status: 200, says: "ok"},
	} {
		status, body := ask(r.desk, "POST", "/api/"+c.call, c.body, "Content-Type", c.kind)
		if status != c.status || !strings.Contains(body, c.says) {
			t.Errorf("%.40s gives %d %q; want %d %q", c.call, status, body, c.status, c.says)
		}
	}
}

func TestControlsRefuseOffAir(t *testing.T) {
	_, k := idle(t, nil)
	for _, call := range []string{"take?car=7", "next", "hold", "skip", "replay", "like", "feature", "fire?id=intro"} {
		if status, body := ask(k, "POST", "/api/"+call, ""); status != 409 || !strings.Contains(body, "simulator") {
			t.Errorf("%s gives %d %q", call, status, body)
		}
	}
}
