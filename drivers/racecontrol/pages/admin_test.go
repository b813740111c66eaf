package pages_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/internal/harness/browsertest"
)

func TestTheLibraryIsImportedAndExported(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t, nil), t.TempDir()
	file := func(name, content string) string {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	duel, err := filepath.Abs("../../../sequence/testdata/library/duel.json")
	check(t, err)
	signature := file("signature.json", "\ufeff{\r\n"+`"id": "a/b?c", "name": "`+markup+`", "steps": [
		{"intent": "broadcast.replayFromSessionTime", "payload": {"sessionTime": 10, "carNum": 7, "camGroup": "Blimp"}},
		{"intent": "communication.announce", "payload": {"message": "`+markup+`"}},
		{"intent": "system.wait", "payload": {"durationMs": "7000"}}]}`)

	p := s.open("#/library")
	p.Allow("status of 400")
	upload := func(files ...string) {
		browsertest.Run(p.Page, chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), files))
	}
	upload(signature, file("broken.json", "{\n\"id\": }"), file("huge.json", strings.Repeat(" ", 5<<20)), duel)
	p.WaitText(".results", "duel.json: imported 1 sequence")
	p.WaitText(".results .warning", "broken.json was not imported. It is not JSON: line 2")
	p.WaitText(".results .warning", "4 MiB")
	p.WaitText(".library h3", markup)
	p.WaitText(".library [data-replay]", "Replay · Blimp7 s#7Says: "+markup)
	p.WaitText(".library h3", "League Duel")
	p.look("library")

	browsertest.Run(p.Page, func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
		return chromedp.Void{}, err
	})
	p.Click(".export")
	exported, before := filepath.Join(dir, "library.json"), ask[[]object](s, "GET /api/library", nil)
	until(t, "the library is downloaded", func() bool {
		data, _ := os.ReadFile(exported)
		return json.Valid(data)
	})

	p.Click(".library .delete")
	p.WaitText("#question", markup)
	p.Keys(kb.Escape)
	p.WaitGone("#question")
	p.Click(".library .delete")
	p.WaitText("#question", markup)
	// The second press comes before the browser reports that the dialog has closed, as it may on a busy computer.
	browsertest.Eval[bool](p.Page, `(async () => {
		const dialog = document.getElementById('confirm');
		const reported = new Promise(resolve => dialog.addEventListener('close', resolve, {once: true}));
		dialog.querySelector('[value=""]').click();
		for (let turn = 0; turn < 20; turn++) await null;
		document.querySelector('.library .delete').click();
		await reported;
		return true;
	})()`)
	if !browsertest.Eval[bool](p.Page, "document.getElementById('confirm').open") {
		t.Fatal("Delete did nothing straight after Cancel")
	}
	p.Click("#agree")
	p.Wait(`document.querySelectorAll(".library .entry").length === 1`)
	upload(exported)
	p.WaitText(".results", "imported 2 sequences")
	if diff := cmp.Diff(before, ask[[]object](s, "GET /api/library", nil)); diff != "" {
		t.Errorf("the export does not restore the library: %s", diff)
	}

	t.Log("a mistake is named, and a replacement is asked about")
	upload(file("slip.json", `{"id": "a/b?c", "steps": [{"intent": "system.wiat"}]}`))
	p.WaitText(".results .warning", `did you mean "system.wait"?`)
	other := file("other.json", `{"id": "a/b?c", "name": "Another", "steps": [{"intent": "system.log", "payload": {"message": "x"}}]}`)
	upload(other)
	p.WaitText("#question", "would replace “a/b?c”")
	p.Click("#confirm [value='']")
	p.WaitText(".results", "left out")
	s.want("/api/library/a%2Fb%3Fc", "name", markup)
	upload(other)
	p.Click("#agree")
	p.WaitText(".library h3", "Another")
}

func TestTokensAndSigningIn(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := page{browsertest.Open(t, s.url), t}
	p.Allow("status of 401")
	p.signIn("a wrong token")
	p.WaitText("#refusal", "not known here")
	p.look("sign-in")
	p.signIn("“quoted”")
	p.WaitText("#refusal", "copy it again")
	p.Click("#remember")
	p.signIn(" " + adminToken + " ")
	p.ready()

	p.follow(`[href="#/tokens"]`)
	p.write("[name=name]", "Booth "+markup)
	p.Click(".submit")
	secret := p.Text(".made code")
	p.WaitText(".tokens", "Booth "+markup)
	p.look("tokens")
	p.Click(".made .copy")
	p.WaitText("#notice", "Copied")

	t.Log("a second window is signed in, until the first signs out")
	booth := page{p.Open(s.url + "/#/centre"), t}
	booth.Allow("status of 401")
	booth.ready()
	p.Click("#sign-out")
	p.signIn(adminToken)
	p.ready()

	t.Log("a race director reads the centre, and edits sessions")
	booth.signIn(secret)
	booth.WaitText("main", "Only an admin can change this")
	booth.Wait(`document.querySelector("fieldset").disabled && !document.querySelector("[href='#/tokens']")`)
	booth.follow(`[href="#/sessions"]`)
	booth.follow(`[href="#/sessions/new"]`)
	booth.WaitText(".unread", "No model will read this summary")
	booth.write("[name=name]", "Half typed")
	booth.follow(`[href="#/library"]`)

	t.Log("revoking a token signs its holder out, and the next person does not get what was typed")
	p.Click(".tokens tr:last-child .revoke")
	p.WaitText("#question", "Booth")
	p.Click("#agree")
	booth.WaitText("#refusal", "revoked")
	booth.signIn(adminToken)
	booth.ready()
	booth.follow(`[href="#/sessions"]`)
	booth.follow(`[href="#/sessions/new"]`)
	booth.waitValue("[name=name]", "")

	t.Log("signing out asks before it drops what was typed on another page")
	booth.write("[name=name]", "Half typed")
	booth.follow(`[href="#/sessions"]`)
	booth.Click("#sign-out")
	booth.WaitText("#question", "unsaved changes")
	booth.Click("#confirm [value='']")
	booth.follow(`[href="#/sessions/new"]`)
	booth.waitValue("[name=name]", "Half typed")
	booth.Click("#sign-out")
	booth.Click("#agree")
	booth.signIn(adminToken)
	booth.waitValue("[name=name]", "")
}

func TestAHostsUserNeedsNoToken(t *testing.T) {
	s := newSite(t, &racecontrol.Options{Authenticate: func(*http.Request) (api.User, error) {
		return api.User{UserID: "steward", Roles: []string{api.Admin}}, nil
	}})
	p := page{browsertest.Open(t, s.url+"/"), t}
	p.ready()
	p.WaitText("#who", "steward")
	p.Wait(`document.querySelector("#sign-in").hidden && document.querySelector("#sign-out").hidden`)
}
