package desk

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/sequence"
)

func TestOperatorWorksTheDesk(t *testing.T) {
	r := startRig(t, setup{token: "a token", library: []sequence.PortableSequence{long("Our intro", cut())}})
	p := browsertest.Open(t, r.links.Desk)
	p.Keys("m")
	seeOnAir := func(car string) {
		t.Helper()
		p.WaitText(`#air[data-tally="live"] .driver`, new(r.View().Race).Car(car).Driver)
		p.Wait(fmt.Sprintf(`document.querySelectorAll('[data-car="%s"][data-tally="live"]').length == 2`, car))
		p.WaitText("#air .by", "your choice")
	}
	pressed := func(selector string) { t.Helper(); p.WaitText(selector+`[aria-pressed="true"]`, "") }

	p.WaitText("#scorecard", "Mean shot")
	p.WaitText("#problems", "browser source")
	car := r.offAirCar()
	p.Click(`#tower [data-car="` + car + `"] .line`)
	seeOnAir(car)

	car = r.offAirCar()
	p.Keys(car + "\r")
	seeOnAir(car)
	p.Keys("h")
	p.Wait(`/^Held [56]\d s$/.test(document.querySelector("#air .left").textContent)`)
	p.Keys(car + "f")
	pressed(`[data-car="` + car + `"] .star`)
	if featured := r.View().Featured; !slices.Equal(featured, []string{car}) {
		t.Errorf("featured: %v; want %s", featured, car)
	}
	p.Keys("l")
	p.WaitText("#notice", "Liked")
	p.Keys("s")
	p.WaitGone(`#tower [data-car="` + car + `"][data-tally]`)
	p.Click("#events button")
	p.WaitText("#air .tally", "Replay")
	p.WaitText("#timeline [data-replay]", "")
	p.Keys("b")
	p.Type("#search", "our in\r")
	p.WaitText("#air .template", "Our intro")

	p.Keys("O")
	p.WaitText("#air .reason", "The director is off")
	p.Keys(kb.ArrowDown + "\r")
	p.WaitText("#air .by", "your choice")
	p.Keys("S")
	p.WaitText("#air[data-suggested] .tag", "Suggested")
	p.Keys("n")
	r.until("the suggestion is taken", func(v director.View) bool { return v.OnAir != nil && v.OnAir.By == sequence.ByOperator })
	p.Keys("A")
	pressed(`[data-mode="auto"]`)

	p.Keys("mg")
	p.Type("#caption-text", "Back after the break\r")
	pressed("#dress")
	p.Wait(`document.getElementById('preview').contentDocument.querySelector('#caption.up')?.textContent == 'Back after the break'`)
	p.Keys("g")
	p.Click(`[data-graphic="caption"]`)
	p.Wait(`!document.getElementById('preview').contentDocument.querySelector('#caption.up')`)

	p.Allow("status of 409")
	p.Keys("9999\r")
	p.WaitText("#notice[data-refused]", `no car has the number "9999"`)
	if link := browsertest.Eval[string](p, "document.getElementById('overlay-link').href"); link != r.links.Overlay {
		t.Errorf("the overlay's link is %s; want %s", link, r.links.Overlay)
	}
}

func TestOverlayAndCommentaryFollowAReplay(t *testing.T) {
	replay := sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: 20, CarNum: target})
	r := startRig(t, setup{race: "multiclass", from: 200, token: "a token", library: []sequence.PortableSequence{
		long("name", cut(), show("driver", target), show("standings"), show("flag")),
		long("gap", cut(), show("battle", target)),
		long("stop", cut(), show("pit-stop", target)),
		long("soon", cut(), show("standings"), sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 100_000}), replay),
		long("now", replay),
	}})
	overlay := browsertest.Open(t, r.links.Overlay)
	booth := overlay.Open(r.links.Commentary)
	if colour := browsertest.Eval[string](overlay, "getComputedStyle(document.body).backgroundColor + getComputedStyle(document.documentElement).backgroundColor"); colour != "rgba(0, 0, 0, 0)rgba(0, 0, 0, 0)" {
		t.Errorf("the overlay's background is %s", colour)
	}

	r.must(r.Fire("name"))
	v := r.until("the cut", func(v director.View) bool { return len(v.OnAir.Shots) > 0 })
	overlay.WaitText("#driver", v.Race.Car(v.Shot.Car).Driver)
	overlay.WaitText("#standings", "Leader")
	overlay.WaitText("#flag", "")
	r.must(r.Fire("gap"))
	overlay.WaitText("#battle", "Battle for")
	overlay.WaitGone("#driver")
	r.must(r.Fire("stop"))
	overlay.WaitText("#pitStop", "Pit stop")
	overlay.WaitGone("#battle, #replay")

	r.must(r.Fire("soon"))
	overlay.WaitText("#standings", "Leader")
	booth.WaitText("#countdown .headline", "Replay in")
	booth.Wait("(s => s > 30 && s < 100)(parseInt(document.querySelector('.seconds').textContent))")
	r.must(r.Fire("now"))
	overlay.WaitText("#replay", "Replay")
	overlay.WaitGone(".graphic:not(#replay)")
	booth.WaitText("#countdown .headline", "Back live in")
	r.must(r.Fire("name"))
	overlay.WaitGone("#replay")
	overlay.WaitText("#standings", "Leader")

	if buttons := browsertest.Eval[int](booth, "document.querySelectorAll('button, input').length"); buttons > 0 {
		t.Errorf("the commentators have %d controls", buttons)
	}
}

func TestPagesOutlastARestartAndKeepNamesAsText(t *testing.T) {
	const hostile = `<script>alert(1)</script><img src=x onerror=alert(2)>`
	named := long("named", cut(), show("driver", target))
	named.Name, named.Description = "Template "+hostile, hostile
	library := []sequence.PortableSequence{named}

	r := startRig(t, setup{library: library})
	desk := browsertest.Open(t, r.links.Desk)
	booth, overlay := desk.Open(r.links.Commentary), desk.Open(r.links.Overlay)
	pages := []*browsertest.Page{desk, booth, overlay}
	r.must(r.Fire("named"))
	overlay.WaitText("#driver", "")
	desk.WaitText("#air .template", named.Name)
	for _, p := range pages {
		p.Allow("ERR_CONNECTION_", "ERR_EMPTY_RESPONSE", "status of 503")
	}
	r.stop()
	desk.WaitText("#lost", "Reconnecting")
	booth.WaitText("#lost", "Reconnecting")
	overlay.WaitGone(".graphic")

	r = startRig(t, setup{address: r.server.Listener.Addr().String(), driver: hostile, library: library})
	r.must(r.Fire("named"))
	for _, p := range pages[:2] {
		p.WaitGone("#lost")
		p.WaitText("#tower .car .name", hostile)
		p.WaitText("#air .driver", hostile)
		p.WaitText("#air .template", named.Name)
	}
	overlay.WaitText("#driver .name", hostile)
	desk.Click("#browse")
	desk.WaitText("#playables b", named.Name)
	desk.Screenshot("library")
	desk.Keys(kb.Escape)
	car := r.offAirCar()
	desk.Keys(car + "\r")
	r.untilTaken(car)
	for _, p := range pages {
		if n := browsertest.Eval[int](p, "document.querySelectorAll('body script, img[src]').length"); n > 0 {
			t.Errorf("a name became %d elements", n)
		}
	}
}
