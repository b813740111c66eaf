package rig

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

//go:embed web
var web embed.FS

func setupFiles() fs.FS {
	files, _ := fs.Sub(web, "web") // the name is valid
	return files
}

// A setup is the set-up page and the requests that it makes. The desk admits only the operator to it.
type setup struct {
	*http.ServeMux
	rig     *Rig
	visited atomic.Bool
	// trial is nil before the first self-test.
	trial atomic.Pointer[trial]
	// busy admits one action at a time.
	busy sync.Mutex
}

func newSetup(r *Rig) *setup {
	s := &setup{ServeMux: http.NewServeMux(), rig: r}
	s.HandleFunc("GET /setup/{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, web, "web/setup.html")
	})
	s.HandleFunc("GET /setup/state", func(w http.ResponseWriter, _ *http.Request) {
		s.visited.Store(true)
		s.reply(w, "")
	})
	s.HandleFunc("GET /setup/voices", s.serveVoices)
	s.HandleFunc("GET /setup/wordings", func(w http.ResponseWriter, _ *http.Request) {
		// With this type a browser keeps the name that the link gives the file.
		w.Header().Set("Content-Type", "application/toml")
		fmt.Fprint(w, director.BuiltinWordings())
	})
	s.HandleFunc("GET /setup/standings", s.serveStandings)
	s.HandleFunc("GET /setup/columns", s.serveColumns)
	s.HandleFunc("POST /setup/columns", s.serveColumns)
	s.HandleFunc("POST /setup/sample", s.serveSample)
	for name, do := range map[string]action{
		"save": s.save, "upload": s.upload, "overlay": s.addOverlay, "speech": s.addSpeech,
		"selftest": s.startTrial, "live": s.goLive, "reconnect": s.reconnect, "film": s.film, "evening": s.newEvening,
	} {
		s.HandleFunc("POST /setup/"+name, s.serveAction(do))
	}
	return s
}

// An action does what a button asks, and says what it did. The request's body has been read.
type action func(r *http.Request, body []byte) (done string, err error)

func (s *setup) serveAction(do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A body that stops halfway must hold up no other action.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxUploadBytes))
		s.busy.Lock()
		defer s.busy.Unlock()
		var done string
		if err == nil && s.testing() {
			err = errTesting
		} else if err == nil {
			done, err = do(r, body)
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, fmt.Sprintf("that is larger than the limit of %d MiB", maxUploadBytes>>20), http.StatusRequestEntityTooLarge)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		} else {
			s.reply(w, done)
		}
	}
}

func (s *setup) reply(w http.ResponseWriter, done string) {
	state := s.state()
	state.Done = done
	sendJSON(w, state)
}

func sendJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the page has gone
}

// addOverlay puts the overlay in the scenes that show the simulator.
func (s *setup) addOverlay(r *http.Request, _ []byte) (string, error) {
	b, scenes, err := s.directedScenes(r.Context(), sequence.SceneMain, sequence.SceneReplay)
	if err != nil {
		return "", err
	}
	if err := b.obs.AddOverlay(r.Context(), b.pages.Links(s.rig.site.local).Overlay, scenes...); err != nil {
		return "", err
	}
	return "The overlay is in " + quoted(scenes) + ".", nil
}

// addSpeech makes the voice heard in each scene that the director uses.
func (s *setup) addSpeech(r *http.Request, _ []byte) (string, error) {
	names := sequence.SceneRoles()
	for _, driver := range s.rig.settings.Load().Config.Drivers {
		names = append(names, driver.Onboard)
	}
	b, scenes, err := s.directedScenes(r.Context(), names...)
	if err != nil {
		return "", err
	}
	if err := b.obs.AddSpeech(r.Context(), scenes...); err != nil {
		return "", err
	}
	return "The voice can be heard in " + quoted(scenes) + ".", nil
}

// directedScenes returns those of some roles and names that OBS has.
func (s *setup) directedScenes(ctx context.Context, names ...string) (b *broadcast, scenes []string, err error) {
	b = s.rig.live.Load()
	// The save before this press may have reconnected OBS a moment ago.
	if b.obs == nil || await(ctx, surveyFor, func() bool { return b.obs.Status().Connected }) != nil {
		return nil, nil, errors.New("connect OBS first")
	}
	rig := sceneFinder(b, s.rig.settings.Load().Config)
	if rig.SceneFor(sequence.SceneMain) == "" {
		return nil, nil, errors.New("first choose the scene that shows the race")
	}
	for _, name := range names {
		if scene := rig.SceneFor(name); scene != "" && !slices.Contains(scenes, scene) {
			scenes = append(scenes, scene)
		}
	}
	return b, scenes, nil
}

// sceneFinder knows OBS's scenes and their roles even before there is a race.
func sceneFinder(b *broadcast, config director.Config) *sequence.Rig {
	rig := &sequence.Rig{Setup: config.Setup}
	if b.obs != nil {
		rig.Capabilities.Scenes = b.obs.Status().Scenes
	}
	return rig
}

// goLive hands the picture to the director.
func (s *setup) goLive(*http.Request, []byte) (string, error) {
	b, err := s.revive()
	if err != nil {
		return "", err
	}
	return "", b.director.SetMode(director.Auto)
}

// reconnect puts to use at once the saved settings that are waiting for the end of the race.
func (s *setup) reconnect(*http.Request, []byte) (string, error) {
	if !s.rig.live.Load().outdated.Load() {
		return "", nil
	}
	return "The saved set-up is in use.", s.rig.restart()
}

func (s *setup) film(r *http.Request, _ []byte) (string, error) {
	b, err := s.revive()
	if err != nil {
		return "", err
	}
	return "The video is being made.", b.askForFilm(r.Context())
}

// revive returns the live broadcast, having started it again if it has ended or could not start.
func (s *setup) revive() (*broadcast, error) {
	if b := s.rig.live.Load(); !b.directing() {
		if err := s.rig.restart(); err != nil {
			return nil, err
		}
	}
	b := s.rig.live.Load()
	return b, b.trouble
}
