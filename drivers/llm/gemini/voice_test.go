package gemini_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/internal/harness/geminitest"
)

func speak(t *testing.T, server *geminitest.Server, model, text, name string) ([]byte, error) {
	options := server.Options()
	options.SpeechModel = model
	voice, err := gemini.NewVoice(t.Context(), options)
	must(t, err)
	return voice.Speak(t.Context(), text, name)
}

func TestSpeakReturnsTheSameWAVFromFilesAndBareSamples(t *testing.T) {
	server := geminitest.Start(t, nil)
	whole, err := speak(t, server, "", "Green flag", "")
	must(t, err)
	wrapped, err := speak(t, server, "gemini-3.1-flash-tts-preview", "Green flag", "Puck")
	must(t, err)
	if len(whole) != 44+4800 || !bytes.Equal(whole, wrapped) {
		t.Errorf("%d bytes beginning %q, and %d beginning %q", len(whole), whole[:44], len(wrapped), wrapped[:44])
	}
	if got := server.Requests(geminitest.Speak); got[0].Voice != "Kore" || got[1].Voice != "Puck" || got[0].Text != "Green flag" {
		t.Errorf("the service got %+v", got)
	}
}

func TestSpeakFailures(t *testing.T) {
	server := geminitest.Start(t, nil)
	_, err := speak(t, server, "", " ", "")
	wantError(t, err, "no text")
	_, err = speak(t, server, gemini.DefaultPlannerModel, "Green flag", "")
	wantError(t, err, "modality")
	server.SetFault(geminitest.Blocked)
	if _, err := speak(t, server, "", "Green flag", ""); !errors.Is(err, llm.ErrBlocked) {
		t.Errorf("got %v", err)
	}
}
