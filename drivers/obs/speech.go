package obs

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"
)

const (
	playbackPoll = 50 * time.Millisecond
	// failedPlayback is the most that passes between the start and end of a file that OBS cannot open.
	failedPlayback = 400 * time.Millisecond
	// silenceTimeout bounds the tidying up after a line.
	silenceTimeout = time.Second
)

// Play plays an audio file through [SpeechSource], and returns when it has
// ended. The end of ctx stops it. OBS opens the file itself, so it must run on
// this computer. Calls take turns.
func (o *OBS) Play(ctx context.Context, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	select {
	case o.speaking <- struct{}{}:
		defer func() { <-o.speaking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	defer o.silence(ctx)
	var line playback
	if err := o.within(ctx, func(s *session) error { return line.start(s, file) }); err != nil {
		return err
	}
	for !line.ended {
		select {
		case <-time.After(playbackPoll):
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := o.within(ctx, line.follow); err != nil {
			return err
		}
	}
	return nil
}

// silence makes OBS let go of the file, which it would miss at its next start.
func (o *OBS) silence(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), silenceTimeout)
	defer cancel()
	if err := o.within(ctx, func(s *session) error { return s.loadSpeech("") }); err != nil {
		o.log.Debug("could not clear OBS's speech source", "problem", err)
	}
}

// A playbackWatch follows the events of the speech source.
type playbackWatch struct {
	mu             sync.Mutex
	starts         int
	started, ended time.Time
}

func (w *playbackWatch) note(start bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended = time.Now(); start {
		w.started = w.ended
		w.starts++
	}
}

// latest returns the number of starts, and how long the last file ran if it has ended.
func (w *playbackWatch) latest() (starts int, ran time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.starts, w.ended.Sub(w.started)
}

// A playback follows one file through the media source.
type playback struct {
	session *session
	file    string
	// earlierStarts tells this file's start from those before it. Until it
	// comes, the source's state is still that of the file before.
	earlierStarts int
	deadline      time.Time
	heard, ended  bool
}

func (p *playback) start(s *session, file string) error {
	if err := s.ensureSpeechSource(); err != nil {
		return err
	}
	p.session, p.file, p.deadline = s, file, time.Now().Add(s.conn.timeout)
	p.earlierStarts, _ = s.speech.latest()
	return s.loadSpeech(file)
}

func (p *playback) follow(s *session) error {
	if s != p.session {
		return context.Cause(p.session.conn.alive)
	}
	if starts, ran := s.speech.latest(); starts > p.earlierStarts {
		var media struct {
			MediaState    string
			MediaDuration float64
		}
		if err := s.conn.call("GetMediaInputStatus", fields{"inputName": SpeechSource}, &media); err != nil {
			return err
		}
		playing := media.MediaState == "OBS_MEDIA_STATE_PLAYING"
		// A busy OBS can play a whole line between two of our looks.
		p.heard = p.heard || (playing && media.MediaDuration > 0) || ran > failedPlayback
		p.ended = !playing
	}
	if !p.heard && (p.ended || time.Now().After(p.deadline)) {
		return fmt.Errorf("OBS did not play %s; it must run on this computer and be able to read that folder", p.file)
	}
	return nil
}

// speechSettings keep a line playing through a change of scene, and from starting again after one.
func speechSettings(file string) fields {
	return fields{"is_local_file": true, "local_file": file, "looping": false, "restart_on_activate": false, "close_when_inactive": false}
}

func (s *session) loadSpeech(file string) error {
	return s.conn.call("SetInputSettings", fields{"inputName": SpeechSource, "inputSettings": speechSettings(file)}, nil)
}

// ensureSpeechSource keeps the source in our own scene, since OBS drops a source that is in none.
func (s *session) ensureSpeechSource() error {
	items, err := s.ownItems()
	if err != nil {
		return err
	}
	for _, it := range items {
		if it.Source == SpeechSource {
			return nil
		}
	}
	err = s.conn.call("CreateSceneItem", fields{"sceneName": CompositionScene, "sourceName": SpeechSource}, nil)
	if notFound(err) {
		err = s.conn.call("CreateInput", fields{
			"sceneName": CompositionScene, "inputName": SpeechSource, "inputKind": "ffmpeg_source", "inputSettings": speechSettings(""),
		}, nil)
	}
	if err != nil {
		return err
	}
	return s.air(SpeechSource)
}

// speakUnlessNested hides our own item of the speech source when a nested scene
// brings the source with it, since OBS would mix in each copy.
func (s *session) speakUnlessNested(own item, scenes ...string) error {
	nested, known := false, map[string]bool{}
	for _, scene := range scenes {
		shown, err := s.shows(item{Source: scene}, SpeechSource, known)
		if err != nil {
			return err
		}
		nested = nested || shown
	}
	return s.edit("SetSceneItemEnabled", own, fields{"sceneItemEnabled": !nested})
}

// InaudibleScenes names the operator's scenes in which speech would not be
// heard: those that do not show [SpeechSource], directly or through a nested
// scene or group, or all of them while it is muted. It creates the source if
// need be, so that the operator can add it.
func (o *OBS) InaudibleScenes(ctx context.Context) ([]string, error) {
	var silent []string
	err := o.within(ctx, func(s *session) (err error) {
		silent, err = s.inaudibleScenes()
		return err
	})
	if err != nil {
		return nil, err
	}
	return silent, nil
}

func (s *session) inaudibleScenes() ([]string, error) {
	if _, err := s.readScenes(); err != nil {
		return nil, err
	}
	if err := s.ensureSpeechSource(); err != nil {
		return nil, err
	}
	var mute struct{ InputMuted bool }
	if err := s.conn.call("GetInputMute", fields{"inputName": SpeechSource}, &mute); err != nil {
		return nil, err
	}
	var silent []string
	known := map[string]bool{}
	for _, scene := range s.scenes {
		shown, err := s.shows(item{Source: scene}, SpeechSource, known)
		if err != nil {
			return nil, err
		}
		if !shown || mute.InputMuted {
			silent = append(silent, scene)
		}
	}
	return silent, nil
}
