package loadtest

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/drivers/store/postgres"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/internal/harness/pgtest"
)

const (
	sessions        = 1000
	historyRead     = 20
	requestInterval = time.Second / 200
)

// BenchmarkServerLoad offers what a busy server does: 200 requests a second,
// each of three Gets, a List of the last 20 and two Puts, on 2 kB documents.
// Latency counts from when a request was due. Run it with -benchtime 4000x.
func BenchmarkServerLoad(b *testing.B) {
	b.Run("memory", func(b *testing.B) { offerLoad(b, memory.New()) })
	b.Run("sqlite", func(b *testing.B) {
		s, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "load.db"))
		if err != nil {
			b.Fatal(err)
		}
		defer s.Close()
		offerLoad(b, s)
	})
	b.Run("postgres", func(b *testing.B) {
		s, err := postgres.Open(b.Context(), pgtest.URL(b))
		if err != nil {
			b.Fatal(err)
		}
		defer s.Close()
		offerLoad(b, s)
	})
}

func offerLoad(b *testing.B, s store.Store) {
	for session := range sessions {
		docs := []store.Document{record("session", session, 0), record("plan", session, 0), record("lease", session, 0)}
		for id := range historyRead + 5 {
			docs = append(docs, record("aired", session, id))
		}
		if err := s.Put(b.Context(), docs...); err != nil {
			b.Fatal(err)
		}
	}
	var (
		mu        sync.Mutex
		latencies []time.Duration
		requests  sync.WaitGroup
	)
	for n, start := 0, time.Now(); b.Loop(); n++ {
		due := start.Add(time.Duration(n) * requestInterval)
		time.Sleep(time.Until(due))
		requests.Go(func() {
			if err := request(b.Context(), s, n); err != nil {
				b.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			latencies = append(latencies, time.Since(due))
		})
	}
	requests.Wait()
	slices.Sort(latencies)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
}

func request(ctx context.Context, s store.Store, n int) error {
	session := n % sessions
	for _, kind := range []string{"session", "plan", "lease"} {
		if _, err := s.Get(ctx, recordKey(kind, session, 0)); err != nil {
			return err
		}
	}
	next := record("aired", session, 100+n)
	history, err := s.List(ctx, store.Query{Kind: next.Kind, Session: next.Session, Descending: true, Limit: historyRead})
	if err != nil {
		return err
	}
	if len(history) != historyRead {
		return fmt.Errorf("listed %d documents", len(history))
	}
	if err := s.Put(ctx, record("lease", session, 0)); err != nil {
		return err
	}
	return s.Put(ctx, next)
}

func recordKey(kind string, session, id int) store.Key {
	return store.Key{Kind: kind, Session: fmt.Sprint(session), ID: fmt.Sprintf("%08d", id)}
}

func record(kind string, session, id int) store.Document {
	return store.Document{
		Key: recordKey(kind, session, id), Version: store.AnyVersion,
		Expires: time.Now().Add(time.Hour), Body: bytes.Repeat([]byte("1"), 2000),
	}
}
