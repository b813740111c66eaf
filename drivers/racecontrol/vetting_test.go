package racecontrol_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/director/director/sequence"
)

const goodSequence = `{"id": "duel", "metadata": {"racePhase": "action", "durationRange": {"min": 8000, "max": 9000},
	"applicability": {"description": "A fight", "conditions": {"stories": ["battle"]}}}, "steps": [
	{"intent": "broadcast.showLiveCam", "payload": {"carNum": "${targetDriver}", "camGroup": "Blimp"}},
	{"intent": "communication.announce", "payload": {"message": "${target.name} attacks"}},
	{"intent": "system.wait", "payload": {"durationMs": "${durationMs}"}, "metadata": {"holdHint": {"minMs": 4000, "maxMs": 6000}}}]}`

// first begins a list of steps with one.
func first(intent, payload string) string {
	return `"steps": [{"intent": "` + intent + `", "payload": {` + payload + `}},`
}

func TestASequenceThatIsCalledMustBeThere(t *testing.T) {
	s := newSite(t, nil)
	caller := `{"id": "show", ` + strings.TrimSuffix(first("system.executeSequence", `"sequenceId": "intro"`), ",") + `]}`
	intro := `{"id": "intro", "steps": [{"intent": "obs.switchScene", "payload": {"sceneName": "Intro"}}]}`
	s.send("POST /api/library", "["+caller+","+intro+"]").want(200).without("warnings")
	s.send("PUT /api/library/show", caller).want(200)
	s.send("DELETE /api/library/intro", nil).want(409, `\"show\" calls`)
	s.send("DELETE /api/library/intro?unchecked=true", nil).want(204)

	t.Log("a stored mistake is still served, and bars no other import")
	s.send("GET /api/library/show", nil).want(200, "intro")
	s.send("POST /api/library", goodSequence).want(200).without("warnings")
}

func TestAnImportIsChecked(t *testing.T) {
	s := newSite(t, nil)
	s.send("POST /api/library", goodSequence).want(200).without("warnings")
	kept := s.send("GET /api/library", nil).Body.String()
	for _, c := range []struct{ right, wrong, cause string }{
		{"broadcast.showLiveCam", "broadcast.showLiveCamera", `did you mean \"broadcast.showLiveCam\"`},
		{"system.wait", "sytem.wait", `step 3: unknown intent`},
		{`"battle"`, `"batle"`, `did you mean \"battle\"`},
		{`"action"`, `"acton"`, `did you mean \"action\"`},
		{"${targetDriver}", "${targetDrivr}", `did you mean \"targetDriver\"`},
		{"${targetDriver}", "${car}", "no default"},
		{"${target.name}", "${target.nmae}", `did you mean \"target.name\"`},
		{`"minMs": 4000`, `"minMs": 7000`, "step 3: holdHint has minMs 7000 over maxMs 6000"},
		{"Blimp", "role:areial", `step 1: cameras have no \"role:areial\"; did you mean \"role:aerial\"`},
		{`"steps": [`, first("obs.switchScene", `"sceneName": "role:mian"`), `did you mean \"role:main\"`},
		{`"steps": [`, first("overlay.show", `"overlayId": "captoin"`), `no graphic \"captoin\"`},
		{`"${durationMs}"`, "-5000", "found -5000"},
		{`"${durationMs}"`, `"ten seconds"`, "expected number"},
		{`"steps": [`, first("system.executeSequence", `"sequenceId": "intro"`), `the library has no sequence \"intro\"`},
		{`"steps": [`, first("system.executeSequence", `"sequenceId": "duel"`), "does one play itself?"},
		{`"min": 8000`, `"min": 9500`, "min 9500 over max 9000"},
	} {
		bad := strings.Replace(goodSequence, c.right, c.wrong, 1)
		s.send("POST /api/library", bad).want(400, `\"duel\"`, c.cause)
		s.send("PUT /api/library/duel", bad).want(400, c.cause)
		s.send("POST /api/library?dryRun=true&unchecked=true", bad).want(200, c.cause, `"replaced":["duel"]`)
	}
	s.send("GET /api/library", nil).want(200, kept)
	s.send("POST /api/library", goodSequence).want(200).without("replaced")

	command := "POST /api/director/v1/sessions/" + s.newSession(object{"name": "x"}) + "/commands"
	s.send(command, object{"intent": "overlay.show", "payload": object{"overlayId": "captoin"}}).want(400, "no graphic")
	s.send(command, object{"intent": "overlay.show", "payload": object{"overlayId": "ticker", "extensionId": "theirs"}}).want(201)

	t.Log("what a program's own devices and stories could make right is only doubted")
	for right, odd := range map[string]string{"communication.announce": "lights.flash", "target.name": "target.tyres", "camGroup": "camGrop"} {
		s.send("POST /api/library", strings.Replace(goodSequence, right, odd, 1)).want(200, "warnings", odd, `"replaced":["duel"]`)
	}
}

func TestTheSampleLibraryPassesTheCheck(t *testing.T) {
	samples, err := sequence.LoadLibrary("../../sequence/testdata/library")
	check(t, err)
	file, err := json.Marshal(samples)
	check(t, err)
	newSite(t, nil).send("POST /api/library", string(file)).want(200).without(`"imported":0`)
}
