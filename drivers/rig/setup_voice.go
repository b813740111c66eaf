package rig

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/director/director/drivers/speech"
)

const (
	sampleLine   = "Green flag! Car seven leads into the first corner."
	sampleWithin = 20 * time.Second
)

// serveVoices lists this computer's voices.
func serveVoices(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), sampleWithin)
	defer cancel()
	names, _ := speech.LocalVoices(ctx) // the names are only suggestions
	sendJSON(w, names)
}

// serveSample returns a line in the chosen voice, for the browser to play. Nothing goes on air.
func (s *setup) serveSample(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), sampleWithin)
	defer cancel()
	wav, err := sample(ctx, s.rig.settings.Load())
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "audio/wav")
	_, _ = w.Write(wav) // the page has gone
}

func sample(ctx context.Context, set *Settings) ([]byte, error) {
	if set.Speech == "" {
		return nil, errors.New("choose a voice first")
	}
	voice, err := newVoice(ctx, set)
	if err != nil {
		return nil, err
	}
	return voice.Speak(ctx, sampleLine, set.Voice)
}
