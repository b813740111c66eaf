package iracing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

func put(image []byte, at, n int) { binary.LittleEndian.PutUint32(image[at:], uint32(n)) }

func headerOf(image []byte) *header { return (*header)(image) }

// busyMemory lets the simulator write after each copy of a given length.
type busyMemory struct {
	*bytes.Reader
	length int
	write  func()
}

func (m busyMemory) ReadAt(p []byte, at int64) (int, error) {
	n, err := m.Reader.ReadAt(p, at)
	if n == m.length {
		m.write()
	}
	return n, err
}

func TestTornRowIsCopiedAgainAndThenSkipped(t *testing.T) {
	for _, oldLayout := range []bool{false, true} {
		for tears, wantFresh := range []bool{true, true, false} {
			w := newWorld("7")
			w.OldLayout = oldLayout
			w.publish()
			left := tears
			mem := busyMemory{bytes.NewReader(w.mem), headerOf(w.mem).int(atRowLength), func() {
				if left--; left >= 0 {
					for range 3 {
						w.publish()
					}
				}
			}}
			var r reader
			fresh, err := r.read(mem)
			if err != nil || fresh != wantFresh || fresh && r.vars.time.float(r.row) != w.frame.Time {
				t.Errorf("old layout %v, %d tears: fresh %v, error %v", oldLayout, tears, fresh, err)
			}
		}
	}
}

func TestRowThatIsBeingWrittenIsSkipped(t *testing.T) {
	w := newWorld("7")
	w.publish()
	put(w.mem, headerOf(w.mem).newest()+atBeginTick, 4)
	if fresh, err := new(reader).read(bytes.NewReader(w.mem)); fresh || err != nil {
		t.Errorf("fresh %v, error %v", fresh, err)
	}
}

func TestSessionTextIsParsedOnlyWhenItChangesAndNotWhileItDoes(t *testing.T) {
	w := newWorld("7")
	copies, rewrite := 0, false
	w.publish()
	mem := busyMemory{bytes.NewReader(w.mem), headerOf(w.mem).int(atTextLength), func() {
		if copies++; rewrite {
			w.session.Track, w.told, rewrite = "Oak Hill", false, false
			w.publish()
		}
	}}
	var r reader
	read := func(wantCopies int, wantTrack string) {
		t.Helper()
		w.publish()
		if fresh, err := r.read(mem); !fresh || copies != wantCopies || r.info.track != wantTrack {
			t.Fatalf("error %v, %d copies, track %q; want %d and %q", err, copies, r.info.track, wantCopies, wantTrack)
		}
	}
	for range 100 {
		read(1, "Elm Park")
	}
	w.session.Track, w.told, rewrite = "Half Written", false, true
	read(2, "Elm Park")
	read(3, "Oak Hill")
}

func TestOffsetsOutsideTheMemoryAreRefused(t *testing.T) {
	w := newWorld("7")
	w.publish()
	rowOffset := headerOf(w.mem).newest() + atRowOffset
	for _, at := range []int{atTextLength, atTextOffset, atVarCount, atVarOffset, atBufferCount, atRowLength, rowOffset} {
		for _, n := range []int{-1, len(w.mem) - 1, 1<<31 - 1} {
			image := bytes.Clone(w.mem)
			put(image, at, n)
			var r reader
			if _, err := r.read(bytes.NewReader(image)); !errors.Is(errors.Join(err, r.textErr), errDamaged) {
				t.Errorf("%d at %d: got %v", n, at, err)
			}
		}
	}
	put(w.mem, atVersion, 3)
	_, err := new(reader).read(bytes.NewReader(w.mem))
	wantError(t, err, "update this program")
}

func TestVariableThatIsAbsentOrOverrunsTheRowReadsAsUnknown(t *testing.T) {
	w := newWorld("7")
	w.frame.LapsRemain, w.frame.Rain = 5, true
	w.publish()
	if f := updateOf(t, w.mem).Frame; f.LapsRemain != 5 || !f.Rain {
		t.Fatalf("frame: %+v", f)
	}
	entry := func(name string) int { return bytes.Index(w.mem, []byte(name+"\x00")) - 16 }
	put(w.mem, entry("SessionLapsRemainEx")+8, 1<<30)
	put(w.mem, entry("Precipitation"), 6)
	copy(w.mem[entry("CarIdxTrackSurface")+16:], "Renamed")
	if f := updateOf(t, w.mem).Frame; f.LapsRemain != 0 || f.Rain || !f.Cars[0].Present {
		t.Errorf("frame: %+v", f)
	}
}

// compact moves an image's regions together, which makes it small enough to fuzz.
func compact(image []byte) []byte {
	h, out := headerOf(image), bytes.Clone(image[:headerSize])
	move := func(at, length int) {
		put(out, at, len(out))
		out = append(out, image[h.int(at):][:length]...)
	}
	text := len(untilNUL(image[h.int(atTextOffset):]))
	put(out, atTextLength, text)
	move(atTextOffset, text)
	move(atVarOffset, h.int(atVarCount)*varSize)
	move(h.newest()+atRowOffset, h.int(atRowLength))
	return out
}

func FuzzMemory(f *testing.F) {
	for _, oldLayout := range []bool{false, true} {
		w := newWorld("7", "007")
		w.OldLayout, w.Slots, w.session.CameraGroups = oldLayout, 4, sim.UsualCameras()[9:11]
		w.publish()
		image := compact(w.mem)
		if _, err := openImage(image, nil); err != nil {
			f.Fatal(err)
		}
		f.Add(image)
	}
	f.Fuzz(func(t *testing.T, image []byte) {
		s, err := openImage(image, nil)
		if err != nil {
			return
		}
		u, err := s.Next(t.Context())
		var tracker timing.Tracker
		if err == nil {
			err = tracker.SetSession(*u.Session)
		}
		if err == nil {
			_, err = tracker.Update(u.Frame)
		}
		if err != nil {
			t.Fatal(err)
		}
		// Whatever the telemetry says, directing from it must not erase the tape.
		p := &s.picture
		p.post = func(m message) error {
			if uint16(m.wParam) == 6 {
				t.Fatalf("sent %#x", m)
			}
			return nil
		}
		p.follow(true)
		_ = p.show("007", "TV1")
		_ = p.replay(u.Frame.Time-10, 0.5, "", "TV1")
		p.returnToLive(8)
		p.follow(false)
	})
}

// frameReader returns the whole path of one frame, from memory to Next's caller.
func frameReader(t testing.TB, image []byte) func() {
	s, mem, h, now := newSim(nil), bytes.NewReader(image), headerOf(image), time.Now()
	s.picture.post = func(message) error { return nil }
	var r reader
	row := func() {
		put(image, h.newest()+atBeginTick, 0)
		put(image, h.newest()+atTick, h.int(h.newest()+atTick)+1)
		if fresh, err := r.read(mem); !fresh {
			t.Fatalf("no row: %v", err)
		}
		s.takeRow(&r, now)
	}
	row()
	return func() {
		row()
		if u, err := s.Next(t.Context()); err != nil || !u.Frame.Cars[0].Present {
			t.Fatalf("no frame: %v", err)
		}
	}
}

func fullField() []byte {
	w := newWorld(field(64)...)
	w.publish()
	return w.mem
}

func TestReadingAFrameDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(100, frameReader(t, fullField())); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func BenchmarkFrameOf64Cars(b *testing.B) {
	read := frameReader(b, fullField())
	b.ReportAllocs()
	for b.Loop() {
		read()
	}
}
