package lmutest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// A Screen is what the game shows, and what it has been told.
type Screen struct {
	Slot int
	// Camera is the game's name for it, or "TRACKSIDE" for any of those.
	Camera    string
	Replaying bool
	// Seeks are the session times that the tape really went to.
	Seeks []int
	// Commands counts those received, obeyed or not.
	Commands int
}

type screen struct {
	Screen
	// toggles are the times at which those on their way will take effect.
	toggles            []time.Time
	openedAt, soughtAt time.Time
	// liveSlot is the car that the game goes back to after a replay.
	liveSlot int
}

func (s *screen) advance(now time.Time) {
	for len(s.toggles) > 0 && !now.Before(s.toggles[0]) {
		if s.Replaying = !s.Replaying; s.Replaying {
			s.openedAt, s.liveSlot = s.toggles[0], s.Slot
		} else {
			s.Slot = s.liveSlot
		}
		s.toggles = s.toggles[1:]
	}
}

// Screen returns what the game shows now.
func (g *Game) Screen() Screen {
	defer g.catchUp()()
	shown := g.screen.Screen
	shown.Seeks = slices.Clone(shown.Seeks)
	return shown
}

// ByHand changes the picture as a person at the game would.
func (g *Game) ByHand(change func(*Screen)) {
	defer g.catchUp()()
	change(&g.screen.Screen)
}

func (g *Game) routeScreen() {
	s := &g.screen
	g.answer("/rest/watch/focus", func() any { return s.Slot })
	g.answer("/rest/replay/isActive", func() any { return s.Replaying })
	g.answer("/rest/replay/CameraController/getCameraInfo", func() any {
		if s.Camera == "TRACKSIDE" {
			return map[string]string{"cameraName": fmt.Sprintf("CAM%02d", int(g.scoring.frame.Time/4)%20), "currentCameraGroup": "TracksideCycle"}
		}
		return map[string]string{"cameraName": s.Camera, "currentCameraGroup": "Driving"}
	})
	listening := func() bool { return !g.conditions.Deaf && time.Since(s.soughtAt) >= 500*time.Millisecond }
	g.obey("PUT /rest/watch/focus/{n}", func(slot int) {
		if listening() {
			s.Slot = slot
		}
	})
	g.obey("PUT /rest/watch/focus/{n}/0/false", func(kind int) {
		if listening() {
			s.Camera = cameraName(kind)
		}
	})
	g.obey("POST /rest/replay/toggleactive", func(int) {
		if !g.conditions.NoTape {
			s.toggles = append(s.toggles, time.Now().Add(cmp.Or(g.conditions.ToggleLag, 300*time.Millisecond)))
		}
	})
	g.obey("PUT /rest/watch/replaytime/{n}", func(seconds int) {
		if s.Replaying && time.Since(s.openedAt) >= 900*time.Millisecond {
			s.Seeks, s.soughtAt = append(s.Seeks, seconds), time.Now()
		}
	})
	g.obey("PUT /rest/watch/replayCommand/VCRCOMMAND_PLAY", func(int) {})
}

func cameraName(kind int) string {
	if kind >= 7 {
		return fmt.Sprintf("ONBOARD%02d", kind-7)
	}
	return cmp.Or(map[int]string{1: "COCKPIT", 2: "NOSECAM", 3: "SWINGMAN"}[kind], "TRACKSIDE")
}

// obey serves a command, whose path may hold a whole number. Like the game, it answers with no body whatever comes of it.
func (g *Game) obey(pattern string, do func(n int)) {
	g.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		defer g.catchUp()()
		g.screen.Commands++
		body, _ := io.ReadAll(cmp.Or[io.Reader](r.Body, http.NoBody))
		n, err := strconv.Atoi(cmp.Or(r.PathValue("n"), "0"))
		if err != nil || string(body) != "{}" || r.Header.Get("Content-Type") != "application/json" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		do(n)
	})
}
