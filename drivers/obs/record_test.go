package obs

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/director/director/internal/harness/obstest"
)

func TestAVideoLeavesOutItsPauses(t *testing.T) {
	studio := obstest.Start(t, "Track")
	device, ctx := connect(t, studio.Addr, studio.Password), t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	video, err := device.Record(ctx)
	must(err)
	_, err = device.Record(ctx)
	wantError(t, err, "already recording")
	if err := video.Pause(ctx); !errors.Is(err, ErrNoPause) {
		t.Errorf("a pause with the stream's encoder: %v", err)
	}
	_, err = video.Stop(ctx)
	must(err)

	studio.AllowPauses(t)
	video, err = device.Record(ctx)
	must(err)
	began := time.Now()
	time.Sleep(time.Second)
	must(video.Pause(ctx))
	pausedAt := time.Now()
	time.Sleep(3 * time.Second)
	must(video.Resume(ctx))
	paused := time.Since(pausedAt)
	time.Sleep(time.Second)
	want := (time.Since(began) - paused).Seconds()
	path, err := video.Stop(ctx)
	must(err)
	if got := obstest.VideoSeconds(t, path); math.Abs(got-want) > 1 {
		t.Errorf("the video lasts %.1f s, want %.1f s", got, want)
	} else {
		t.Logf("the video lasts %.2f s of %.2f s", got, want)
	}
}
