package pages_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const notes, centre = "[name=directorNotes]", "/api/center"

func TestTypedNotesAreNeverLost(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := s.open("#/centre")
	p.Allow("status of 409", "status of 400")
	p.WaitText(".unread", "No model will read these notes")

	t.Log("another field changes")
	p.write(notes, "Mine")
	s.editCentre(object{"name": "Renamed"})
	p.save()
	s.want(centre, "directorNotes", "Mine")
	s.want(centre, "name", "Renamed")

	t.Log("the same field changes")
	p.write(notes, "Mine, longer")
	s.editCentre(object{"directorNotes": "Theirs " + markup})
	p.Click(".submit")
	p.WaitText(".conflict pre", "Theirs "+markup)
	p.waitValue(notes, "Mine, longer")
	s.want(centre, "directorNotes", "Theirs "+markup)
	p.look("conflict")
	p.write(notes, "Theirs and mine "+markup)
	p.Wait(`[...document.querySelectorAll(".conflict mark")].map(m => m.textContent).join("").trim() === "and mine"`)
	p.write(notes, "Mine, longer")

	t.Log("the edit and the conflict outlast another page and a reload")
	p.follow(`[href="#/centre/style"]`)
	browsertest.Run(p.Page, chromedp.Reload())
	p.ready()
	if asked := strings.Join(p.Errors(), ""); !strings.Contains(asked, "a dialog opened") {
		t.Error("the tab could be closed without a question")
	}
	p.Allow("a dialog opened")
	p.follow(`[href="#/centre/notes"]`)
	p.waitValue(notes, "Mine, longer")
	p.Click(".keep-mine")
	p.WaitText(".state", "All saved")
	s.want(centre, "directorNotes", "Mine, longer")

	t.Log("a conflict shows without a save, and theirs can be kept")
	p.write(notes, "Second thoughts")
	s.editCentre(object{"directorNotes": "Theirs again"})
	p.Click(".take-theirs")
	p.waitValue(notes, "Theirs again")
	p.WaitGone(".conflict")

	t.Log("a refusal is explained")
	p.write(notes, strings.Repeat("long ", 4001))
	p.Click(".submit")
	p.WaitText(".save .warning", "the limit is 20000")

	t.Log("the server restarts")
	p.Allow("net::ERR_")
	s.stop()
	p.write(notes, "Typed *in the dark*")
	p.Click(".submit")
	p.WaitText(".save .warning", "did not answer")
	p.WaitText("#lost", "not answering")
	p.look("lost")
	s.start()
	p.WaitGone("#lost")
	p.WaitText(".preview em", "in the dark")
	p.save()
	s.want(centre, "directorNotes", "Typed *in the dark*")
}

func TestEverySettingOfAStyleIsInItsForm(t *testing.T) {
	t.Parallel()
	want := sequence.Style{
		Featured: []string{"07", "33"}, LockFeatured: true, RivalGapSec: 3.5, BattleGapSec: 0.8, Pace: 1.25,
		Weights:          []sequence.Weight{{Story: sequence.StoryPit, Weight: 0.01}, {Story: sequence.StoryBattle, Weight: 2.5}},
		Openings:         []sequence.Opening{{When: "caution", Camera: "Blimp", Scene: "main", HoldMs: 15_000, MinHoldMs: 4100}},
		BannedCameras:    []sequence.BannedCamera{{Camera: "Nose", Track: "Spa", Instead: "Chase"}},
		FavouriteCameras: []sequence.FavouriteCamera{{Camera: "TV2", From: 0.07, To: 0.295, Track: "Spa"}},
		Scenes:           []sequence.SceneRule{{Scene: "standings", MinIntervalSec: 300, FollowedBy: "main"}},
		Transition:       "Fade", TransitionMs: 350, NoOnboardWhilePitting: true, ReactionHoldMs: 6000, OffTrackHoldMs: 5000, StandingsEverySec: 240,
		Talk: sequence.TalkLittle, Tone: sequence.TonePlayful, PracticeAsRace: true, Advisory: []string{"Be kind", "No spoilers"},
		Off: []string{"practiceAsRace"},
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() {
			t.Fatalf("the form and this test need %s", field.Name)
		}
	}
	s := newSite(t, nil)
	id := s.newSession(object{"name": "Friday sprint"})
	wantStyle := func(path string, want sequence.Style) {
		t.Helper()
		if diff := cmp.Diff(want, ask[struct{ Style sequence.Style }](s, "GET "+path, nil).Style); diff != "" {
			t.Fatal(diff)
		}
	}
	p := s.open("#/centre/style")
	p.write("[name=pace]", "9")
	p.Click(".submit")
	p.Wait(`document.querySelector("[name=pace]:user-invalid")`)
	p.write("[name=pace]", "0.8")
	p.save()
	wantStyle(centre, sequence.Style{Pace: 0.8})
	p.look("centre-style")

	p.follow(`[href="#/sessions"]`)
	p.follow(".listing a")
	p.follow(`[href$="/style"]`)
	p.WaitText(".pairs", "0.8")
	for name, typed := range map[string]string{
		"featured": "#07 33,", "rivalGapSec": "3.5", "battleGapSec": "0.8", "pace": "1.25", "transition": " Fade",
		"transitionMs": "0.35", "reactionHoldMs": "6", "offTrackHoldMs": "5", "standingsEverySec": "240", "advisory": "Be kind\n\nNo spoilers\n",
	} {
		p.write("[name="+name+"]", typed)
	}
	for _, name := range []string{"lockFeatured", "noOnboardWhilePitting", "practiceAsRace"} {
		p.Click("[name=" + name + "]")
	}
	p.Click(".ticks [value=practiceAsRace]")
	p.choose("[name=talk]", "Little")
	p.choose("[name=tone]", "Playful")
	for _, row := range [][]string{
		{"weights", "story", "Pit", "weight", "0.01"},
		{"weights", "story", "Battle", "weight", "2.5"},
		{"openings", "when", "Caution", "camera", "Blimp", "scene", "main", "holdMs", "15", "minHoldMs", "4.1"},
		{"bannedCameras", "camera", "Nose", "track", "Spa", "instead", "Chase"},
		{"favouriteCameras", "camera", "TV2", "from", "7", "to", "29.5", "track", "Spa"},
		{"scenes", "scene", "standings", "minIntervalSec", "300", "followedBy", "main"},
	} {
		field := p.addRow(row[0])
		for i := 1; i < len(row); i += 2 {
			if row[i] == "story" || row[i] == "when" {
				p.choose(field(row[i]), row[i+1])
			} else {
				p.write(field(row[i]), row[i+1])
			}
		}
	}
	p.save()
	wantStyle("/api/sessions/"+id, want)

	browsertest.Run(p.Page, chromedp.Reload())
	p.ready()
	p.look("style")
	p.Click("[data-rows=weights] .remove")
	p.save()
	want.Weights = want.Weights[1:]
	wantStyle("/api/sessions/"+id, want)

	for name, want := range map[string][]string{
		"story": text.Strings(sequence.StoryKinds()), "when": append([]string{"start", "restart"}, text.Strings(phase.Phases())...),
	} {
		got := browsertest.Eval[[]string](p.Page, `[...document.querySelector("[name=`+name+`]").options].slice(1).map(o => o.value)`)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("the choices of %s: %s", name, diff)
		}
	}
}

func TestEditsToDifferentPartsOfAStyleMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	s.editCentre(object{"style": object{"rivalGapSec": 3, "weights": []object{{"story": "custom:damage", "weight": 2}}}})
	p := s.open("#/centre/style")
	p.Allow("status of 409", "status of 400")
	p.write("[name=pace]", "1.5")
	s.editCentre(object{"style": object{"talk": "much", "weights": []object{{"story": "custom:damage", "weight": 2}}}})
	p.save()
	s.want(centre, "style", object{"pace": 1.5, "talk": "much", "weights": []object{{"story": "custom:damage", "weight": 2}}})

	t.Log("the same part still conflicts, by itself")
	p.write("[name=pace]", "0.5")
	p.write("[name=featured]", "4")
	s.editCentre(object{"style": object{"talk": "none"}})
	p.WaitText(".conflict .theirs", "Pace")
	p.WaitText(".conflict .theirs pre", "(empty)")
	p.Click(".take-theirs")
	p.save()
	s.want(centre, "style", object{"featured": []string{"4"}, "talk": "none"})

	t.Log("a refusal and a warning are in the form's words")
	p.write("[name=transitionMs]", "0.02")
	p.write(p.addRow("openings")("holdMs"), "0.01")
	p.choose("[name=when]", "Caution")
	p.Click(".submit")
	p.WaitText(".save .warning", "“Transition time” is 0.02 s; it must be from 0.05 to 10 s; “Openings: First hold” is 0.01 s")
	p.Click(".discard")
	p.write(p.addRow("bannedCameras")("camera"), "Blmp")
	p.save()
	p.WaitText(".misfits", `"Blmp"; did you mean "Blimp"?`)
}

func TestACreateWhoseAnswerIsLostMakesOneSession(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	p := s.open("#/sessions/new")
	browsertest.Eval[bool](p.Page, `(real => Boolean(window.fetch = async (...args) => {
		const response = await real(...args);
		if (args[1].method !== "POST") return response;
		window.fetch = real;
		throw new TypeError("lost");
	}))(fetch.bind(window))`)
	p.write("[name=name]", "Final")
	p.Click(".submit")
	p.WaitText(".save .warning", "did not answer")
	p.follow(`[href="#/library"]`)
	p.follow(`[href="#/sessions"]`)
	p.follow(`[href="#/sessions/new"]`)
	p.waitValue("[name=name]", "Final")
	p.write("[name=name]", "The final")
	p.follow(".submit")
	if all := ask[[]object](s, "GET /api/sessions", nil); len(all) != 1 || all[0]["name"] != "The final" {
		t.Errorf("the sessions are %v", all)
	}
}

func TestEachPageOpensAtItsTop(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	for range 40 {
		s.newSession(object{"name": "Heat"})
	}
	p := s.open("#/sessions")
	p.Resize(390, 500)
	p.follow(".listing tr:last-child a")
	p.Wait("scrollY === 0 && document.documentElement.scrollHeight > innerHeight")
}
