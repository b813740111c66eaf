package racecontrol_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/director/director/drivers/sim"
)

// An originalClient behaves as Sim RaceCenter's Director does, traps included, and fails the test where that would freeze.
type originalClient struct {
	*site
	path, id string
	// finished is the last sequence that it played, and ids all of them.
	finished string
	ids      map[string]bool
	// elapsed is the session time that it sends, unless a context has its own.
	elapsed float64
	events  int
}

func capabilities() object {
	var intents []object
	for intent, extension := range map[string]string{
		"broadcast.showLiveCam": "iracing", "broadcast.replayFromTo": "iracing", "broadcast.setReplayState": "iracing",
		"obs.switchScene": "obs", "communication.announce": "discord", "communication.talkToChat": "youtube", "overlay.show": "overlay", "overlay.hide": "overlay",
	} {
		intents = append(intents, object{"intent": intent, "extensionId": "director-" + extension, "active": true})
	}
	slices.SortFunc(intents, func(a, b object) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return object{
		"intents": intents, "cameraGroups": sim.UsualCameras(), "scenes": []any{"Race_Director", object{"name": "Rig 1 Onboard", "description": ""}},
		"connections": object{
			"director-iracing": object{"connected": true, "connectedSince": "2026-05-01T10:00:00.000Z"},
			"director-obs":     object{"connected": true}, "director-youtube": object{"connected": false},
		},
	}
}

func checkinBody(directorID string) object {
	return object{"directorId": directorID, "version": "0.2.1", "capabilities": capabilities(), "fromALaterClient": true}
}

func join(s *site, session, directorID string) *originalClient {
	s.t.Helper()
	return joinWith(s, session, checkinBody(directorID))
}

func joinWith(s *site, session string, body object, headers ...string) *originalClient {
	s.t.Helper()
	c := &originalClient{site: s, path: "/api/director/v1/sessions/" + session, ids: map[string]bool{}, elapsed: 600}
	c.id = s.send("POST "+c.path+"/checkin", body, headers...).want(200, `"status":"standby"`).text("checkinId")
	return c
}

// race is the middle of a race with no battle in it.
func race(flags string, cars ...string) object {
	var drivers []object
	for i, number := range cars {
		drivers = append(drivers, object{
			"carNumber": number, "pos": i + 1, "classPosition": i + 1, "driverName": "Driver " + number, "carClass": "",
			"lapsCompleted": 10, "bestLap": 90.5, "lastLap": 91, "isOnTrack": true, "gapToAhead": min(i, 1) * 4,
		})
	}
	return object{
		"sessionType": "Race", "sessionFlags": flags, "lapsRemain": -1, "timeRemainSec": 604800, "sessionTimeTotalSec": 604800,
		"carCount": len(cars), "leaderLap": 10, "trackName": "Zandvoort", "drivers": drivers,
	}
}

func (c *originalClient) next(context object) answer {
	c.t.Helper()
	context["sessionTimeElapsedSec"], context["contextTimestamp"] = math.Floor(c.elapsed), c.now().Format("2006-01-02T15:04:05.000Z")
	body := object{"raceContext": context, "intents": []string{
		"system.wait", "system.log", "broadcast.showLiveCam", "broadcast.replayFromTo", "obs.switchScene",
		"communication.announce", "communication.talkToChat", "overlay.show", "overlay.hide",
	}}
	if c.finished != "" {
		body["lastSequenceId"] = c.finished
	}
	return c.send("POST "+c.path+"/sequences/next?checkinId="+c.id, body, "X-Checkin-Id", c.id)
}

func (c *originalClient) now() time.Time {
	return time.Date(2026, 5, 1, 18, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed * float64(time.Second)))
}

// publish sends a telemetry event that happened some seconds ago.
func (c *originalClient) publish(kind, car string, ago float64) {
	c.t.Helper()
	c.events++
	event := object{
		"id": fmt.Sprint("event-", c.events), "raceSessionId": c.path[strings.LastIndex(c.path, "/")+1:], "type": kind, "payload": object{},
		"timestamp": c.now().UnixMilli() - int64(ago*1000), "sessionTime": c.elapsed - ago, "sessionTick": 1, "car": object{"carIdx": -1},
	}
	if car != "" {
		event["car"] = object{"carIdx": 3, "carNumber": car}
	}
	c.send("POST /api/telemetry/events", object{"events": []object{event}}).want(202, `"accepted":1`)
}

// A played is what a sequence did on the client.
type played struct {
	cars, scenes, lines []string
	seconds             float64
}

// play runs a reply as the client would, and moves its clock on.
func (c *originalClient) play(a answer) (p played) {
	c.t.Helper()
	s := read[struct {
		ID        string
		Priority  bool
		Variables []object
		Metadata  object
		Steps     []struct {
			Intent  string
			Payload object
		}
	}](a.want(200))
	a.without("${")
	if s.ID == "" || c.ids[s.ID] || s.Priority || len(s.Variables) > 0 || s.Metadata["totalDurationMs"] != nil {
		c.t.Fatalf("the client would freeze, overlap or prefetch on %s", a.Body)
	}
	for _, step := range s.Steps {
		word := func(key string) string { text, _ := step.Payload[key].(string); return text }
		switch step.Intent {
		case "system.wait":
			ms, _ := step.Payload["durationMs"].(float64)
			p.seconds += ms / 1000
		case "broadcast.showLiveCam":
			if group, err := strconv.Atoi(word("camGroup")); err != nil || group < 1 {
				c.t.Fatalf("camGroup is not a group's number in %s", a.Body)
			}
			// The client reads an integer, which the simulator decodes.
			n, _ := strconv.Atoi(word("carNum"))
			p.cars = append(p.cars, fmt.Sprintf("%0*d", n/1000, n%1000))
		case "obs.switchScene":
			p.scenes = append(p.scenes, word("sceneName"))
		case "communication.announce", "system.log":
			p.lines = append(p.lines, word("message"))
		default:
			c.t.Fatalf("%s would do nothing on this client: %s", step.Intent, a.Body)
		}
	}
	if p.seconds < 1 {
		c.t.Fatalf("the client would ask again at once after %s", a.Body)
	}
	c.ids[s.ID], c.finished, c.elapsed = true, s.ID, c.elapsed+p.seconds
	return p
}
