package obstest

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"time"
)

// A page is what a browser source has loaded.
type page struct {
	loads int
	shown bool
	close context.CancelFunc
}

// Page returns how often a browser source has tried to load its page, and whether the last try worked.
func (s *StandIn) Page(source string) (loads int, shown bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.pages[source]; p != nil {
		return p.loads, p.shown
	}
	return 0, false
}

// load tries once. A page that loads then listens to the desk's stream, as its script would.
func (s *StandIn) load(source string) {
	ctx, cancel := context.WithCancel(context.Background())
	p := &page{loads: 1, close: cancel}
	if earlier := s.pages[source]; earlier != nil {
		earlier.close()
		p.loads += earlier.loads
	}
	s.pages[source] = p
	address, err := url.Parse(s.inputs[source].URL)
	if p.shown = err == nil && fetch(ctx, address); !p.shown {
		return
	}
	address.Path = "/events" + address.Path
	go func() {
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			fetch(ctx, address)
		}
	}()
}

func (s *StandIn) closePages() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pages {
		p.close()
	}
}

// fetch reads an address to its end, and reports whether it was served.
func fetch(ctx context.Context, address *url.URL) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode == http.StatusOK
}
