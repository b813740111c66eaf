package racecontrol_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func field(flags string) object { return race(flags, "4", "33", "007", "07", "7", "12") }

func TestLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		session := s.newSession(nil)
		first := join(s, session, "d_inst_1")
		checkin := "POST " + first.path + "/checkin"
		s.send(checkin, checkinBody("d_inst_2")).want(409, `"existingCheckin":{"directorId":"d_inst_1"`, `"expiresAt"`).without(first.id)
		if again := join(s, session, "d_inst_1"); again.id != first.id {
			t.Error("the holder was not readmitted to its own check-in")
		}

		// Polling is the heartbeat.
		for range 20 {
			time.Sleep(25 * time.Second)
			first.play(first.next(field("green")))
		}
		s.send(checkin, checkinBody("d_inst_2")).want(409)
		// The client never checks in again, so a lease that nobody took still serves.
		time.Sleep(time.Hour)
		s.send("GET /api/sessions/"+session, nil).want(200).without("d_inst_1")
		first.play(first.next(field("green")))
		s.send(checkin, checkinBody("d_inst_2")).want(409)

		time.Sleep(121 * time.Second)
		second := join(s, session, "d_inst_2")
		first.next(field("green")).want(410)
		s.send("PATCH "+first.path+"/checkin", object{"capabilities": capabilities()}, "X-Checkin-Id", first.id).want(404)
		s.send("DELETE "+first.path+"/checkin", nil, "X-Checkin-Id", first.id).want(403)

		third := joinWith(s, session, checkinBody("d_inst_3"), "X-Force-Checkin", "true")
		second.next(field("green")).want(410)
		s.send("POST "+third.path+"/sequences/next", "{}").want(400, "X-Checkin-Id")
		s.send("POST "+third.path+"/sequences/next?checkinId=made-up", "{}").want(409)
		s.send("DELETE "+third.path+"/checkin", nil, "X-Checkin-Id", third.id).want(204)
		s.send("DELETE "+third.path+"/checkin", nil, "X-Checkin-Id", third.id).want(404)

		fourth := join(s, session, "d_inst_4")
		s.send("PATCH /api/sessions/"+session, object{"status": "COMPLETED"}).want(200)
		fourth.next(field("green")).want(410)
		s.send(checkin, checkinBody("d_inst_4")).want(410, `"status":"completed"`)
		s.send("GET /api/director/v1/sessions", nil).want(200, "[]")
		s.send("DELETE /api/sessions/"+session, nil).want(204)
		fourth.next(field("green")).want(410)
	})
}

func TestCheckInReply(t *testing.T) {
	s := newSite(t, nil)
	const scene, gone = "a3f7b2c1-0000-4000-8000-000000000001", "a3f7b2c1-0000-4000-8000-000000000002"
	s.edit("/api/center", object{"obsScenes": object{scene: "Rig 1 Onboard"}})
	session := s.newSession(object{"name": "Duo", "style": object{"bannedCameras": []object{{"camera": "Blimpp"}}}, "drivers": []object{
		{"carNumber": "#4", "rigId": "rig-1", "obsSceneId": scene, "displayName": "Lando"}, {"carNumber": 33, "obsSceneId": gone},
	}})
	body := checkinBody("d_inst_1")
	body["sequences"] = []object{sequenceFile("mine"), {"id": "broken"}}
	s.send("POST /api/director/v1/sessions/"+session+"/checkin", body).want(200, `"checkinTtlSeconds":120`,
		`"carNumber":"4","rigId":"rig-1","obsSceneId":"Rig 1 Onboard"`, `"obsScenes":["Race_Director","Rig 1 Onboard"]`,
		`sequence 2:1: the sequence has no \"steps\"`, `did you mean \"Blimp\"`).without("a3f7b2c1")
	s.send("GET /api/director/v1/sessions/"+session+"/templates?checkinId=x", nil).want(200, `"id":"mine"`, `"source":"operator-library"`).without("role:")

	s = newSite(t, nil)
	bare := s.send("POST /api/director/v1/sessions/"+s.newSession(nil)+"/checkin", object{"directorId": "d", "capabilities": object{}})
	bare.want(200, `"drivers":[]`, `"obsScenes":[]`)
}

func TestNextSequence(t *testing.T) {
	start := func(t *testing.T, session object) (*originalClient, func() sequence.Aired) {
		s := newSite(t, nil)
		id := s.newSession(session)
		c := join(s, id, "d_inst_1")
		c.play(c.next(field("green")))
		return c, func() sequence.Aired { history := s.history(id); return history[len(history)-1] }
	}
	for name, test := range map[string]struct {
		event, car, flags string
		ago               float64
		story             sequence.StoryKind
		subject           string
		phase             phase.Phase
	}{
		"no limit is not the end":   {"OFF_TRACK", "12", "green", 1, "", "", phase.Rhythm},
		"a spin":                    {"SPIN_DETECTED", "07", "green", 9, sequence.StoryIncident, "07", phase.Rhythm},
		"a stop outside the twenty": {"STOPPED_ON_TRACK", "88", "green", 3, sequence.StoryIncident, "88", phase.Rhythm},
		"a spin long ago":           {"SPIN_DETECTED", "07", "green", 100, "", "", phase.Rhythm},
		"a full-course caution":     {"FLAG_YELLOW_FULL_COURSE", "", "caution", 4, sequence.StoryCaution, "4", phase.Caution},
		"a caution that is over":    {"FLAG_YELLOW_FULL_COURSE", "", "green", 20, "", "", phase.Rhythm},
		"a local yellow":            {"FLAG_YELLOW_LOCAL", "", "caution", 4, "", "", phase.Rhythm},
		"a red flag":                {"FLAG_RED", "", "red", 4, sequence.StoryCaution, "4", phase.Caution},
		"the white flag":            {"FLAG_WHITE", "", "green", 4, sequence.StoryFinalLap, "4", phase.ClosingLaps},
		"the checkered flag":        {"RACE_CHECKERED", "", "green", 4, sequence.StoryVictory, "4", phase.ClosingLaps},
		"another session's flag":    {"RACE_CHECKERED", "", "green", -900, "", "", phase.Rhythm},
	} {
		t.Run(name, func(t *testing.T) {
			c, last := start(t, nil)
			c.publish(test.event, test.car, test.ago)
			p, a := c.play(c.next(field(test.flags))), last()
			if a.Phase != test.phase || test.story == "" && a.Story.Kind == sequence.StoryIncident {
				t.Fatalf("the phase is %s, with %+v", a.Phase, a.Story)
			}
			if test.story != "" && (a.Story.Kind != test.story || p.cars[0] != test.subject) {
				t.Errorf("it tells %+v on cars %q, want %s of %s", a.Story, p.cars, test.story, test.subject)
			}
		})
	}

	t.Run("padded numbers and the session's Style", func(t *testing.T) {
		c, _ := start(t, object{"name": "x", "style": object{"featured": "007", "lockFeatured": true}})
		a := c.next(field("green")).want(200, `"carNum":"3007"`)
		if p := c.play(a); p.cars[0] != "007" {
			t.Errorf("the camera goes to %q", p.cars)
		}
	})
	t.Run("a local yellow that is reported late", func(t *testing.T) {
		c, last := start(t, nil)
		c.play(c.next(field("caution")))
		c.publish("FLAG_YELLOW_LOCAL", "", 4)
		for _, flag := range []string{"caution", "green"} {
			if c.play(c.next(field(flag))); last().Phase == phase.Caution || last().Story.Kind == sequence.StoryRestart {
				t.Errorf("under %s it tells %+v", flag, last().Story)
			}
		}
	})
	t.Run("a stopped car is left", func(t *testing.T) {
		c, _ := start(t, nil)
		c.publish("STOPPED_ON_TRACK", "4", 1)
		for i := range 30 {
			if p := c.play(c.next(field("green"))); i > 1 && slices.Contains(p.cars, "4") {
				t.Fatalf("sequence %d returns to it", i)
			}
		}
	})
	t.Run("nothing to show", func(t *testing.T) {
		c, _ := start(t, nil)
		if a := c.next(race("green")).want(204); a.Header().Get("Retry-After") != "2" || a.Body.Len() > 0 {
			t.Errorf("headers %v, body %s", a.Header(), a.Body)
		}
	})
	t.Run("a device that goes", func(t *testing.T) {
		c, _ := start(t, nil)
		if p := joinWith(c.site, c.newSession(nil), checkinBody("d")); len(p.play(p.next(field("green"))).scenes) == 0 {
			t.Fatal("no scene is used even with OBS")
		}
		without := capabilities()
		without["connections"] = object{"director-obs": object{"connected": false}, "director-youtube": object{"connected": false}}
		c.send("PATCH "+c.path+"/checkin", object{"capabilities": without}, "X-Checkin-Id", c.id).want(200, `"planRevision":3`)
		for range 10 {
			if p := c.play(c.next(field("green"))); len(p.scenes) > 0 {
				t.Fatalf("it switches to %q", p.scenes)
			}
		}
	})
	t.Run("qualifying has its own plan and no battles", func(t *testing.T) {
		c, last := start(t, nil)
		context := field("green")
		context["sessionType"], context["battles"], c.elapsed = "Lone Qualify", []object{{"cars": []string{"4", "33"}, "gapSec": 0.1}}, 5
		context["drivers"].([]object)[1]["gapToAhead"] = 0.1
		c.play(c.next(context))
		plan := c.plan(c.path[strings.LastIndex(c.path, "/")+1:])
		if a := last(); a.Story.Kind == sequence.StoryBattle || a.Start != 5 || plan.SessionType != phase.Qualify {
			t.Errorf("it tells %+v at %v from a plan for a %s", a.Story, a.Start, plan.SessionType)
		}
	})
}

func TestCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		c := join(s, s.newSession(object{"name": "x", "style": object{"talk": "none"}}), "d_inst_1")
		post := func(message string, priority any) answer {
			return s.send("POST "+c.path+"/commands", object{"intent": "system.log", "payload": object{"message": message}, "priority": priority})
		}
		post("stale", nil).want(201, `"priority":5`, `"sessionId":"ses_`)
		time.Sleep(6 * time.Minute)
		post("second", nil).want(201)
		post("third", "9").want(201)
		post("first", 1).want(201)
		if p := c.play(c.next(field("green"))); !slices.Equal(p.lines, []string{"first", "second", "third"}) || len(p.cars) == 0 {
			t.Errorf("the client got %+v", p)
		}
		post("with no car", nil).want(201)
		if p := c.play(c.next(race("green"))); !slices.Equal(p.lines, []string{"with no car"}) {
			t.Errorf("the client got %+v", p)
		}
		c.next(race("green")).want(204)

		post("x", 11).want(400, "priority")
		s.send("POST "+c.path+"/commands", object{"intent": "obs.switchScene", "payload": object{}}).want(400, "intent must be")
		s.send("POST "+c.path+"/commands", object{"intent": "communication.announce", "payload": object{}}).want(400, "message")
		for range 50 {
			post("many", nil).want(201)
		}
		post("too many", nil).want(429, "limit")
	})
}

func TestTelemetryIsAlwaysAccepted(t *testing.T) {
	s := newSite(t, nil)
	event := func(id string, session any) object {
		return object{"id": id, "raceSessionId": session, "type": "A_TYPE_OF_LATER"}
	}
	session := s.newSession(nil)
	batch := object{"events": []object{event("a", session), event("a", session), event("b", ""), event("c", "ses_gone"), event("d", 7)}}
	s.send("POST /api/telemetry/events", batch).want(202, `"accepted":1,"duplicates":1,"invalid":3`)
	s.send("POST /api/telemetry/events", batch).want(202, `"accepted":0,"duplicates":2,"invalid":3`)
	s.send("POST /api/telemetry/events", object{}).want(202, `"results":[]`)
	s.send("POST /api/telemetry/events", "not JSON").want(400)
}

func TestDriversRegister(t *testing.T) {
	s := newSite(t, nil)
	s.send("GET /api/drivers", nil).want(200, "[]")
	session, body := s.newSession(nil), checkinBody("d")
	body["capabilities"].(object)["drivers"] = []object{{"carNumber": "07", "userName": "Jackie Example", "carName": "GT3"}}
	joinWith(s, session, body)
	register, seat := "POST /api/publisher/sessions/"+session+"/register", object{"rigId": "rig-2", "driverName": "jackie example"}
	s.send(register, seat).want(200, `"carNumber":"07"`)
	s.send(register, seat).want(200)
	s.send("GET /api/sessions/"+session, nil).want(200, `"version":2`)
	s.send("GET /api/drivers", nil).want(200, `[{"driverId":"jackieexample","displayName":"jackie example","nickname"`)
	s.send(register, object{"rigId": "rig-2"}).want(400, "driverName")
	s.send("PATCH /api/sessions/"+session, object{"status": "canceled"}).want(200)
	s.send(register, seat).want(409, `"status":"canceled"`)
}

func TestTheClientIsGivenOnlyWhatItCanRun(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	s.send("POST /api/library", goodSequence).want(200)
	body := checkinBody("d_inst_1")
	delete(body["capabilities"].(object), "scenes")
	s.send("POST /api/director/v1/sessions/"+session+"/checkin", body).want(200, "no scene is switched")
	s.send("GET /api/sessions/"+session, nil).want(200, "no scene is switched")
	s.edit("/api/center", object{"obsScenes": object{"s": "Race_Director"}})
	s.send("GET /api/sessions/"+session, nil).want(200).without("no scene is switched")
	c := joinWith(s, session, body)

	type runnable struct {
		Steps     []sequence.Step
		Variables []sequence.Variable
	}
	lists := []answer{s.send("GET "+c.path+"/templates?checkinId="+c.id, nil), s.send("GET /api/director/v1/sequences", nil)}
	for _, list := range lists {
		list.want(200, `$var(targetDriver)`).without("${")
		for _, r := range read[[]runnable](list) {
			for _, name := range sequence.Placeholders(r.Steps...) {
				if !slices.ContainsFunc(r.Variables, func(v sequence.Variable) bool { return v.Name == name }) {
					t.Errorf("%s: %s is not declared, so it would not be filled", list.call, name)
				}
			}
		}
	}
	s.send("GET /api/director/v1/sequences/duel", nil).want(200, `$var(target_name) attacks`, `"name":"target_name"`)

	command := func(intent string, payload object) answer {
		return s.send("POST "+c.path+"/commands", object{"intent": intent, "payload": payload})
	}
	command("overlay.show", object{"overlayId": "standings"}).want(422, "extensionId")
	command("communication.talkToChat", object{"message": "Hello"}).want(422, "cannot run communication.talkToChat")
	command("overlay.show", object{"overlayId": "tower", "extensionId": "director-iracing"}).want(201)
	c.next(field("green")).want(200, "tower").without("Hello")
}
