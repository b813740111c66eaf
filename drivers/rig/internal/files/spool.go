package files

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

const (
	retryEvery = time.Second
	// syncEvery bounds what a power cut loses.
	syncEvery = 2 * time.Second
	// pieceBytes is written at a time, so that a slow drive is not taken for a stalled one.
	pieceBytes = 64 << 10
)

// A spool is a writer that never waits and never fails. It appends to an Output
// in the background, and keeps whatever the drive has not yet taken.
type spool struct {
	out     *Output
	wake    chan struct{}
	closing chan struct{}
	result  chan error

	mu      sync.Mutex
	waiting []byte

	// These belong to the background.
	file     *os.File
	size     int64
	syncedAt time.Time
}

func newSpool(out *Output) *spool {
	s := &spool{out: out, wake: make(chan struct{}, 1), closing: make(chan struct{}), result: make(chan error, 1)}
	go s.run()
	return s
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	s.waiting = append(s.waiting, p...)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (s *spool) backlog() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.waiting)
}

func (s *spool) close() error {
	close(s.closing)
	return s.out.await(s.result)
}

func (s *spool) run() {
	wake, retry := s.wake, (<-chan time.Time)(nil)
	for {
		select {
		case <-wake:
		case <-retry:
		case <-s.closing:
			err := s.drain()
			if err == nil && s.file != nil {
				err = s.out.attempt(s.file.Close)
			}
			s.result <- err
			return
		}
		if wake, retry = s.wake, nil; s.drain() != nil {
			wake, retry = nil, time.After(retryEvery)
		}
	}
}

// drain writes until nothing waits, or the drive fails.
func (s *spool) drain() error {
	for s.backlog() > 0 {
		if err := s.out.attempt(s.writePiece); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) writePiece() error {
	if err := s.open(); err != nil {
		return err
	}
	s.mu.Lock()
	piece := s.waiting[:min(len(s.waiting), pieceBytes)]
	s.mu.Unlock()
	n, err := s.file.Write(piece)
	s.size += int64(n)
	s.mu.Lock()
	if s.waiting = s.waiting[n:]; len(s.waiting) == 0 {
		s.waiting = nil // lets go of the memory that a long wait took
	}
	s.mu.Unlock()
	if err != nil {
		// A drive that was unplugged and has come back needs the file opened again.
		s.file.Close()
		s.file = nil
	} else if time.Since(s.syncedAt) > syncEvery {
		s.syncedAt = time.Now()
		_ = s.file.Sync() // a pipe cannot
	}
	return err
}

// open makes s.file the file, ready for the next byte.
func (s *spool) open() error {
	if s.file != nil {
		return nil
	}
	path, err := s.out.begin()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if !s.out.stream {
		if end, err := file.Seek(0, io.SeekEnd); err != nil || end != s.size {
			file.Close()
			return errors.New("it has been changed or cut short since the last write; restart the rig to begin a new file")
		}
	}
	s.file = file
	return nil
}
