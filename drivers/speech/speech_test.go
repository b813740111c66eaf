package speech

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/sequence"
)

// wavOf wraps bytes in a WAV file that plays one of them a second.
func wavOf(sound string) []byte {
	wav := []byte("RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x08\x00data")
	return append(binary.LittleEndian.AppendUint32(wav, uint32(len(sound))), sound...)
}

// A booth is a voice that takes a second to answer, and a player that takes a second a letter.
type booth struct {
	opened time.Time
	// speak replaces the voice's answer, and play the player.
	speak func(context.Context) ([]byte, error)
	play  func(context.Context) error

	mu    sync.Mutex
	heard []string
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *booth) Speak(ctx context.Context, text, voice string) ([]byte, error) {
	if b.speak != nil {
		return b.speak(ctx)
	}
	return wavOf(voice + text), sleep(ctx, time.Second)
}

func (b *booth) Play(ctx context.Context, file string) error {
	if b.play != nil {
		return b.play(ctx)
	}
	wav, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	sound := wav[len(wavOf("")):]
	b.mu.Lock()
	b.heard = append(b.heard, fmt.Sprintf("%s at %v", sound, time.Since(b.opened)))
	b.mu.Unlock()
	return sleep(ctx, time.Duration(len(sound))*time.Second)
}

func (b *booth) wantHeard(t *testing.T, want ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if diff := cmp.Diff(want, b.heard); diff != "" {
		t.Errorf("heard (-want +got):\n%s", diff)
	}
}

// inBooth runs a test in virtual time, and checks that Close leaves no file.
func inBooth(t *testing.T, opts Options, test func(*testing.T, *booth, *Speaker)) {
	t.Helper()
	opts.Dir = t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		b := &booth{opened: time.Now()}
		s := New(b, b, &opts)
		defer s.Close()
		test(t, b, s)
	})
	if left, _ := os.ReadDir(opts.Dir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func announce(s *Speaker, message, voice string) error {
	return s.Do(context.Background(), sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: message, Voice: voice}))
}

func say(t *testing.T, s *Speaker, messages ...string) {
	t.Helper()
	for _, message := range messages {
		if err := announce(s, message, ""); err != nil {
			t.Fatal(err)
		}
	}
}

func wantStatus(t *testing.T, s *Speaker, speaking bool, problem string) {
	t.Helper()
	synctest.Wait()
	got := s.Status()
	if got.Name != "speech" || !got.Connected || got.Speaking != speaking || !strings.Contains(got.Problem, problem) || (problem == "") != (got.Problem == "") {
		t.Errorf("status %+v, want speaking %v and the problem %q", got, speaking, problem)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one that says %q", err, words)
	}
}

func TestLinesPlayInOrderWithoutOverlapOrGap(t *testing.T) {
	inBooth(t, Options{}, func(t *testing.T, b *booth, s *Speaker) {
		wantStatus(t, s, false, "")
		say(t, s, "aa", "bb", "c")
		wantStatus(t, s, true, "")
		time.Sleep(6*time.Second - time.Millisecond)
		wantStatus(t, s, true, "")
		time.Sleep(time.Millisecond)
		wantStatus(t, s, false, "")
		b.wantHeard(t, "aa at 1s", "bb at 3s", "c at 5s")
	})
}

func TestLateLineIsDropped(t *testing.T) {
	inBooth(t, Options{}, func(t *testing.T, b *booth, s *Speaker) {
		say(t, s, "long one", "late")
		time.Sleep(5 * time.Second)
		say(t, s, "ok")
		time.Sleep(time.Minute)
		wantStatus(t, s, false, "")
		b.wantHeard(t, "long one at 1s", "ok at 9s")
	})
}

func TestVoiceOfTheLineComesFirst(t *testing.T) {
	inBooth(t, Options{Voice: "X"}, func(t *testing.T, b *booth, s *Speaker) {
		if err := errors.Join(announce(s, "a", ""), announce(s, "\tb\n", "Y")); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		b.wantHeard(t, "Xa at 1s", "Yb at 3s")
	})
}

func TestFailureIsTheProblemUntilALineIsHeard(t *testing.T) {
	hang := func(ctx context.Context) error { return sleep(ctx, time.Hour) }
	for problem, spoil := range map[string]func(*booth){
		"voice failed: quota": func(b *booth) { b.speak = func(context.Context) ([]byte, error) { return nil, errors.New("quota") } },
		"more than 6s":        func(b *booth) { b.speak = func(ctx context.Context) ([]byte, error) { return nil, hang(ctx) } },
		"not return a WAV":    func(b *booth) { b.speak = func(context.Context) ([]byte, error) { return []byte("ID3"), nil } },
		"line: unplugged":     func(b *booth) { b.play = func(context.Context) error { return errors.New("unplugged") } },
		"deadline exceeded":   func(b *booth) { b.play = hang },
	} {
		inBooth(t, Options{}, func(t *testing.T, b *booth, s *Speaker) {
			spoil(b)
			say(t, s, "a")
			time.Sleep(time.Minute)
			wantStatus(t, s, false, problem)
			b.speak, b.play = nil, nil
			say(t, s, "b")
			time.Sleep(time.Minute)
			wantStatus(t, s, false, "")
			b.wantHeard(t, "b at 1m1s")
		})
	}
}

func TestUnwritableFolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(&booth{}, &booth{}, &Options{Dir: filepath.Join(t.TempDir(), "absent")})
		defer s.Close()
		say(t, s, "a")
		time.Sleep(time.Minute)
		wantStatus(t, s, false, "cannot save")
	})
}

func TestRefusalsAndClose(t *testing.T) {
	inBooth(t, Options{}, func(t *testing.T, b *booth, s *Speaker) {
		wantError(t, announce(s, " \n", ""), "blank")
		wantError(t, s.Do(t.Context(), sequence.Step{Intent: sequence.IntentWait}), "does not serve")
		say(t, s, "aaaa", "b", "c", "d")
		wantError(t, announce(s, "e", ""), "waiting")

		time.Sleep(2 * time.Second)
		if err := s.Close(); err != nil || time.Since(b.opened) != 2*time.Second {
			t.Errorf("Close gave %v after %v", err, time.Since(b.opened))
		}
		b.wantHeard(t, "aaaa at 1s")
		wantError(t, announce(s, "f", ""), "closed")
	})
}

type absentPlayer struct {
	Player
	sequence.Device
}

func (absentPlayer) Status() sequence.Status { return sequence.Status{Name: "obs"} }

func TestDownWithoutItsPlayer(t *testing.T) {
	for words, player := range map[string]Player{"obs, which is not connected": absentPlayer{}, "needs both": nil} {
		s := New(&booth{}, player, nil)
		wantError(t, announce(s, "a", ""), words)
		if status := s.Status(); status.Connected || !strings.Contains(status.Problem, words) {
			t.Errorf("status %+v", status)
		}
		_ = s.Close()
	}
}
