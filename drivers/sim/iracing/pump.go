package iracing

import (
	"errors"
	"time"

	"github.com/director/director/phase"
)

const (
	// lookEvery spaces the attempts to find the simulator.
	lookEvery = 500 * time.Millisecond
	// rowWait bounds a wait for the next row, and so the time that Close takes.
	rowWait = 100 * time.Millisecond
	// napFor passes over a few rows while none of them matters, since waking for a row costs more than reading it.
	napFor = 75 * time.Millisecond
	// silentFor without a row is a simulator that has gone: its memory can outlive it.
	silentFor = 5 * time.Second
)

var errSilent = errors.New("iRacing has stopped sending data: wait if it is loading, press play if a saved replay is paused, or else restart it")

// A link is the operating system's part. Only post is called from several goroutines.
type link interface {
	// open maps the simulator's memory until release.
	open() (memory, error)
	release()
	// wait returns when a row has been written, or after the timeout.
	wait(timeout time.Duration)
	// nap returns after the time, whatever is written meanwhile.
	nap(time.Duration)
	post(message) error
}

// follow starts a Sim that reads from l.
func follow(l link, opts *Options) *Sim {
	s := newSim(opts)
	s.picture.post = l.post
	go s.pump(l)
	return s
}

func (s *Sim) pump(l link) {
	defer close(s.ended)
	var r reader
	for {
		mem, err := l.open()
		if err == nil {
			err = s.readRows(l, mem, &r)
			// Holding the memory would force its old size on the next simulator.
			l.release()
		} else {
			r.begun = false
		}
		s.disconnect(err)
		select {
		case <-s.stop:
			return
		case <-time.After(lookEvery):
		}
	}
}

// readRows returns why the rows ended.
func (s *Sim) readRows(l link, mem memory, r *reader) error {
	rowAt, idle := time.Now(), 0
	for {
		select {
		case <-s.stop:
			return errClosed
		default:
		}
		fresh, err := r.read(mem)
		switch {
		case err != nil:
			return err
		case fresh:
			rowAt, idle = time.Now(), 0
			if s.takeRow(r, rowAt); s.mayNap() {
				l.nap(napFor - time.Since(rowAt))
			}
			continue
		case time.Since(rowAt) > silentFor:
			return errSilent
		}
		// A simulator that died may have left its event signalled.
		if idle++; idle > 2 {
			time.Sleep(5 * time.Millisecond)
		}
		l.wait(rowWait)
	}
}

func (s *Sim) takeRow(r *reader, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	// One row proves nothing: it may be the last of a simulator that is gone.
	if r.restarted {
		s.race.launch(now)
		s.down, s.picture.obeyed, s.picture.dropped, s.picture.editing = errNotRunning, false, false, false
		return
	}
	if r.info == nil {
		s.down = r.textErr
		return
	}
	framed, began := s.race.update(r)
	if s.race.info == nil {
		s.down = errSeeking
		return
	}
	if s.down != nil {
		s.down, began = nil, true
		s.log.Info("connected to iRacing", "track", r.info.track, "cars", len(s.race.cars))
	}
	s.picture.now = now
	if !s.watchOnly {
		s.picture.follow(began)
	}
	if framed {
		s.unread = true
		select {
		case s.wake <- struct{}{}:
		default:
		}
	}
}

// mayNap is false while every row counts: in the read-back of a command, in a scan, and at the finish.
func (s *Sim) mayNap() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, frame := &s.picture, &s.race.frame
	finishing := frame.Flags.White || frame.Flags.Checkered || frame.State == phase.Checkered
	return s.down == nil && !s.race.info.saved && !finishing && !p.camera.pending && !p.tape.moving() && !p.tape.replaying && !p.busy()
}

func (s *Sim) disconnect(why error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down, s.unread = why, false
	s.publish()
}
