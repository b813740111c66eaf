package sequence

import (
	"cmp"
	"encoding/json"
	"io"
	"math"
)

// A Shot is what the viewer sees, from Time until the next Shot.
type Shot struct {
	// Time is the session time at which the shot began.
	Time float64 `json:"t"`
	// Car is the car on screen: an onboard scene's driver, and empty for a camera that follows none.
	Car string `json:"car,omitempty"`
	// Camera is the simulator's camera.
	Camera string `json:"camera,omitempty"`
	// Role is what that camera is for on the rig, such as "trackside".
	Role string `json:"role,omitempty"`
	// CameraCar is the car that it points at, even while another scene hides it.
	CameraCar string `json:"cameraCar,omitempty"`
	// Scene is the OBS scene on program or, in a composition, the first scene.
	Scene string `json:"scene,omitempty"`
	// Inset is the second scene of a composition.
	Inset string `json:"inset,omitempty"`
	// Speed is above zero in a replay, and 1 at real time.
	Speed float64 `json:"speed,omitempty"`
	// ReplayOf is the session time that a replay shows at Time.
	ReplayOf float64 `json:"replayOf,omitempty"`
	// RecordingSec is the shot's place in the OBS recording, if one is running.
	RecordingSec float64 `json:"recordingSec,omitempty"`
}

// Replay reports whether the shot shows the past.
func (s Shot) Replay() bool { return s.Speed > 0 }

// Showing returns the session time that the shot shows at a later time.
func (s Shot) Showing(time float64) float64 {
	if s.Replay() {
		return s.ReplayOf + (time-s.Time)*s.Speed
	}
	return time
}

// After returns the shot once sanitized steps have run at the given time.
func (s Shot) After(time float64, rig *Rig, steps ...Step) Shot {
	if s.Replay() {
		s.ReplayOf = s.Showing(time)
	}
	s.Time = time
	for _, step := range steps {
		p := step.Payload
		switch step.Intent {
		case IntentReplay:
			s.ReplayOf, s.Speed = p.Number("sessionTime"), cmp.Or(p.Number("speed"), 1)
			fallthrough
		case IntentShowLiveCam:
			s.CameraCar, s.Camera = cmp.Or(p.Text("carNum"), s.CameraCar), cmp.Or(p.Text("camGroup"), s.Camera)
		case IntentReturnToLive:
			s.ReplayOf, s.Speed = 0, 0
		case IntentSwitchScene:
			s.Scene, s.Inset = p.Text("sceneName"), ""
		case IntentCompose:
			s.Scene, s.Inset = p.Text("first"), p.Text("second")
		}
	}
	if s.Car = s.CameraCar; s.Camera != "" {
		s.Role = rig.RoleOf(s.Camera)
	}
	if driver := rig.OnboardOf(s.Scene); driver != nil {
		s.Car = driver.Number
	} else if s.Role == CameraScenic {
		s.Car = ""
	}
	return s
}

// Continues reports whether s is the same picture as the earlier shot, so that no cut lies between them.
func (s Shot) Continues(earlier Shot) bool {
	return s.Car == earlier.Car && s.Camera == earlier.Camera && s.Scene == earlier.Scene && s.Inset == earlier.Inset &&
		s.Speed == earlier.Speed && math.Abs(s.Showing(s.Time)-earlier.Showing(s.Time)) < unseenSec
}

// A Cut is a change of picture, and the template that made it.
type Cut struct {
	Shot
	// Template is the name of the sequence on air, which it takes from its template.
	Template string
	// Session counts the sessions of the broadcast that came before this one. Time starts afresh in each.
	Session int
}

// unseenSec is too short for a picture to reach the screen.
const unseenSec = 0.05

// Cuts lists each change of picture in a history.
func Cuts(history []Aired) []Cut {
	var cuts []Cut
	session := 0
	for i := range history {
		if i > 0 && (history[i-1].Ending == Stopped && history[i].Start < history[i-1].End || history[i].Session != history[i-1].Session) {
			session++
		}
		for _, shot := range history[i].Shots {
			if n := len(cuts); n > 0 && cuts[n-1].Session == session && math.Abs(shot.Time-cuts[n-1].Time) < unseenSec {
				cuts = cuts[:n-1]
			}
			if n := len(cuts); n == 0 || !shot.Continues(cuts[n-1].Shot) || cuts[n-1].Session != session {
				cuts = append(cuts, Cut{Shot: shot, Template: history[i].Sequence.Name, Session: session})
			}
		}
	}
	return cuts
}

// WriteCuts writes a cut list as JSON Lines.
func WriteCuts(w io.Writer, cuts []Cut) error {
	type line struct {
		Time     float64  `json:"t"`
		Car      *string  `json:"car"`
		Camera   string   `json:"camera"`
		Scene    string   `json:"scene"`
		Template string   `json:"template"`
		ReplayOf *float64 `json:"replayOf,omitempty"`
		Speed    float64  `json:"speed,omitempty"`
		Session  int      `json:"session,omitempty"`
	}
	toMs := func(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
	out := json.NewEncoder(w)
	for _, cut := range cuts {
		l := line{Time: toMs(cut.Time), Camera: cut.Camera, Scene: cut.Scene, Template: cut.Template, Speed: cut.Speed, Session: cut.Session}
		if cut.Car != "" {
			l.Car = &cut.Car
		}
		if cut.Replay() {
			l.ReplayOf = new(toMs(cut.ReplayOf))
		}
		if err := out.Encode(l); err != nil {
			return err
		}
	}
	return nil
}
