package speech

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/director/director/sequence"
)

func TestEachSpeakerHasAVoice(t *testing.T) {
	for analyst, want := range map[string]string{"": "Cb at 3s", "A": "Ab at 3s"} {
		inBooth(t, Options{Voice: "C", AnalystVoice: analyst, MaxWait: time.Minute}, func(t *testing.T, b *booth, s *Speaker) {
			for _, line := range []sequence.Announce{
				{Message: "a"}, {Message: "b", Speaker: sequence.Analyst},
				{Message: "c", Speaker: sequence.Caller}, {Message: "d", Speaker: sequence.Analyst, Voice: "X"},
			} {
				if err := s.Do(t.Context(), sequence.NewStep(sequence.IntentAnnounce, line)); err != nil {
					t.Fatal(err)
				}
			}
			time.Sleep(10 * time.Second)
			b.wantHeard(t, "Ca at 1s", want, "Cc at 5s", "Xd at 7s")
		})
	}
}

func TestTheFallbackSpeaksForAMinuteAfterAnyFailure(t *testing.T) {
	for _, c := range []struct {
		speak          func(context.Context) ([]byte, error)
		problem, first string
	}{
		{func(context.Context) ([]byte, error) { return nil, errors.New("no quota") }, "the voice failed: no quota", "a at 1s"},
		{func(context.Context) ([]byte, error) { return []byte("ID3"), nil }, "the voice did not return a WAV", "a at 1s"},
		{func(ctx context.Context) ([]byte, error) { return nil, sleep(ctx, time.Hour) }, "the voice took more than 4s", "a at 5s"},
	} {
		inBooth(t, Options{Voice: "C", Fallback: &booth{}}, func(t *testing.T, b *booth, s *Speaker) {
			b.speak = c.speak
			say(t, s, "a")
			time.Sleep(30 * time.Second)
			wantStatus(t, s, false, "a fallback voice is speaking, because "+c.problem)
			b.speak = nil
			say(t, s, "b")
			time.Sleep(40 * time.Second)
			wantStatus(t, s, false, c.problem)
			say(t, s, "c")
			time.Sleep(10 * time.Second)
			wantStatus(t, s, false, "")
			b.wantHeard(t, c.first, "b at 31s", "Cc at 1m11s")
		})
	}
}
