package openai

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/harness/speechtest"
)

func voiceAt(t *testing.T, url string) *Voice {
	t.Helper()
	voice, err := NewVoice(&Options{BaseURL: url, APIKey: "sk-voice-secret"})
	if err != nil {
		t.Fatal(err)
	}
	return voice
}

func TestVoiceSpeaksThroughAnyFormOfTheAddress(t *testing.T) {
	server := speechtest.Start(t)
	for i, url := range []string{server.URL, strings.TrimSuffix(server.URL, "/v1"), server.URL + "/audio/speech/"} {
		wav, err := voiceAt(t, url).Speak(t.Context(), `Zoë "leads".`, "")
		want := speechtest.Line{Model: "tts-1", Input: `Zoë "leads".`, Voice: "alloy", Authorization: "Bearer sk-voice-secret"}
		if err != nil || string(wav) != speechtest.WAV || server.Lines()[i] != want {
			t.Fatalf("%s: got %q, %v after %+v", url, wav, err, server.Lines())
		}
	}
	if names, err := voiceAt(t, server.URL).Names(t.Context()); err != nil || !slices.Equal(names, []string{"af_bella", "alloy", "bm_george"}) {
		t.Errorf("the voices are %q, %v", names, err)
	}
}

func TestVoiceFailuresNameTheCauseAndNotTheKey(t *testing.T) {
	server := speechtest.Start(t)
	for status, want := range map[int32]string{0: "'Kore' not found", 401: "refused the key", 403: "403", 404: "base URL", 429: "quota", 500: "500"} {
		server.Status.Store(status)
		_, err := voiceAt(t, server.URL).Speak(t.Context(), "Green flag.", "Kore")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("status %d gave %v, want %q", status, err, want)
		}
		if _, limited := errors.AsType[*llm.RateLimitError](err); limited != (status == 429) {
			t.Errorf("status %d gave %T", status, err)
		}
	}
	mp3 := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ID3")) }))
	defer mp3.Close()
	if _, err := voiceAt(t, mp3.URL).Speak(t.Context(), "Green flag.", ""); err == nil || !strings.Contains(err.Error(), "not a WAV") {
		t.Errorf("MP3 gave %v", err)
	}
}
