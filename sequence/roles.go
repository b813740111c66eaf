package sequence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// Roles stand in for camera and scene names, and are resolved against a rig.
const (
	CameraTrackside = "role:trackside"
	CameraAerial    = "role:aerial"
	CameraChase     = "role:chase"
	// CameraOnboard looks forward from the car, CameraRear back at its pursuer.
	CameraOnboard = "role:onboard"
	CameraRear    = "role:rear"
	CameraPitLane = "role:pit-lane"
	// CameraScenic follows no car.
	CameraScenic = "role:scenic"

	// SceneMain shows the simulator's camera.
	SceneMain      = "role:main"
	SceneReplay    = "role:replay"
	SceneStandings = "role:standings"
)

const rolePrefix = "role:"

// CameraRoles lists the camera roles.
func CameraRoles() []string {
	return []string{CameraTrackside, CameraAerial, CameraChase, CameraOnboard, CameraRear, CameraPitLane, CameraScenic}
}

// SceneRoles lists the scene roles.
func SceneRoles() []string { return []string{SceneMain, SceneReplay, SceneStandings} }

// groupRole returns the role that a camera's adapter declares, or else its usual
// one. A spare camera has a role but is not chosen for it.
func groupRole(g timing.CameraGroup) (role string, spare bool) {
	if g.Role != "" {
		for _, role := range CameraRoles() {
			if g.Role == role || text.Squash(strings.TrimPrefix(strings.ToLower(g.Role), rolePrefix)) == text.Squash(role[len(rolePrefix):]) {
				return role, false
			}
		}
	}
	return usualRole(g.Name)
}

// usualRole knows iRacing's and ACC's camera names.
func usualRole(camera string) (role string, spare bool) {
	switch strings.ToLower(camera) {
	case "tv1", "tv2", "tv3", "set1", "set2":
		return CameraTrackside, false
	case "blimp", "chopper", "helicam":
		return CameraAerial, false
	case "chase", "far chase", "drivable/chase", "drivable/farchase":
		return CameraChase, false
	case "roll bar", "cockpit", "gyro", "onboard/onboard0", "drivable/bonnet", "drivable/cockpit":
		return CameraOnboard, false
	case "nose", "lf susp", "lr susp", "rf susp", "rr susp", "onboard/onboard1", "onboard/onboard2":
		return CameraOnboard, true
	case "gearbox", "rear chase", "onboard/onboard3":
		return CameraRear, false
	case "pit lane", "pit lane 2", "pitlane":
		return CameraPitLane, false
	case "scenic":
		return CameraScenic, false
	case "tv mixed":
		return CameraTrackside, true
	case "tv static":
		return CameraScenic, true
	}
	return roleInName(text.Squash(camera))
}

// roleInName guesses the role of another simulator's camera. A name that says nothing is a spare trackside camera.
func roleInName(name string) (role string, spare bool) {
	// The first clue wins: a "swingman" is no wing, and a "cockpit" no pit.
	for _, clues := range [...]struct {
		role  string
		words []string
	}{
		{CameraRear, []string{"rear", "mirror", "lookback", "gearbox"}},
		{CameraChase, []string{"swingman", "thirdperson"}},
		{CameraOnboard, []string{"cockpit", "onboard", "incar", "bonnet", "hood", "helmet", "nose", "bumper", "roof", "dash", "frontwing", "rollbar", "rollhoop", "susp", "gyro", "tvpod"}},
		{CameraChase, []string{"chase"}},
		{CameraAerial, []string{"heli", "aerial", "drone", "blimp", "chopper", "overhead", "topdown"}},
		{CameraPitLane, []string{"pit"}},
		{CameraTrackside, []string{"trackside"}},
		{CameraScenic, []string{"scenic", "panorama"}},
		{CameraTrackside, []string{"tv", "broadcast"}},
	} {
		if slices.ContainsFunc(clues.words, func(word string) bool { return strings.Contains(name, word) }) {
			// ACC's other "drivable" views are the player's, and not for television.
			return clues.role, strings.HasPrefix(name, "drivable")
		}
	}
	return CameraTrackside, true
}

// mapped looks a name or a role up in one of the Setup's tables, in any letter case.
func mapped[V any](table map[string]V, name string) (value V, found bool) {
	if len(table) == 0 {
		return value, false
	}
	want, best := text.Squash(strings.TrimPrefix(name, rolePrefix)), ""
	for key, v := range table {
		if text.Squash(strings.TrimPrefix(key, rolePrefix)) == want && (!found || key < best) {
			value, found, best = v, true, key
		}
	}
	return value, found
}

// RoleOf returns the role of one of the rig's cameras: the Setup's, else its adapter's, else a guess.
func (r *Rig) RoleOf(camera string) string {
	if len(r.Setup.Cameras) > 0 {
		for _, role := range CameraRoles() {
			if names, _ := mapped(r.Setup.Cameras, role); slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, camera) }) {
				return role
			}
		}
	}
	group := timing.CameraGroup{Name: camera}
	for _, g := range r.Capabilities.CameraGroups {
		if g.Role != "" && strings.EqualFold(g.Name, camera) {
			group = g
		}
	}
	role, _ := groupRole(group)
	return role
}

// CamerasFor returns the names of the rig's cameras that a role, a name or a group number stands for.
func (r *Rig) CamerasFor(camera string) []string {
	var names []string
	wanted, _ := mapped(r.Setup.Cameras, camera)
	for _, name := range wanted {
		names = append(names, r.camerasCalled(name)...)
	}
	if len(names) > 0 {
		return names
	}
	return r.camerasCalled(camera)
}

func (r *Rig) camerasCalled(camera string) []string {
	var names []string
	groups := r.Capabilities.CameraGroups
	if strings.HasPrefix(camera, rolePrefix) {
		for _, g := range groups {
			if role, spare := groupRole(g); role == camera && !spare {
				names = append(names, g.Name)
			}
		}
		return names
	}
	for _, g := range groups {
		if strings.EqualFold(g.Name, camera) {
			return []string{g.Name}
		}
	}
	number, err := strconv.Atoi(strings.TrimSpace(camera))
	squashed := text.Squash(camera)
	for _, g := range groups {
		if err == nil && g.Number == number || text.Squash(g.Name) == squashed {
			return []string{g.Name}
		}
	}
	if role := rolePrefix + strings.ToLower(camera); slices.Contains(CameraRoles(), role) {
		return r.camerasCalled(role)
	}
	return nil
}

// SceneFor returns the name of the rig's scene that a role or a name stands for, or "".
func (r *Rig) SceneFor(scene string) string {
	if to, ok := mapped(r.Setup.Scenes, scene); ok {
		scene = to
		if again, ok := mapped(r.Setup.Scenes, to); ok && strings.HasPrefix(to, rolePrefix) {
			scene = again
		}
	}
	scenes := r.Capabilities.Scenes
	if slices.Contains(scenes, scene) {
		return scene
	}
	if at := slices.IndexFunc(scenes, func(s string) bool { return strings.EqualFold(s, scene) }); at >= 0 {
		return scenes[at]
	}
	return r.guessScene(cmp.Or(roleNamed(scene), scene))
}

// roleNamed lets a Style say "main" for "role:main".
func roleNamed(name string) string {
	if role := rolePrefix + strings.ToLower(name); slices.Contains(SceneRoles(), role) {
		return role
	}
	return ""
}

func (r *Rig) guessScene(role string) string {
	var clues, against []string
	switch role {
	case SceneMain:
		if scenes := r.Capabilities.Scenes; len(scenes) == 1 && r.OnboardOf(scenes[0]) == nil {
			return scenes[0]
		}
		clues = []string{"director", "main", "race", "racing", "live", "game"}
		against = []string{"replay", "standing", "onboard", "start", "soon", "ending", "result", "intro", "interview", "pre-", "post"}
	case SceneReplay:
		clues = []string{"replay"}
	case SceneStandings:
		clues = []string{"standings", "leaderboard"}
	}
	for _, clue := range clues {
		for _, scene := range r.Capabilities.Scenes {
			name := strings.ToLower(scene)
			if strings.Contains(name, clue) && r.OnboardOf(scene) == nil &&
				!slices.ContainsFunc(against, func(word string) bool { return strings.Contains(name, word) }) {
				return scene
			}
		}
	}
	return ""
}
