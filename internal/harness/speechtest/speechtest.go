// Package speechtest stands in for a local server with OpenAI's speech API.
package speechtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// WAV is the server's answer to every line: a moment of silence, with the sizes that a server leaves unknown.
const WAV = "RIFF\xff\xff\xff\xffWAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\xc0\x5d\x00\x00\x80\xbb\x00\x00\x02\x00\x10\x00" +
	"data\xff\xff\xff\xff\x00\x00\x00\x00"

// A Line is a request that the server has spoken.
type Line struct{ Model, Input, Voice, Authorization string }

// A Server has the voices alloy, af_bella and bm_george. Like Kokoro-FastAPI, it
// streams MP3 unless it is asked for WAV in one piece.
type Server struct {
	// URL is the API's root.
	URL string
	// Status, unless zero, answers every line, with a message that repeats the caller's key.
	Status atomic.Int32

	mu    sync.Mutex
	lines []Line
}

func voices() []string { return []string{"bm_george", "alloy", "af_bella"} }

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s, mux := &Server{}, http.NewServeMux()
	mux.HandleFunc("POST /v1/audio/speech", s.speak)
	mux.HandleFunc("GET /v1/audio/voices", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string][]string{"voices": voices()})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Lines returns what has been spoken so far.
func (s *Server) Lines() []Line {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.lines)
}

func (s *Server) speak(w http.ResponseWriter, r *http.Request) {
	asked := struct {
		Line
		Format string `json:"response_format"`
		Stream bool
	}{Line: Line{Authorization: r.Header.Get("Authorization")}, Stream: true}
	err := json.NewDecoder(r.Body).Decode(&asked)
	switch status := int(s.Status.Load()); {
	case status != 0:
		http.Error(w, fmt.Sprintf(`{"error":{"message":"refused %s"}}`, asked.Authorization), status)
	case err != nil || !slices.Contains(voices(), asked.Voice):
		http.Error(w, fmt.Sprintf(`{"detail":{"message":"Voice '%s' not found"}}`, asked.Voice), http.StatusBadRequest)
	case asked.Format != "wav" || asked.Stream:
		fmt.Fprint(w, "ID3\x04")
	default:
		s.mu.Lock()
		s.lines = append(s.lines, asked.Line)
		s.mu.Unlock()
		fmt.Fprint(w, WAV)
	}
}
