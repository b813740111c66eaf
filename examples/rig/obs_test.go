package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/internal/harness/testenv"
)

const (
	holdingScene = "Starting Soon"
	raceScene    = "Race"
	replayScene  = "Replay"
	// The second name needs escaping in TOML.
	annScene, bobScene = "Ann onboard", `Bob "B\" onboard`
)

const duoConfig = `
[[drivers]]
number = "4"
onboard = 'Ann onboard'

[[drivers]]
number = "33"
onboard = 'Bob "B\" onboard'
`

func TestAgainstRealOBS(t *testing.T) {
	testenv.Program(t, "espeak-ng")
	studio := obstest.Start(t, holdingScene, raceScene, replayScene, annScene, bobScene)
	t.Setenv("OBS_PASSWORD", studio.Password)
	t.Run("a wrong password", func(t *testing.T) { testWrongPassword(t, studio) })
	t.Run("init", func(t *testing.T) { testInitFromScenes(t, studio) })
	t.Run("check", func(t *testing.T) { testPreflight(t, studio) })
	testDirectedRace(t, studio)
}

func testWrongPassword(t *testing.T, studio *obstest.OBS) {
	t.Setenv("OBS_PASSWORD", "not-the-one")
	check := start(t, "-obs", studio.Addr, "-check").succeeds()
	wantText(t, check.stderr.String(), "MISSING  obs", "refused the password")
	if decodeCapabilities(t, check.stdout.String()).Connections["director-obs"].Connected {
		t.Error("OBS counts as connected")
	}

	rig := start(t, "-obs", studio.Addr, "-speed", "30", "-listen", anyPort)
	rig.awaitNotice("refused the password")
	rig.awaitSequences(1)
	rig.stop()
	if said := check.stderr.String() + rig.stderr.String(); strings.Contains(said, "not-the-one") {
		t.Errorf("the password was printed:\n%s", said)
	}
}

func testInitFromScenes(t *testing.T, studio *obstest.OBS) {
	text := start(t, "-obs", studio.Addr, "-init").succeeds().stdout.String()
	wantText(t, text, strconv.Quote(holdingScene), strconv.Quote(bobScene))
	config, err := director.ReadConfig(strings.NewReader(text), "stdout")
	if err != nil || len(config.Scenes) != 2 || config.Scenes["main"] != raceScene || config.Scenes["replay"] != replayScene {
		t.Errorf("the scenes are %q (%v)", config.Scenes, err)
	}
}

func testPreflight(t *testing.T, studio *obstest.OBS) {
	inputs := func() string {
		return fmt.Sprint(obstest.Ask[struct{ Inputs []obstest.Fields }](t, studio, "GetInputList", nil))
	}
	config := writeFile(t, "rig.toml", "[scenes]\nreplay = \"Repaly\"\n")
	check := start(t, "-obs", studio.Addr, "-config", config, "-check").succeeds()
	wantText(t, check.stderr.String(), "connected, 5 scenes", `main is "Race"`, `no scene "Repaly"; did you mean "Replay"?`)
	if scenes := decodeCapabilities(t, check.stdout.String()).Scenes; len(scenes) != 5 || !slices.Contains(scenes, bobScene) {
		t.Errorf("the scenes are %q", scenes)
	}
	if strings.Contains(inputs(), obs.SpeechSource) {
		t.Error("the speech source was added with speech off")
	}

	inaudible := func() string {
		_, after, _ := strings.Cut(start(t, "-obs", studio.Addr, "-speech", "local", "-check").succeeds().stderr.String(), "inaudible in")
		return after
	}
	wantText(t, inaudible(), `"Race"`, `"Replay"`, obs.SpeechSource)
	for _, scene := range []string{raceScene, holdingScene} {
		studio.Call(t, "CreateSceneItem", obstest.Fields{"sceneName": scene, "sourceName": obs.SpeechSource})
	}
	if still := inaudible(); strings.Contains(still, `"Race"`) || !strings.Contains(still, `"Replay"`) {
		t.Errorf("after mending the race scene, speech is inaudible in%s", still)
	}
	if changes := studio.Changes(); len(changes) > 0 {
		t.Errorf("-check and -init switched to %q", changes)
	}
}

func testDirectedRace(t *testing.T, studio *obstest.OBS) {
	cuts := filepath.Join(t.TempDir(), "cuts.jsonl")
	rig := start(t, "-sim", "demo:duo", "-speed", "5", "-obs", studio.Addr, "-speech", "local",
		"-config", writeFile(t, "rig.toml", duoConfig), "-listen", anyPort, "-cuts", cuts)
	desk := rig.desk()
	rig.awaitNotice("obs: ready")

	// The start goes by behind a scene that has no role.
	rig.awaitSequences(3)
	if status, body := desk.call(http.MethodPost, "/api/replay"); status != http.StatusConflict {
		t.Errorf("a replay behind %q: %d %s", holdingScene, status, body)
	}
	if changes, lines := studio.Changes(), studio.Events("MediaInputPlaybackStarted"); len(changes)+len(lines) > 0 {
		t.Errorf("behind %q the director switched to %q and spoke %d lines", holdingScene, changes, len(lines))
	}

	studio.Switch(t, raceScene)
	rig.awaitNotice("obs: changed by hand")
	showReplay(t, studio, desk)
	showSplitScreen(t, studio, desk)
	eventually(t, "an announcement to be heard", func() bool {
		return slices.ContainsFunc(studio.Events(obstest.Sound), func(e obstest.Event) bool { return e.Name == obs.SpeechSource })
	})

	studio.Kill(t)
	gone := regexp.MustCompile("(?s)obs: ready.*(lost|cannot reach) OBS")
	eventually(t, "word that OBS has gone", func() bool { return gone.MatchString(rig.stderr.String()) })
	rig.awaitSequences(2)
	from := lastSequenceStart(t, rig)
	rig.awaitSequences(2)
	to := lastSequenceStart(t, rig)
	studio.Restart(t)
	studio.Switch(t, raceScene)
	showReplay(t, studio, desk)
	rig.stop()

	whileDown := slices.DeleteFunc(readCuts(t, cuts), func(c cut) bool { return c.T < from || c.T > to+1 })
	if len(whileDown) < 2 {
		t.Errorf("while OBS was down, from %.0f s to %.0f s, the cuts were %+v", from, to, whileDown)
	}
}

// showReplay waits for OBS to report the replay scene, and then the race again.
func showReplay(t *testing.T, studio *obstest.OBS, desk deskAt) {
	t.Helper()
	before := len(studio.Changes())
	desk.press("replay")
	eventually(t, "OBS to report the replay scene and the return from it", func() bool {
		changes := studio.Changes()[before:]
		at := slices.Index(changes, replayScene)
		return at >= 0 && slices.Contains(changes[at:], raceScene)
	})
}

// showSplitScreen asks again now and then, since a spin can cut the sequence short.
func showSplitScreen(t *testing.T, studio *obstest.OBS, desk deskAt) {
	t.Helper()
	var asked time.Time
	eventually(t, "a screenshot with one driver on each side", func() bool {
		if time.Since(asked) > 6*time.Second {
			asked = time.Now()
			desk.press("story?kind=rivals&car=4&car=33")
			desk.press("fire?id=builtin-rivals-side-by-side")
		}
		if studio.Program(t) != obs.CompositionScene {
			return false
		}
		screen := studio.Screenshot(t)
		return screen.SceneAt(0.1, 0.1) == annScene && screen.SceneAt(0.45, 0.9) == annScene &&
			screen.SceneAt(0.55, 0.1) == bobScene && screen.SceneAt(0.9, 0.9) == bobScene
	})
}

func lastSequenceStart(t *testing.T, rig *running) float64 {
	t.Helper()
	lines := sequenceLine.FindAllString(rig.stdout.String(), -1)
	var h, m, s float64
	_, err := fmt.Sscanf(lines[len(lines)-1], "%f:%f:%f", &h, &m, &s)
	must(t, err)
	return h*3600 + m*60 + s
}
