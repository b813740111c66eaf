package rig

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/internal/harness/speechtest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/sequence"
)

func TestASpeechServerIsSetUpOnThePageAndGetsOnlyItsOwnKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-of-the-model")
	server, studio := speechtest.Start(t), obstest.StartStandIn(t, "Race")
	n := startNight(t, newTrack(t), "[rig]\nobs = '"+studio.Addr+"'\n[secrets]\nopenaiApiKey = 'sk-saved'\n")
	n.do("save", `{"rig": {"speech-url": "`+server.URL+`"}}`)
	n.do("save", `{"rig": {"speech": "openai", "voice": "af_bella", "analyst-voice": "bm_george", "speech-model": "kokoro"}}`)
	wantText(t, n.request(http.MethodGet, "voices", nil).Body.String(), "bm_george")
	n.request(http.MethodPost, "sample", strings.NewReader("caller"))
	n.do("save", `{"secrets": {"speechApiKey": "sk-of-the-voice"}}`)
	n.request(http.MethodPost, "sample", strings.NewReader("analyst"))
	want := []speechtest.Line{
		{Model: "kokoro", Input: sampleLine, Voice: "af_bella"},
		{Model: "kokoro", Input: sampleLine, Voice: "bm_george", Authorization: "Bearer sk-of-the-voice"},
	}
	if got := slices.DeleteFunc(server.Lines(), func(l speechtest.Line) bool { return l.Input != sampleLine }); !slices.Equal(got, want) {
		t.Errorf("the server was asked for %+v", got)
	}

	n.do("save", `{"rig": {"analyst-voice": "Kore"}}`)
	var p preflight
	n.live.Load().checkSpeechServer(t.Context(), &p)
	wantText(t, fmt.Sprint(p), "the analyst's voice does not answer", "'Kore' not found")
}

type countingPlayer struct{ lines atomic.Int32 }

func (p *countingPlayer) Play(context.Context, string) error {
	p.lines.Add(1)
	return nil
}

func TestTheLocalVoiceTakesOverFromAServerAndSaysSo(t *testing.T) {
	testenv.Program(t, "espeak-ng")
	server, said, player := speechtest.Start(t), &screen{}, &countingPlayer{}
	server.Status.Store(http.StatusForbidden)
	set := &Settings{Speech: "openai", SpeechURL: server.URL, Secrets: Secrets{SpeechKey: "sk-of-the-voice"}}
	speaker, err := set.openSpeaker(t.Context(), player, NewLogger(said))
	must(t, err)
	defer speaker.Close()
	must(t, speaker.Do(t.Context(), sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Green flag."})))
	eventually(t, "the line", func() bool { return !speaker.Status().Speaking })
	told := said.String() + speaker.Status().Problem
	if wantText(t, told, "changing to the fallback", "a fallback voice is speaking", "403"); player.lines.Load() != 1 || strings.Contains(told, "sk-") {
		t.Errorf("%d lines were heard, and the operator was told: %s", player.lines.Load(), told)
	}
}
