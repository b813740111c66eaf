package rig

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/llm/openai"
	"github.com/director/director/drivers/speech"
	"github.com/director/director/sequence"
)

const sampleLine = "Green flag! Car seven leads into the first corner."

var errKindOfVoice = errors.New("the kind of voice must be local, gemini or openai")

// openSpeaker backs a service's voice with this computer's own, if it has one.
func (s *Settings) openSpeaker(ctx context.Context, player speech.Player, log *slog.Logger) (*speech.Speaker, error) {
	voice, err := s.OpenVoice(ctx)
	if err != nil {
		return nil, err
	}
	opts := &speech.Options{Voice: s.Voice, AnalystVoice: s.AnalystVoice, Logger: log}
	if s.Speech != "local" {
		if opts.Fallback, err = speech.Local(); err != nil {
			log.Warn("no voice can take over if " + s.Speech + "'s fails: " + err.Error())
		}
	}
	return speech.New(voice, player, opts), nil
}

// OpenVoice prepares the kind of voice that Speech names. It asks its service nothing.
func (s *Settings) OpenVoice(ctx context.Context) (speech.Voice, error) {
	switch s = s.inForce(); s.Speech {
	case "":
		return nil, errors.New("choose a voice first")
	case "gemini":
		return gemini.NewVoice(ctx, &gemini.Options{APIKey: s.Secrets.GeminiKey, SpeechModel: s.SpeechModel})
	case "openai":
		return s.serverVoice()
	case "local":
		return speech.Local()
	}
	return nil, errKindOfVoice
}

// serverVoice keeps the model's key from a server that was named only for speech.
func (s *Settings) serverVoice() (*openai.Voice, error) {
	opts := &openai.Options{BaseURL: s.SpeechURL, APIKey: s.Secrets.SpeechKey, SpeechModel: s.SpeechModel}
	if s.SpeechURL == "" {
		opts.APIKey = cmp.Or(opts.APIKey, s.Secrets.OpenAIKey)
	}
	return openai.NewVoice(opts)
}

func (s *Settings) voiceNames(ctx context.Context) ([]string, error) {
	switch s.Speech {
	case "local":
		return speech.LocalVoices(ctx)
	case "openai":
		voice, err := s.serverVoice()
		if err != nil {
			return nil, err
		}
		return voice.Names(ctx)
	}
	return nil, nil
}

// sample speaks a line with no fallback, so that a voice which fails says why.
func (s *Settings) sample(ctx context.Context, speaker string) ([]byte, error) {
	voice, err := s.OpenVoice(ctx)
	if err != nil {
		return nil, err
	}
	name := s.Voice
	if speaker == sequence.Analyst {
		name = cmp.Or(s.AnalystVoice, name)
	}
	return voice.Speak(ctx, sampleLine, name)
}
