package rig

import (
	"context"
	"io"
	"net/http"
	"time"
)

const sampleWithin = 20 * time.Second

// serveVoices lists the voices of this computer, or of the speech server.
func (s *setup) serveVoices(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), sampleWithin)
	defer cancel()
	names, _ := s.rig.settings.Load().voiceNames(ctx) // the names are only suggestions
	sendJSON(w, names)
}

// serveSample returns a line for the browser to play, in the voice of the speaker that the body names. Nothing goes on air.
func (s *setup) serveSample(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), sampleWithin)
	defer cancel()
	speaker, _ := io.ReadAll(io.LimitReader(r.Body, 32)) // without one it is the caller
	wav, err := s.rig.settings.Load().sample(ctx, string(speaker))
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "audio/wav")
	_, _ = w.Write(wav) // the page has gone
}
