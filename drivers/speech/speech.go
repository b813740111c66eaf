// Package speech speaks the director's announcements: a [Voice] turns a line
// into sound, and a [Player], such as OBS, puts it on air.
package speech

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

const (
	defaultMaxWait = 6 * time.Second
	// maxLines counts the line being spoken and those behind it.
	maxLines      = 4
	maxCharacters = 500
	// playMargin is how long a Player may take beyond the length of the sound.
	playMargin = 10 * time.Second
)

var errClosed = errors.New("speech has been closed")

// A Voice turns text into sound. It is safe for concurrent use.
type Voice interface {
	// Speak returns a whole WAV file. An empty voice means the default one.
	Speak(ctx context.Context, text, voice string) ([]byte, error)
}

// A Player puts sound on air. If it is also a [sequence.Device], as *obs.OBS
// is, speech is connected only while that device is.
type Player interface {
	// Play returns when the WAV file has been heard. The end of ctx stops it.
	Play(ctx context.Context, file string) error
}

// Options are the optional settings of [New].
type Options struct {
	// Voice names the voice of lines that name none. Empty means the default one.
	Voice string
	// AnalystVoice takes its place in the analyst's lines. Empty means the same voice.
	AnalystVoice string
	// Fallback, such as [Local], speaks in its default voice for a minute after
	// the Voice has failed or been too slow. With nil such a line is dropped.
	Fallback Voice
	// MaxWait is how long after Do a line may still start. Zero means six seconds.
	MaxWait time.Duration
	// Dir holds each line's file while it plays. Empty means the system's temporary folder.
	Dir string
	// Logger hears of lines that were dropped or failed. Nil means silence.
	Logger *slog.Logger
}

// A Speaker is a [sequence.Device] that serves communication.announce. It
// speaks one line at a time, in order, and drops a line that would come late.
type Speaker struct {
	voice  Voice
	player Player
	opts   Options

	open    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	closing sync.Once
	// files are yet to be removed. They belong to the line whose turn it is.
	files []string

	mu    sync.Mutex
	lines int
	// last is closed when the latest line and all before it are over.
	last    chan struct{}
	problem string
	// failure is why the Fallback is speaking, or nil. The voice is tried again at retryAt.
	failure error
	retryAt time.Time
}

// New returns a Speaker. Close it before its player.
func New(voice Voice, player Player, opts *Options) *Speaker {
	s := &Speaker{voice: voice, player: player, opts: *cmp.Or(opts, &Options{}), last: make(chan struct{})}
	s.opts.MaxWait = cmp.Or(s.opts.MaxWait, defaultMaxWait)
	s.opts.Logger = cmp.Or(s.opts.Logger, slog.New(slog.DiscardHandler))
	s.open, s.stop = context.WithCancel(context.Background())
	close(s.last)
	return s
}

// Intents returns communication.announce.
func (s *Speaker) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentAnnounce)
}

// Status gives the failure of the latest line as the problem, or else why the Fallback is speaking.
func (s *Speaker) Status() sequence.Status {
	down := s.down()
	s.mu.Lock()
	defer s.mu.Unlock()
	status := sequence.Status{Name: "speech", Connected: down == nil, Problem: s.problem, Speaking: s.lines > 0}
	if down != nil {
		status.Problem = down.Error()
	} else if s.problem == "" && s.failure != nil {
		status.Problem = "a fallback voice is speaking, because " + s.failure.Error()
	}
	return status
}

// down says why no line could be spoken now.
func (s *Speaker) down() error {
	switch {
	case s.open.Err() != nil:
		return errClosed
	case s.voice == nil || s.player == nil:
		return errors.New("speech needs both a voice and a player")
	}
	if device, ok := s.player.(sequence.Device); ok {
		if status := device.Status(); !status.Connected {
			return fmt.Errorf("speech plays through %s, which is not connected", status.Name)
		}
	}
	return nil
}

// Do accepts a line and returns at once.
func (s *Speaker) Do(_ context.Context, step sequence.Step) error {
	if step.Intent != sequence.IntentAnnounce {
		return fmt.Errorf("speech does not serve the intent %q", step.Intent)
	}
	line, err := sequence.Decode[sequence.Announce](step)
	if err != nil {
		return err
	}
	if line.Message = text.Line(line.Message, maxCharacters); line.Message == "" {
		return errors.New("the line to speak is blank")
	}
	if err := s.down(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open.Err() != nil {
		return errClosed
	}
	if s.lines == maxLines {
		return fmt.Errorf("%d lines are waiting to be heard, so this one is dropped", maxLines)
	}
	turn, over := s.last, make(chan struct{})
	s.last = over
	s.lines++
	deadline := time.Now().Add(s.opts.MaxWait)
	s.workers.Go(func() {
		defer close(over)
		s.say(line, turn, deadline)
	})
	return nil
}

// say prepares a line while those before it play, and plays it in its turn.
func (s *Speaker) say(line sequence.Announce, turn <-chan struct{}, deadline time.Time) {
	sound, err := s.prepare(line, deadline)
	<-turn
	late := err == nil && time.Now().After(deadline)
	if err == nil && !late && s.open.Err() == nil {
		err = s.play(sound)
	}
	problem := ""
	switch {
	case s.open.Err() != nil:
	case late:
		s.opts.Logger.Info("dropped a line that would have come late", "line", line.Message)
	case err != nil:
		problem = err.Error()
		s.opts.Logger.Warn("could not speak", "line", line.Message, "problem", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines--
	if !late {
		s.problem = problem
	}
}

func (s *Speaker) play(sound clip) error {
	file, err := os.CreateTemp(s.opts.Dir, "director-speech-*.wav")
	if err == nil {
		s.files = append(s.files, file.Name())
		defer s.removeFiles()
		_, err = file.Write(sound.wav)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot save the line for playing: %w", err)
	}
	ctx, cancel := context.WithTimeout(s.open, sound.length+playMargin)
	defer cancel()
	if err := s.player.Play(ctx, file.Name()); err != nil {
		return fmt.Errorf("playing the line: %w", err)
	}
	return nil
}

// removeFiles keeps for later what it cannot remove: on Windows, a file that the player still has open.
func (s *Speaker) removeFiles() {
	s.files = slices.DeleteFunc(s.files, func(name string) bool {
		err := os.Remove(name)
		return err == nil || errors.Is(err, os.ErrNotExist)
	})
}

// Close stops the line being spoken, drops the rest and removes their files.
func (s *Speaker) Close() error {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.closing.Do(func() {
		s.workers.Wait()
		s.removeFiles()
		for tries := 0; len(s.files) > 0 && tries < 10; tries++ {
			time.Sleep(100 * time.Millisecond)
			s.removeFiles()
		}
	})
	if len(s.files) > 0 {
		return fmt.Errorf("could not remove %q; delete them once the player has stopped", s.files)
	}
	return nil
}
