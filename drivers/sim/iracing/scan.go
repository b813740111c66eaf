package iracing

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
)

const (
	// loadingSec is how far into a session its tape may begin.
	loadingSec = 60
	// scanMarginSec ends a scan before the tape does, where iRacing pauses and may stop sending rows.
	scanMarginSec = 2
	// scanPatience bounds a scan's wait for its next frame.
	scanPatience = 4 * longestSeek
)

var (
	errNotSaved    = errors.New("iRacing is in a live session; open a saved replay to scan it")
	errNoRace      = errors.New("the saved replay holds no race; open one that does")
	errScanStalled = errors.New("iRacing's saved replay has stopped playing: press play, and leave its controls alone during the scan")
)

// Saved reports whether iRacing is playing a saved replay. It is false until iRacing is connected.
func (s *Sim) Saved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.down == nil && s.race.info.saved
}

// Scan winds a saved replay through a race at 16 times normal speed. The race
// is the session on screen, or else the event's last. The Source yields its
// frames and then io.EOF; do not call the Sim's own Next meanwhile. From now
// on a replay step plays a moment of that race.
func (s *Sim) Scan() (sim.Source, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.directable(); err != nil {
		return nil, err
	}
	if !s.race.info.saved {
		return nil, errNotSaved
	}
	number, ok := s.race.info.raceToScan(s.race.number)
	if !ok {
		return nil, errNoRace
	}
	s.picture.editing, s.picture.tape.session = true, number
	s.rewind(speed{step: maxStep})
	return &scan{sim: s}, nil
}

func (s *sessionInfo) raceToScan(onScreen int) (number int, ok bool) {
	for _, session := range s.sessions {
		if session.kind == phase.Race && (!ok || number != onScreen) {
			number, ok = session.number, true
		}
	}
	return number, ok
}

// rewind plays the scanned race from its start.
func (s *Sim) rewind(at speed) {
	p := &s.picture
	p.now = time.Now()
	p.redirect(true)
	p.tape.mark, p.tape.rewinding, p.tape.speed = 0, true, at
	p.advance(pausing)
	s.publish()
}

// A scan is the Source of [Sim.Scan].
type scan struct {
	sim *Sim
	// last is the time of the latest frame, once begun is set.
	last         float64
	begun, ended bool
}

func (c *scan) Next(ctx context.Context) (sim.Update, error) {
	patient, cancel := context.WithTimeoutCause(ctx, scanPatience, errScanStalled)
	defer cancel()
	for !c.ended {
		u, err := c.sim.Next(patient)
		if patient.Err() != nil && err != nil {
			err = context.Cause(patient)
		}
		if err != nil {
			return u, err
		}
		if ok, err := c.admit(&u); ok || err != nil {
			return u, err
		}
	}
	return sim.Update{}, io.EOF
}

// admit reports whether u is the race's next frame, and ends the scan after the last.
func (c *scan) admit(u *sim.Update) (bool, error) {
	s := c.sim
	s.mu.Lock()
	defer s.mu.Unlock()
	t, head := &s.picture.tape, &s.race.now.playhead
	switch {
	case !t.replaying:
		return false, errMissed
	case t.moving(), s.unread && !c.begun: // the frame may be from before the seek
		return false, nil
	case s.race.number != t.session || head.toEnd <= scanMarginSec || u.Frame.State == phase.Cooldown && c.begun:
		c.ended = true
		s.rewind(normalSpeed())
		return s.race.number == t.session, nil
	case c.begun && u.Frame.Time <= c.last && u.Session == nil:
		return false, nil
	}
	if !c.begun {
		u.Session = s.told
	}
	c.last, c.begun = u.Frame.Time, true
	return true, nil
}
