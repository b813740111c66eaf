package desk

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A tab is a page on a hub. Its writes block while stall is open.
type tab struct {
	*httptest.ResponseRecorder
	stall chan struct{}
	leave context.CancelFunc

	mu     sync.Mutex
	events []string
}

func (p *tab) Write(event []byte) (int, error) {
	if p.stall != nil {
		<-p.stall
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = append(p.events, string(event))
	return len(event), nil
}

func (p *tab) heard() []string {
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.events
}

func openTab(h *hub, a audience, stall chan struct{}) *tab {
	ctx, leave := context.WithCancel(context.Background())
	p := &tab{ResponseRecorder: httptest.NewRecorder(), stall: stall, leave: leave}
	go h.serve(p, httptest.NewRequestWithContext(ctx, "GET", "/", nil), a)
	synctest.Wait()
	return p
}

// countingHub's race changes with each frame, and its library never does.
func countingHub() (*hub, *atomic.Int32) {
	var frames atomic.Int32
	return newHub(func(map[audience]bool, bool) frame {
		return frame{"race": encode(frames.Add(1)), "library": encode("same")}
	}), &frames
}

func TestHubWorksOncePerTickAndOnlyForOpenPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, frames := countingHub()
		defer h.close()
		framesIn := func(d time.Duration) int32 {
			before := frames.Load()
			time.Sleep(d)
			synctest.Wait()
			return frames.Load() - before
		}
		for range 2 {
			if n := framesIn(time.Minute); n != 0 {
				t.Errorf("%d frames for no page", n)
			}
			tabs := []*tab{openTab(h, operator, nil), openTab(h, operator, nil), openTab(h, commentary, nil)}
			if n := framesIn(10 * time.Second); n != 50 {
				t.Errorf("%d frames in 10 s for three pages; want 50", n)
			}
			for i, want := range []int{1, 1, 0} {
				if n := strings.Count(strings.Join(tabs[i].heard(), ""), "library"); n != want {
					t.Errorf("page %d got the library %d times; want %d", i, n, want)
				}
				tabs[i].leave()
			}
		}
	})
}

func TestASlowPageDelaysNobodyAndSkipsToThePresent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, frames := countingHub()
		defer h.close()
		slow, quick := openTab(h, operator, make(chan struct{})), openTab(h, operator, nil)
		time.Sleep(4 * time.Second)
		if n := len(quick.heard()); n != 21 {
			t.Errorf("the quick page got %d events; want 21", n)
		}
		close(slow.stall)
		if got := slow.heard(); len(got) != 2 || got[1] != fmt.Sprintf("data: {\"race\":%d}\n\n", frames.Load()) {
			t.Errorf("the slow page got %q", got)
		}
	})
}

func TestAPageWithNoNewsGetsAHeartbeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, _ := countingHub()
		defer h.close()
		p := openTab(h, viewers, nil)
		time.Sleep(3 * time.Second)
		if got := strings.Join(p.heard(), ""); got != strings.Repeat("data: {}\n\n", 4) {
			t.Errorf("in 3 s the page got %q", got)
		}
	})
}

func TestHubLimitsPagesAndRefusesOnceClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, _ := countingHub()
		for range maxPages {
			openTab(h, commentary, nil)
		}
		if p := openTab(h, commentary, nil); p.Code != http.StatusServiceUnavailable || !strings.Contains(p.heard()[0], "close one") {
			t.Errorf("one page too many gets %d %q", p.Code, p.heard())
		}
		if p := openTab(h, viewers, nil); p.Code != http.StatusOK {
			t.Errorf("the overlay gets %d", p.Code)
		}
		h.close()
		if p := openTab(h, operator, nil); p.Code != http.StatusServiceUnavailable {
			t.Errorf("a closed hub gives %d", p.Code)
		}
	})
}
