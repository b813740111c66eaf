package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	defaultSpeechModel = "tts-1"
	defaultVoice       = "alloy"
	// maxSound leaves room for minutes of speech.
	maxSound = 16 << 20
)

// A Voice turns text into speech. It is safe for concurrent use.
type Voice struct {
	server *server
	model  string
}

// NewVoice prepares a speech model, and asks the server nothing.
func NewVoice(o *Options) (*Voice, error) {
	o = cmp.Or(o, &Options{})
	// The variable is likely to be the key of a model elsewhere.
	s, err := newServer(o, o.BaseURL == "")
	if err != nil {
		return nil, err
	}
	return &Voice{server: s, model: cmp.Or(strings.TrimSpace(o.SpeechModel), defaultSpeechModel)}, nil
}

type utterance struct {
	Model  string `json:"model"`
	Input  string `json:"input"`
	Voice  string `json:"voice"`
	Format string `json:"response_format"`
	// Stream is false for a local server, which might otherwise send pieces. OpenAI has no such field.
	Stream *bool `json:"stream,omitempty"`
}

// Speak returns a WAV file of the text in one of the server's voices. An empty
// voice means "alloy". It fails as [Model.Generate] does.
func (v *Voice) Speak(ctx context.Context, text, voice string) ([]byte, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("openai: there is no text to speak")
	}
	line := utterance{Model: v.model, Input: text, Voice: cmp.Or(strings.TrimSpace(voice), defaultVoice), Format: "wav"}
	if !v.server.hosted {
		line.Stream = new(false)
	}
	question, _ := json.Marshal(line) // strings cannot fail
	sound, err := v.server.ask(ctx, http.MethodPost, speechPath, question, maxSound)
	if err == nil && !bytes.HasPrefix(sound, []byte("RIFF")) {
		return nil, errors.New("openai: the response is not a WAV file; check the base URL, and that the server can make that format")
	}
	return sound, err
}

// Names lists the server's voices, sorted. OpenAI itself, and some others, give no list.
func (v *Voice) Names(ctx context.Context) ([]string, error) {
	body, err := v.server.ask(ctx, http.MethodGet, "/audio/voices", nil, maxResponse)
	if err != nil {
		return nil, err
	}
	var list struct{ Voices []string }
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, fmt.Errorf("openai: the response is not a list of voices: %s", v.server.complaint(body))
	}
	slices.Sort(list.Voices)
	return list.Voices, nil
}
