package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/internal/harness/obstest"
)

// startAt starts a rig as a double-click would, but for its home and its port.
func startAt(t *testing.T, home string) *running { return start(t, "-home", home, "-listen", anyPort) }

func writeSaved(t *testing.T, home, text string) string {
	t.Helper()
	path := filepath.Join(home, savedName)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// setupState is as much of the page's state as these tests read.
type setupState struct {
	Done           string
	Mode           director.Mode
	Config         director.Config
	Roles, Secrets map[string]string
	Cars           []json.RawMessage
	Trial          *struct {
		Running, Passed bool
		Text            string
	}
}

// post does as the set-up page would, and returns the state or the refusal.
func (d deskAt) post(action, body string) (state setupState, refusal string) {
	d.t.Helper()
	request, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, d.base+"/setup/"+action, strings.NewReader(body))
	must(d.t, err)
	response, err := http.DefaultClient.Do(request)
	must(d.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if must(d.t, err); response.StatusCode != http.StatusOK {
		return state, string(answer)
	}
	must(d.t, json.Unmarshal(answer, &state))
	return state, ""
}

func (d deskAt) do(action, body string) setupState {
	d.t.Helper()
	state, refusal := d.post(action, body)
	if refusal != "" {
		d.t.Fatalf("%s %s: %s", action, body, refusal)
	}
	return state
}

func (d deskAt) setupState() (state setupState) {
	d.t.Helper()
	_, body := d.call(http.MethodGet, "/setup/state")
	must(d.t, json.Unmarshal([]byte(body), &state))
	return state
}

func TestTheOverlayIsAddedToOBSOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	studio := obstest.StartStandIn(t, holdingScene, raceScene, replayScene)
	page := startAt(t, t.TempDir()).desk()
	_, refusal := page.post("overlay", "")
	wantText(t, refusal, "connect OBS first")

	if state := page.do("save", `{"rig": {"obs": "`+studio.Addr+`"}}`); state.Mode != director.Off {
		t.Errorf("with OBS newly connected the mode is %s", state.Mode)
	}
	eventually(t, "OBS's scenes", func() bool { return page.setupState().Roles["main"] == raceScene })
	if items := studio.Items(raceScene); len(items) > 0 {
		t.Errorf("connecting added %+v", items)
	}
	wantText(t, page.do("overlay", "").Done, raceScene, replayScene)
	if url := studio.Input(obs.OverlaySource).URL; url != page.base+"/overlay" {
		t.Errorf("the source shows %q", url)
	}
	for scene, want := range map[string]int{holdingScene: 0, raceScene: 1, replayScene: 1} {
		if items := studio.Items(scene); len(items) != want {
			t.Errorf("%s holds %+v", scene, items)
		}
	}
}

func TestAChangeThatCannotWorkIsRefusedWhole(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	page := startAt(t, home).desk()
	page.do("save", `{"pace": 0.8}`)
	saved := readFile(t, filepath.Join(home, savedName))
	for _, c := range []struct{ action, body, says string }{
		{"save", `{"pace": 9, "talk": "much"}`, "pace"},
		{"save", `{"rig": {"record": "elsewhere"}}`, "cannot be set from this page"},
		{"save", `{"rig": {"sim": "race.jsonl"}}`, "the simulator is"},
		{"save", `{"rig": {"delay": "soon"}}`, "a time with its unit"},
		{"save", `{"rig": {"discord": "true"}}`, "webhook"},
		{"save", `{"secrets": {"deskToken": "short"}}`, "cannot be set from this page"},
		{"save", `{"look": {"accent": "red; display: none"}}`, "accent"},
		{"save", `{"points": "25, lots"}`, "lots"},
		{"save", `{"driver": {"name": "No number"}}`, "needs a number"},
		{"upload?kind=logo&name=logo.png", "not a picture", "logo.png"},
		{"upload?kind=entries&name=entries.ods", "PK", ".xlsx"},
		{"upload?kind=entries&name=entries.csv", "Number,Name\n7,In\xe9s\n", "save it as UTF-8"},
		{"upload?kind=library&name=mine.json", `{"id": "mine"}`, "mine.json:1"},
	} {
		if _, refusal := page.post(c.action, c.body); !strings.Contains(refusal, c.says) {
			t.Errorf("%s %s: got %q, want %q", c.action, c.body, refusal, c.says)
		}
	}
	if now := readFile(t, filepath.Join(home, savedName)); now != saved {
		t.Errorf("the file has become:\n%s", now)
	}
	if left, _ := os.ReadDir(filepath.Join(home, "uploads")); len(left) > 0 {
		t.Errorf("refused uploads were kept: %v", left)
	}
}

func TestASecretIsSavedForItsOwnerAndNeverShown(t *testing.T) {
	t.Parallel()
	const password = `hunter"2\`
	home := t.TempDir()
	rig := startAt(t, home)
	if state := rig.desk().do("save", `{"secrets": {"obsPassword": "hunter\"2\\"}}`); state.Secrets["obsPassword"] != "saved" {
		t.Errorf("the secrets are %v", state.Secrets)
	}
	_, state := rig.desk().call(http.MethodGet, "/setup/state")
	rig.stop()
	check := start(t, "-home", home, "-check").succeeds()
	if shown := state + rig.stdout.String() + rig.stderr.String() + check.stdout.String() + check.stderr.String(); strings.Contains(shown, "hunter") {
		t.Errorf("the password is in:\n%s", shown)
	}
	f, err := parseFlags([]string{"-home", home}, io.Discard)
	if must(t, err); f.settings.Secrets.OBSPassword != password {
		t.Errorf("the password is read back as %q", f.settings.Secrets.OBSPassword)
	}
	info, err := os.Stat(filepath.Join(home, savedName))
	if must(t, err); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}

func TestASavedSetUpThatCannotStartCanBeMendedOnThePage(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	const written = "# my own comment\n[rig]\nentries = 'gone.csv'\n[style]\npace = 0.8\n"
	writeSaved(t, home, written)
	rig := startAt(t, home)
	rig.awaitNotice("gone.csv")
	_, refusal := rig.desk().post("live", "")
	wantText(t, refusal, "gone.csv")

	state := rig.desk().do("save", `{"remove": "entries"}`)
	eventually(t, "the race", func() bool { return len(rig.desk().setupState().Cars) > 0 })
	kept, _ := filepath.Glob(filepath.Join(home, "rig.*.toml"))
	if len(kept) != 1 || readFile(t, kept[0]) != written || state.Config.Style.Pace != 0.8 {
		t.Errorf("it kept %q, with a pace of %v", kept, state.Config.Style.Pace)
	}
}

func TestFlagsOutrankAConfigFileAndIgnoreTheSavedSetUp(t *testing.T) {
	home := t.TempDir()
	config := writeSaved(t, home, "[Rig]\nsim = 'demo:oval'\nseed = 7\nRecord = 'races/one.jsonl'\nreplays = false\n")
	type read struct {
		sim, record string
		seed        uint64
		replays     bool
	}
	record := filepath.Join(home, "races", "one.jsonl")
	for _, c := range []struct {
		args []string
		want read
	}{
		{nil, read{"demo:oval", record, 7, false}},
		{[]string{"-check"}, read{"demo:oval", record, 7, false}},
		{[]string{"-config", config, "-seed", "2"}, read{"demo:oval", record, 2, false}},
		{[]string{"-seed", "2"}, read{"", "", 2, true}},
	} {
		f, err := parseFlags(append(c.args, "-home", home), io.Discard)
		must(t, err)
		if got := (read{f.settings.Sim, f.settings.Record, f.settings.Seed, f.settings.Replays}); got != c.want {
			t.Errorf("%q: got %+v, want %+v", c.args, got, c.want)
		}
	}
	_, refusal := start(t, "-seed", "2", "-listen", anyPort).desk().post("save", `{"pace": 1}`)
	wantText(t, refusal, "was given its settings when it was started")
}
