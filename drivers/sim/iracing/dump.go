package iracing

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// OpenDump reads an image of iRacing's shared memory, gzipped or not, of at
// most 16 MiB. The Sim yields the image's session and frame, then io.EOF. It
// lists the cameras and counts as connected, but every step fails.
func OpenDump(path string, opts *Options) (*Sim, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	image, err := readImage(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s, err := openImage(image, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func readImage(file io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(file)
	src := io.Reader(buffered)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if src, err = gzip.NewReader(src); err != nil {
			return nil, err
		}
	}
	image, err := io.ReadAll(io.LimitReader(src, maxMemory+1))
	if len(image) > maxMemory {
		return nil, fmt.Errorf("larger than the limit of %d MiB for an image of iRacing's memory", maxMemory>>20)
	}
	return image, err
}

func openImage(image []byte, opts *Options) (*Sim, error) {
	var r reader
	fresh, err := r.read(bytes.NewReader(image))
	switch {
	case errors.Is(err, errNoCars):
		return nil, err
	case !r.head.known():
		return nil, errors.New("not an image of iRacing's shared memory")
	case errors.Is(err, errNotRunning):
		return nil, errors.New("the image was taken while iRacing was not in a session; take another")
	case !fresh:
		return nil, errors.New("the image is cut short or damaged; take another")
	case r.info == nil:
		return nil, errors.New("the image has no whole session text; take another once the session has loaded")
	}
	s := newSim(opts)
	s.race.launch(time.Time{})
	if framed, _ := s.race.update(&r); !framed {
		return nil, errors.New("the image was taken while iRacing was seeking on its tape; take another")
	}
	s.image, s.unread, s.down = true, true, nil
	s.publish()
	close(s.ended)
	return s, nil
}
