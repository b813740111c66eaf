package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// stage is the picture as the gate walks through a sequence.
type stage struct {
	Shot
	// left is when each scene last left program.
	left       map[string]float64
	switchedAt float64
	first      bool
	// justCut is set when the live shot on air is too new for the viewer to have read it.
	justCut bool
}

// direct applies the Style and the rules of the picture to each take in turn.
func (p *pass) direct(takes []take) {
	st := p.stage()
	opening := p.Style.Opening(p.Story.Kind, p.phase)
	for i := range takes {
		t := &takes[i]
		if !slices.ContainsFunc(t.steps, Step.Picture) && t.find(IntentReturnToLive) == nil {
			st.Time += float64(t.ms) / 1000
			continue
		}
		replay := t.find(IntentReplay) != nil || st.Replay() && t.find(IntentReturnToLive) == nil
		if st.first && !replay {
			p.open(t, opening)
		}
		p.aim(t, &st, replay)
		p.place(t, &st, replay)
		if !replay {
			t.demand(opening.MinHoldMs)
		}
		before := st.Scene
		st.Shot, st.first = st.After(st.Time, &p.Rig, t.steps...), false
		if st.Scene != before && st.left != nil {
			st.left[before] = st.Time
		}
		st.Time += float64(max(t.ms, t.floorMs)) / 1000
	}
}

func (p *pass) stage() stage {
	st := stage{first: true, switchedAt: math.Inf(-1)}
	if len(p.Style.Scenes) > 0 {
		st.left = map[string]float64{}
	}
	for i := range p.History {
		for _, shot := range p.History[i].Shots {
			if shot.Scene != st.Scene && st.Scene != "" {
				if st.switchedAt = shot.Time; st.left != nil {
					st.left[st.Scene] = shot.Time
				}
			}
			st.Shot = shot
		}
	}
	// Without a clock, or across two sessions, the shot's age is not known.
	ageSec := p.Race.Time - st.Time
	st.justCut = !st.Replay() && p.Race.Time != 0 && ageSec >= 0 && ageSec*1000 < readableMs
	st.Time, st.Speed, st.Scene = p.Race.Time, 0, p.Rig.Scene
	return st
}

func (t *take) demand(ms int) {
	if ms > 0 {
		t.floorMs, t.styled = max(t.floorMs, ms), true
	}
}

// open gives the first take the shot that the Style asks for.
func (p *pass) open(t *take, opening Opening) {
	cam := t.find(IntentShowLiveCam)
	if cam == nil {
		return
	}
	car := p.Race.Car(cam.Payload.Text("carNum"))
	var camera, scene string
	switch {
	case p.opens(opening):
		camera, scene = opening.Camera, cmp.Or(opening.Scene, SceneMain)
		t.demand(opening.HoldMs)
	case car != nil && p.reactionMs(car) > 0:
		camera = CameraOnboard
		if d := p.Rig.Driver(car.Number); d != nil {
			scene = d.Onboard
		}
		t.demand(p.reactionMs(car))
	case car != nil && t.find(IntentSwitchScene, IntentCompose) == nil:
		camera = p.favourite(car)
	}
	if cameras := p.Rig.CamerasFor(camera); len(cameras) > 0 && !slices.Contains(cameras, cam.Payload.Text("camGroup")) {
		cam.Payload["camGroup"] = camera
	}
	if scene = p.Rig.SceneFor(scene); scene != "" {
		p.setScene(t, scene)
	}
}

// favourite returns the Style's camera for where a car is, or for the corner that the story is about.
func (g *Gate) favourite(car *phase.Car) string {
	track := g.Rig.Track(&g.Race.Session)
	for _, f := range g.Style.FavouriteCameras {
		inside := car.Pct >= f.From && car.Pct <= f.To || f.From > f.To && (car.Pct >= f.From || car.Pct <= f.To)
		if c := track.Find(f.Corner); f.Corner != "" || g.Story.Kind == StoryCorner {
			inside = c != nil && c.Name == cmp.Or(g.Story.Facts[FactCorner], track.At(car.Pct))
		}
		if inside && f.IsFor(&g.Race.Session) && car.Status.Running() {
			return f.Camera
		}
	}
	return ""
}

// opens reports whether the sequence is the one that must begin with the opening's shot.
func (g *Gate) opens(o Opening) bool {
	if o.Camera == "" && o.Scene == "" && o.HoldMs == 0 {
		return false
	}
	if len(g.History) == 0 {
		return true
	}
	last := &g.History[len(g.History)-1]
	if o.When == string(StoryStart) || o.When == string(StoryRestart) {
		return string(last.Story.Kind) != o.When
	}
	return string(last.Phase) != o.When
}

// HoldMs is the least that the Style gives the latest shot of a sequence, which follows the gate's History.
func (g *Gate) HoldMs(a *Aired) int {
	opening := g.Style.Opening(a.Story.Kind, a.Phase)
	ms := opening.MinHoldMs
	if len(a.Shots) <= 1 && g.opens(opening) {
		ms = max(ms, opening.HoldMs)
	}
	if car := g.Race.Car(a.Story.Subject()); len(a.Shots) <= 1 && car != nil {
		ms = max(ms, g.reactionMs(car))
	}
	if len(a.Shots) > 0 {
		ms = max(ms, g.sceneRule(a.Shots[len(a.Shots)-1].Scene).HoldMs)
	}
	return ms
}

// reactionMs is how long the Style wants to see this driver's reaction to a spin, or to leaving the track.
func (g *Gate) reactionMs(car *phase.Car) int {
	var ms int
	switch g.Story.Kind {
	case StoryIncident:
		ms = cmp.Or(g.Style.ReactionHoldMs, g.Style.OffTrackHoldMs)
	case StoryOffTrack:
		ms = g.Style.OffTrackHoldMs
	}
	if ms == 0 || g.Story.Subject() != car.Number || !slices.Contains(g.Rig.Featured(&g.Style), car.Number) {
		return 0
	}
	return ms
}

func atTrack(s *phase.Session, track string) bool {
	return strings.Contains(text.Squash(s.Track), text.Squash(track))
}

// aim settles each camera step on one of the rig's cameras that suits the moment.
func (p *pass) aim(t *take, st *stage, replay bool) {
	for _, step := range t.steps {
		if step.Intent != IntentShowLiveCam && step.Intent != IntentReplay {
			continue
		}
		var car *phase.Car
		if !replay {
			car = p.Race.Car(step.Payload.Text("carNum"))
		}
		wanted := step.Payload.Text("camGroup")
		if wanted == "" && p.cameraFault(st.Camera, car) == nil {
			continue
		}
		if camera := p.chooseCamera(step, cmp.Or(wanted, st.Camera), car, st); camera != "" {
			step.Payload["camGroup"] = camera
		} else {
			delete(step.Payload, "camGroup")
		}
	}
}

func (p *pass) chooseCamera(step Step, wanted string, car *phase.Car, st *stage) string {
	choices := []string{wanted, CameraTrackside, CameraChase, CameraAerial}
	if wanted == CameraScenic {
		choices[1], choices[3] = CameraAerial, CameraTrackside
	}
	for i := 0; i < len(choices) && i < 10; i++ {
		var fault error
		var instead string
		cameras := slices.DeleteFunc(p.Rig.CamerasFor(choices[i]), func(camera string) bool {
			if ban := p.ban(camera); ban != nil {
				instead = ban.Instead
			}
			fault = p.cameraFault(camera, car)
			return fault != nil
		})
		// Another camera of the same kind makes for variety, but on a car that has only just come on screen it is a flash.
		if st.first && st.justCut && car != nil && car.Number == st.CameraCar && slices.Contains(cameras, st.Camera) {
			return st.Camera
		}
		if len(cameras) > 1 {
			cameras = slices.DeleteFunc(cameras, func(camera string) bool { return camera == st.Camera })
		}
		if len(cameras) > 0 {
			return cameras[uint64(int64(st.Time*7))%uint64(len(cameras))]
		}
		if i == 0 && fault != nil {
			p.fault(step, false, fault)
		}
		if instead != "" {
			choices = slices.Insert(choices, i+1, instead)
		}
	}
	for _, g := range p.Rig.Capabilities.CameraGroups {
		if p.cameraFault(g.Name, car) == nil && p.Rig.RoleOf(g.Name) != CameraScenic {
			return g.Name
		}
	}
	return ""
}

func (g *Gate) ban(camera string) *BannedCamera {
	for i := range g.Style.BannedCameras {
		b := &g.Style.BannedCameras[i]
		variant := strings.TrimRight(text.Squash(camera), "0123456789") == text.Squash(b.Camera)
		if atTrack(&g.Race.Session, b.Track) && (variant || slices.Contains(g.Rig.CamerasFor(b.Camera), camera)) {
			return b
		}
	}
	return nil
}

func (g *Gate) cameraFault(camera string, car *phase.Car) error {
	if camera == "" {
		return nil
	}
	if g.ban(camera) != nil {
		return fmt.Errorf("the Style bans the camera %q", camera)
	}
	role := g.Rig.RoleOf(camera)
	if g.looksAwayFromRival(role, car) {
		return errors.New("a pass has turned this view away from the rival")
	}
	switch role {
	case CameraPitLane:
		if car == nil || !car.Status.InPits() {
			return errors.New("the pit camera is only for a car in the lane")
		}
	case CameraOnboard, CameraRear:
		return g.onboardFault(car)
	}
	return nil
}

func (g *Gate) onboardFault(car *phase.Car) error {
	switch {
	case car == nil || g.reactionMs(car) > 0 && car.Status != phase.Gone:
		return nil
	case !car.Status.Watchable():
		return fmt.Errorf("car %s is not moving", car.Number)
	case car.Status.InPits() && g.Style.NoOnboardWhilePitting:
		return fmt.Errorf("the Style has no onboard while car %s is pitting", car.Number)
	}
	return nil
}

// Allows reports whether a shot that was valid when cast still is: no pit camera
// on a car that has left the lane, no onboard of one that has stopped or pitted,
// and in a fight no view that a pass has turned away from the rival.
func (g *Gate) Allows(s Shot) bool {
	if s.Replay() {
		return true
	}
	for _, scene := range [...]string{s.Scene, s.Inset} {
		if d := g.Rig.OnboardOf(scene); d != nil && g.onboardFault(g.Race.Car(d.Number)) != nil {
			return false
		}
	}
	return g.cameraFault(s.Camera, g.Race.Car(s.CameraCar)) == nil
}

func (g *Gate) looksAwayFromRival(role string, car *phase.Car) bool {
	if g.Story.Kind != StoryBattle || len(g.Story.Cars) < 2 || car == nil {
		return false
	}
	attacker, defender := g.Race.Car(g.Story.Cars[0]), g.Race.Car(g.Story.Cars[1])
	if attacker == nil || defender == nil || attacker.Place() >= defender.Place() {
		return false
	}
	switch role {
	case CameraOnboard, CameraChase:
		return car.Number == attacker.Number
	case CameraRear:
		return car.Number == defender.Number
	}
	return false
}
