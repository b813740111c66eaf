package planner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

func TestAMistakeIsFoundOnEveryRigAndALackOnlyOnOne(t *testing.T) {
	rig := racetest.Rig(sequence.Setup{Segments: []sequence.Segment{{Sequence: "x"}}})
	rig.Capabilities.Drivers = []sequence.Competitor{{CarNumber: "7"}}
	for _, c := range []struct {
		intent, payload, cause string
		anyRig                 bool
	}{
		{"broadcast.showLiveCam", `"carNum": "7", "camGroup": "role:areial"`, `did you mean "role:aerial"`, true},
		{"overlay.show", `"overlayId": "captoin"`, `no graphic "captoin"`, true},
		{"system.wait", `"durationMs": -5000`, "found -5000", true},
		{"system.wait", `"durationMs": "ten seconds"`, "expected number", true},
		{"system.executeSequence", `"sequenceId": "intro"`, `no sequence "intro"`, true},
		{"broadcast.showLiveCam", `"carNum": "7", "camGroup": "Drone"`, `no camera "Drone"`, false},
		{"broadcast.showLiveCam", `"carNum": "999"`, `no car has the number "999"`, false},
		{"obs.switchScene", `"sceneName": "Sponsor"`, `no scene "Sponsor"`, false},
	} {
		file := fmt.Sprintf(`{"id": "x", "steps": [{"id": "a", "intent": %q, "payload": {%s}}]}`, c.intent, c.payload)
		s := racetest.Must(sequence.ReadSequence(strings.NewReader(file), "x.json"))(t)
		if here := fmt.Sprint(planner.Check(s, nil, &rig)); !strings.Contains(here, "x.json: step a: ") || !strings.Contains(here, c.cause) {
			t.Errorf("on the rig, %s lacks %s", here, c.cause)
		}
		anywhere := planner.Check(s, nil, nil)
		if (len(anywhere) > 0) != c.anyRig || c.anyRig && (!anywhere[0].Mistake || !strings.Contains(anywhere[0].Cause, c.cause)) {
			t.Errorf("on any rig, %s gives %v", c.payload, anywhere)
		}
	}
}
