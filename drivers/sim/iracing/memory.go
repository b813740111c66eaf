package iracing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The layout of shared memory. Every other offset comes from the header.
const (
	headerSize = 112

	atVersion     = 0
	atStatus      = 4
	atTextVersion = 12
	atTextLength  = 16
	atTextOffset  = 20
	atVarCount    = 24
	atVarOffset   = 28
	atBufferCount = 32
	atRowLength   = 36
	atBuffers     = 48

	bufferSize  = 16
	atTick      = 0
	atRowOffset = 4
	atBeginTick = 8

	maxBuffers = 4
	maxMemory  = 16 << 20
	// textRetryRows spaces the attempts to read a session text that was broken.
	textRetryRows = 60
)

var (
	errNotRunning = errors.New("iRacing is not running: start it and join a session as a spectator; if it is running, set irsdkEnableMem=1 in app.ini")
	errDamaged    = errors.New("iRacing's memory does not match its own header: restart iRacing")
)

// memory is a view that the simulator may change between any two reads.
type memory interface {
	io.ReaderAt
	Size() int64
}

type header [headerSize]byte

func (h *header) int(at int) int { return int(int32(binary.LittleEndian.Uint32(h[at:]))) }

// known reports whether the layout can be read. Versions 1 and 2 are laid out alike.
func (h *header) known() bool { return h.int(atVersion) == 1 || h.int(atVersion) == 2 }

// newest returns where in the header the buffer with the highest tick is described.
func (h *header) newest() int {
	best := atBuffers
	for i := 1; i < h.int(atBufferCount); i++ {
		if at := atBuffers + i*bufferSize; h.int(at+atTick) > h.int(best+atTick) {
			best = at
		}
	}
	return best
}

// shape is what stays fixed while the simulator runs.
type shape struct{ varCount, varOffset, rowLength int }

// A reader copies rows and session text out of memory. The zero reader is ready.
type reader struct {
	// row is the latest whole row, and info the latest good session text or nil.
	row  []byte
	vars variables
	info *sessionInfo
	// restarted is set when row is the first of a run of the simulator.
	restarted bool

	head, check header
	shape       shape
	tick        int
	begun       bool
	text        []byte
	textVersion int
	// textErr is why the text of textVersion was refused, textAge rows ago.
	textErr error
	textAge int
}

// read reports whether it has copied a new row.
func (r *reader) read(mem memory) (bool, error) {
	for range 2 {
		if err := r.readHeader(mem); err != nil {
			r.begun = false
			return false, err
		}
		buffer := r.head.newest()
		tick := r.head.int(buffer + atTick)
		if r.begun && tick == r.tick {
			return false, nil
		}
		shape := shape{r.head.int(atVarCount), r.head.int(atVarOffset), r.head.int(atRowLength)}
		r.begun = r.begun && tick > r.tick && shape == r.shape
		if !r.begun {
			if err := r.learn(mem, shape); err != nil {
				return false, err
			}
		}
		if !fill(r.row, mem, r.head.int(buffer+atRowOffset)) || !fill(r.check[:], mem, 0) {
			return false, errDamaged
		}
		// Only the 2026 layout has a begin tick, which shows a write in progress.
		if begin := r.check.int(buffer + atBeginTick); r.check.int(buffer+atTick) != tick || begin != 0 && begin != tick {
			continue
		}
		r.restarted, r.begun, r.tick = !r.begun, true, tick
		r.readText(mem)
		return true, nil
	}
	return false, nil
}

func (r *reader) readHeader(mem memory) error {
	if !fill(r.head[:], mem, 0) {
		return errDamaged
	}
	if r.head.int(atStatus)&1 == 0 {
		return errNotRunning
	}
	if !r.head.known() {
		return fmt.Errorf("iRacing's memory has layout %d and only layouts 1 and 2 are known: update this program", r.head.int(atVersion))
	}
	if n := r.head.int(atBufferCount); n < 1 || n > maxBuffers {
		return errDamaged
	}
	return nil
}

// learn finds the variables of a new run of the simulator.
func (r *reader) learn(mem memory, s shape) (err error) {
	if s.varCount < 0 || s.varCount > maxMemory/varSize || !within(mem, s.varOffset, s.varCount*varSize) || !within(mem, 0, s.rowLength) {
		return errDamaged
	}
	table := make([]byte, s.varCount*varSize)
	if !fill(table, mem, s.varOffset) {
		return errDamaged
	}
	r.shape, r.row, r.info = s, make([]byte, s.rowLength), nil
	r.vars, err = findVariables(table, s.rowLength)
	return err
}

// readText parses the session text if it has changed, and keeps the last good one.
func (r *reader) readText(mem memory) {
	version := r.check.int(atTextVersion)
	r.textAge++
	if !r.restarted && version == r.textVersion && (r.textErr == nil || r.textAge < textRetryRows) {
		return
	}
	r.textVersion, r.textAge, r.textErr = version, 0, errDamaged
	offset, length := r.check.int(atTextOffset), r.check.int(atTextLength)
	if !within(mem, offset, length) {
		return
	}
	if cap(r.text) < length {
		r.text = make([]byte, length)
	}
	if !fill(r.text[:length], mem, offset) || !fill(r.check[:], mem, 0) {
		return
	}
	if r.check.int(atTextVersion) != version {
		r.textErr = errUnfinished
		return
	}
	var info *sessionInfo
	if info, r.textErr = parseSession(untilNUL(r.text[:length])); r.textErr == nil {
		r.info = info
	}
}

func within(mem memory, offset, length int) bool {
	return offset >= 0 && length >= 0 && length <= maxMemory && int64(offset)+int64(length) <= mem.Size()
}

func fill(dst []byte, mem memory, offset int) bool {
	n, _ := mem.ReadAt(dst, int64(offset))
	return n == len(dst)
}

func untilNUL(b []byte) []byte {
	before, _, _ := bytes.Cut(b, []byte{0})
	return before
}
