package desk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"sync"
	"time"
)

const (
	// tickEvery matches the rate at which a Director looks at the race.
	tickEvery = 200 * time.Millisecond
	// maxPages is counted per audience, so that commentators cannot crowd out the overlay.
	maxPages = 16
	// heartbeat is the longest silence, by which a page tells a quiet race from a lost rig.
	heartbeat = time.Second
	// stalledAfter without taking a write, a page is dropped. It reconnects by itself.
	stalledAfter = 10 * time.Second
	// partWithin is how long a hub that closes waits for its pages to take the last frame.
	partWithin = time.Second
)

// A frame holds the JSON of each named part of the state. It is never changed once published.
// A name such as "commentary/air" is one audience's own version of a part, and is sent as "air".
type frame map[string][]byte

// A hub composes one frame per tick for all pages, and only while there are any.
type hub struct {
	// compose is told who is watching, and whether the parts that change slowly are due.
	compose func(watching map[audience]bool, thorough bool) frame
	nudged  chan struct{}
	closed  chan struct{}
	closing sync.Once
	ticker  sync.WaitGroup

	mu      sync.Mutex
	pages   map[*page]bool
	ticking bool
}

// A page's mailbox holds only the newest frame, so a slow one skips frames and delays nobody.
type page struct {
	audience audience
	mailbox  chan frame
	left     chan struct{}
}

// post replaces any frame that the page has not taken. One goroutine posts at a time.
func (p *page) post(f frame) {
	select {
	case <-p.mailbox:
	default:
	}
	p.mailbox <- f
}

func newHub(compose func(map[audience]bool, bool) frame) *hub {
	return &hub{compose: compose, nudged: make(chan struct{}, 1), closed: make(chan struct{}), pages: map[*page]bool{}}
}

// nudge asks for a thorough frame now.
func (h *hub) nudge() {
	select {
	case h.nudged <- struct{}{}:
	default:
	}
}

func (h *hub) isClosed() bool {
	select {
	case <-h.closed:
		return true
	default:
		return false
	}
}

// close sends the pages one last frame, which is how they learn the result, and ends their streams.
func (h *hub) close() {
	h.closing.Do(func() {
		h.mu.Lock()
		close(h.closed)
		h.mu.Unlock()
		h.ticker.Wait()

		pages := h.publish(true)
		for _, p := range pages {
			close(p.mailbox)
		}
		timeout := time.After(partWithin)
		for _, p := range pages {
			select {
			case <-p.left:
			case <-timeout:
				return
			}
		}
	})
}

func (h *hub) join(p *page) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	peers := 0
	for other := range h.pages {
		if other.audience == p.audience {
			peers++
		}
	}
	if h.isClosed() {
		return http.ErrServerClosed
	} else if peers >= maxPages {
		return fmt.Errorf("%d %s pages are open already; close one", maxPages, p.audience)
	}
	h.pages[p] = true
	h.nudge()
	if !h.ticking {
		h.ticking = true
		h.ticker.Go(h.run)
	}
	return nil
}

func (h *hub) leave(p *page) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.pages, p)
	close(p.left)
}

// roll lists the open pages. When there are none, run must end.
func (h *hub) roll() (pages []*page, watching map[audience]bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	watching = map[audience]bool{}
	for p := range h.pages {
		pages, watching[p.audience] = append(pages, p), true
	}
	h.ticking = len(pages) > 0
	return pages, watching
}

func (h *hub) run() {
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for ticks := 1; ; ticks++ {
		select {
		case <-h.closed:
			return
		case <-h.nudged:
			ticks = 0
		case <-ticker.C:
		}
		if len(h.publish(ticks%int(time.Second/tickEvery) == 0)) == 0 {
			return
		}
	}
}

// publish composes a frame for the open pages, if there are any, and returns them.
func (h *hub) publish(thorough bool) []*page {
	pages, watching := h.roll()
	if len(pages) > 0 {
		f := h.compose(watching, thorough)
		for _, p := range pages {
			p.post(f)
		}
	}
	return pages
}

// serve streams one event per frame: an object of the audience's parts that have changed.
func (h *hub) serve(w http.ResponseWriter, r *http.Request, a audience) {
	p := &page{audience: a, mailbox: make(chan frame, 1), left: make(chan struct{})}
	if err := h.join(p); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer h.leave(p)
	w.Header().Set("Content-Type", "text/event-stream")
	out := http.NewResponseController(w)
	var sent frame
	var event []byte
	var wrote time.Time
	for r.Method != http.MethodHead {
		select {
		case <-r.Context().Done():
			return
		case f, open := <-p.mailbox:
			if !open {
				return
			}
			event, sent = appendChanges(event[:0], a.parts(), sent, f), f
		}
		if string(event) == "data: {}\n\n" && time.Since(wrote) < heartbeat {
			continue
		}
		wrote = time.Now()
		_ = out.SetWriteDeadline(wrote.Add(stalledAfter)) // not every ResponseWriter has deadlines
		if _, err := w.Write(event); err != nil || out.Flush() != nil {
			return
		}
	}
}

func appendChanges(event []byte, parts []string, sent, f frame) []byte {
	event = append(event, "data: {"...)
	for _, name := range parts {
		if !bytes.Equal(f[name], sent[name]) {
			event = append(fmt.Appendf(event, "%q:%s", path.Base(name), f[name]), ',')
		}
	}
	return append(bytes.TrimSuffix(event, []byte(",")), "}\n\n"...)
}

// encode gives null for what JSON cannot hold, such as NaN, and a page then keeps what it had.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		return []byte("null")
	}
	return data
}
