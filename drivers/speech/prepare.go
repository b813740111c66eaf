package speech

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/director/director/sequence"
)

// restAfterFailure keeps the commentary from changing voice at every line, and lets a quota fill again.
const restAfterFailure = time.Minute

// A clip is a WAV file and how long it plays.
type clip struct {
	wav    []byte
	length time.Duration
}

// prepare turns a line into sound by the deadline, with the Fallback if need be.
func (s *Speaker) prepare(line sequence.Announce, deadline time.Time) (clip, error) {
	name := s.opts.Voice
	if line.Speaker == sequence.Analyst {
		name = cmp.Or(s.opts.AnalystVoice, name)
	}
	name = cmp.Or(line.Voice, name)
	if s.opts.Fallback == nil {
		return s.record(s.voice, line.Message, name, time.Until(deadline))
	}
	if !s.resting() {
		// The last third of the wait is the Fallback's.
		sound, err := s.record(s.voice, line.Message, name, time.Until(deadline)*2/3)
		if s.open.Err() != nil {
			return clip{}, errClosed
		}
		if s.noteFailure(err); err == nil {
			return sound, nil
		}
	}
	return s.record(s.opts.Fallback, line.Message, "", time.Until(deadline))
}

func (s *Speaker) record(voice Voice, line, name string, within time.Duration) (clip, error) {
	ctx, cancel := context.WithTimeout(s.open, within)
	defer cancel()
	wav, err := voice.Speak(ctx, line, name)
	if ctx.Err() != nil {
		return clip{}, fmt.Errorf("the voice took more than %v over a line; a local voice is quicker", within.Round(100*time.Millisecond))
	}
	if err != nil {
		return clip{}, fmt.Errorf("the voice failed: %w", err)
	}
	length, err := wavLength(wav)
	return clip{wav, length}, err
}

func (s *Speaker) resting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure != nil && time.Now().Before(s.retryAt)
}

// noteFailure takes the outcome of a try of the voice, which is nil if it worked.
func (s *Speaker) noteFailure(err error) {
	s.mu.Lock()
	first := s.failure == nil && err != nil
	s.failure, s.retryAt = err, time.Now().Add(restAfterFailure)
	s.mu.Unlock()
	if first {
		s.opts.Logger.Warn("changing to the fallback voice", "problem", err)
	}
}
