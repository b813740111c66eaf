package memory

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/store"
)

func TestExpiredDocumentsAreFreedWithoutSweep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New()
		put := func(session string, id int, life time.Duration) {
			key := store.Key{Kind: "aired", Session: session, ID: fmt.Sprint(id)}
			doc := store.Document{Key: key, Version: store.AnyVersion, Expires: time.Now().Add(life)}
			if err := s.Put(t.Context(), doc); err != nil {
				t.Fatal(err)
			}
		}
		for i := range 300 {
			put(fmt.Sprint("old", i%7), i, time.Duration(300-i)*time.Second)
			put("renewed", 0, time.Duration(i+2)*time.Minute)
		}
		time.Sleep(time.Hour)
		put("new", 0, time.Minute)
		if len(s.shelves) != 2 || len(s.expiring) != 2 {
			t.Errorf("%d scopes and %d queued documents remain, want 2 of each", len(s.shelves), len(s.expiring))
		}
	})
}
