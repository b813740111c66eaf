package iracing

import (
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/simtest"
)

func TestConformance(t *testing.T) {
	simtest.Run(t, func(t *testing.T) sim.Source {
		w, stop := newWorld("7", "07", "007", "12"), make(chan struct{})
		w.publish()
		go func() {
			for {
				select {
				case <-stop:
					return
				case <-time.After(rowEvery):
				}
				w.mu.Lock()
				w.publish()
				w.mu.Unlock()
			}
		}()
		s := follow(w, nil)
		t.Cleanup(func() {
			defer close(stop)
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
		return s
	})
}
