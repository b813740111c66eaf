package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/internal/harness/testenv"
)

// worldScene shows the race, and its name does not say so.
const worldScene = "World feed"

// A newcomer works the set-up page, and waits for the answer to each thing that they do.
type newcomer struct{ *browsertest.Page }

func (n newcomer) settle() { n.Wait(`!document.body.hasAttribute('aria-busy')`) }

func (n newcomer) press(selector string) {
	n.Click(selector)
	n.settle()
}

func (n newcomer) enter(selector, text string) {
	n.Type(selector, text+"\r")
	n.settle()
}

// choose stands for a list or a colour picker, which the browser draws outside the page.
func (n newcomer) choose(selector, value string) {
	n.Wait(fmt.Sprintf(`(e => {
		if (!e.checkVisibility() || e.matches(':disabled')) return false;
		e.value = %[2]q;
		return e.value === %[2]q && ['input', 'change'].every(type => e.dispatchEvent(new Event(type, {bubbles: true})));
	})(document.querySelector(%[1]q))`, selector, value))
	n.settle()
}

func (n newcomer) upload(kind, path string) {
	browsertest.Run(n.Page, chromedp.SetUploadFiles("[data-upload="+kind+"]", []string{path}))
	n.WaitText("[data-files="+kind+"]", filepath.Base(path))
}

// fields returns what each of the page's fields shows.
func (n newcomer) fields() []string {
	return browsertest.Eval[[]string](n.Page, `[...document.querySelectorAll('input, select')].map(e =>
		[e.labels[0].firstChild.textContent, e.value, e.checked, e.placeholder].join(' '))`)
}

func TestANewcomerGoesFromNothingToDirectingRealOBS(t *testing.T) {
	testenv.Program(t, "espeak-ng")
	studio := obstest.Start(t, annScene, holdingScene, worldScene, replayScene)
	home := t.TempDir()
	rig := startProcess(t, rigCommand("-home", home, "-listen", anyPort))
	page := newcomer{browsertest.Open(t, rig.desk().base)}
	page.Allow("status of 409", "ERR_CONNECTION_REFUSED", "ERR_INCOMPLETE_CHUNKED_ENCODING")
	page.Resize(1000, 2500)
	page.Click("#setup-link")
	page.WaitText("#sim-status", "20 cars")
	page.Screenshot("setup-fresh")

	page.connectOBS(studio)
	page.WaitText("#obs-status", "Now choose the scene")
	page.choose("[data-role=main]", worldScene)
	page.press("#add-overlay")
	page.WaitText("#obs output", "This OBS has no browser source") // as Debian builds it
	page.Wait(`(scenes => (new MutationObserver(() => { window.jumped ||= scenes.hidden; }).observe(scenes, {attributes: true}), true))(document.getElementById('scenes'))`)
	page.dressTheShow(t)
	if browsertest.Eval[bool](page.Page, "Boolean(window.jumped)") {
		t.Error("a save hid the scenes while OBS reconnected, which moves every control below them")
	}
	page.press("#self-test")
	page.WaitText("#verdict", "The self-test passed.")
	page.WaitText("#checks", "OBS switch: ok")
	page.WaitText("#checks", "Spoken line: ok")
	page.WaitText("#mode", "until you go live")
	if scene := studio.Program(t); scene != annScene {
		t.Errorf("before going live, OBS was left on %q", scene)
	}
	page.press("#go-live")
	page.WaitText("#mode", "The director is live.")
	page.Screenshot("setup-done")
	wantDirecting(t, rig, studio)

	before := page.fields()
	if shown := browsertest.Eval[string](page.Page, "document.body.innerHTML") + strings.Join(before, ""); strings.Contains(shown, studio.Password) {
		t.Error("the password is on the page")
	}
	must(t, rig.process.Process.Kill())
	page.WaitText("#lost", "No contact")
	studio.Switch(t, annScene)
	rig = startProcess(t, rigCommand("-home", home, "-listen", anyPort))
	page.Goto(rig.desk().base + "/setup/")
	page.WaitText("#obs-status", "Connected.")
	page.WaitText("#mode", "The director is live.")
	if diff := cmp.Diff(before, page.fields()); diff != "" {
		t.Errorf("after a restart (-before +after):\n%s", diff)
	}
	wantDirecting(t, rig, studio)

	config, err := director.LoadConfig(filepath.Join(home, savedName))
	if err != nil || config.Scenes["main"] != worldScene || config.Style.Pace != 1.3 || config.Drivers[0].Onboard != annScene {
		t.Errorf("as an ordinary config file it gives %+v (%v)", config, err)
	}
}

func (n newcomer) connectOBS(studio *obstest.OBS) {
	n.Type("[data-rig=obs]", studio.Addr)
	n.enter("[data-secret=obsPassword]", "a guess")
	n.WaitText("#obs-status", "refused the password")
	n.enter("[data-secret=obsPassword]", studio.Password)
	n.WaitText("#obs-status", "Connected.")
}

func (n newcomer) dressTheShow(t *testing.T) {
	n.upload("entries", writeFile(t, "entries.csv", "Car No.;Driver;Pts\r\n007;<b>Ann</b> Apex;43\r\n"))
	n.WaitText("#entries", "Drivers on the list: 1.")
	n.enter("#points", "25 18 15")
	n.enter("#new-driver", "#007")
	n.WaitText(".driver b", "#007")
	n.choose(".driver select", annScene)
	n.choose("#pace", "1.3")
	n.choose("[data-rig=highlights]", "3m0s")
	builtIn := browsertest.Eval[string](n.Page, `(r => (r.open('GET', document.getElementById('wordings-link').href, false), r.send(), r.responseText))(new XMLHttpRequest())`)
	wantText(t, builtIn, "caption-win")
	n.upload("wordings", writeFile(t, "wordings.toml", builtIn))
	n.choose("[data-rig=speech]", "local")
	n.press("#add-speech")
	n.WaitText("#manner output", "The voice can be heard in")
	n.Click("#hear")
	n.WaitText("#manner output", "played here")
	n.enter("[data-rig=analyst-voice]", "en-us")
	n.Click("#hear-analyst")
	n.WaitText("#manner output", "played here")
	n.enter("[data-look=title]", "Tuesday Cup")
	n.choose("[data-look=accent]", "#ff8000")
	n.press("#graphics [name=wipe]")
	n.upload("logo", writeFile(t, "logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>`))
	n.press("#keep-races")
}

// wantDirecting waits for the director, by itself, to take OBS from the onboard scene to the race.
func wantDirecting(t *testing.T, rig *running, studio *obstest.OBS) {
	t.Helper()
	rig.awaitSequences(1)
	eventually(t, "the race on air", func() bool { return studio.Program(t) == worldScene })
}

func TestPickingASimulatorReplacesTheDemo(t *testing.T) {
	game := silentGame(t)
	home := t.TempDir()
	// The game's usual port is not this test's to use.
	writeSaved(t, home, "[rig]\nsim = 'demo:sprint'\nacc = '"+game.LocalAddr().String()+"'\n")
	rig := startAt(t, home)
	page := newcomer{browsertest.Open(t, rig.desk().base+"/setup/")}
	page.Resize(390, 2500)
	page.WaitText("#sim-status", "20 cars")
	page.press("[name=sim][value=acc]")
	page.enter("[data-secret=accPassword]", "watch-secret")
	for datagram := make([]byte, 512); !strings.Contains(string(datagram), "watch-secret"); {
		_, _, err := game.ReadFrom(datagram)
		must(t, err)
	}
	page.WaitText("#sim-status", "ACC")
	page.WaitText("#mode", "until you go live")
	page.press("#go-live")
	page.WaitText("#mode", "when the simulator answers")
	page.enter("#new-driver", "abc")
	page.WaitText(".driver .status", "not a car's number")
	page.upload("entries", writeFile(t, "Round 3.csv", "Number,Name\n7,Ann\n"))
	page.Screenshot("setup-phone")
	if browsertest.Eval[bool](page.Page, "document.documentElement.scrollWidth > innerWidth") {
		t.Error("the page is wider than a phone")
	}
	page.Goto("about:blank")
	rig.stop()
	wantText(t, start(t, "-home", home, "-check").succeeds().stderr.String(), "MISSING  acc")
}
