package docstore_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/internal/docstore"
)

func ExampleTable() {
	ctx := context.Background()
	notes := docstore.Table[string]{Store: memory.New(), Kind: "notes", Center: "north"}
	fmt.Println(notes.Put(ctx, "main", 0, "Follow the leaders."))

	// Two people edit the same version.
	_, version, _ := notes.Get(ctx, "main")
	fmt.Println(notes.Put(ctx, "main", version, "Follow the rookies."))
	fmt.Println(notes.Put(ctx, "main", version, "Follow car 7."))
	// Output:
	// <nil>
	// <nil>
	// changed by someone else; read it again and retry
}

func TestTableRenewsItsTTLOnEachWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		leases := docstore.Table[string]{Store: memory.New(), Kind: "lease", TTL: time.Minute}
		for version := range int64(3) {
			if err := leases.Put(t.Context(), "race", version, "rig"); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Minute - time.Millisecond)
		}
		time.Sleep(time.Millisecond)
		if _, _, err := leases.Get(t.Context(), "race"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("Get after the TTL = %v", err)
		}
	})
}

func TestUpdateStartsAgainAfterAConflict(t *testing.T) {
	laps := docstore.Table[int]{Store: memory.New(), Kind: "laps"}
	var existed []bool
	got, err := laps.Update(t.Context(), "7", func(n *int, exists bool) error {
		existed = append(existed, exists)
		*n++
		if !exists {
			return laps.Put(t.Context(), "7", 0, 10)
		}
		return nil
	})
	if got != 11 || err != nil || !slices.Equal(existed, []bool{false, true}) {
		t.Errorf("Update = %d, %v, having seen %v", got, err, existed)
	}

	refusal := errors.New("refused")
	_, err = laps.Update(t.Context(), "7", func(n *int, _ bool) error {
		*n = 0
		return refusal
	})
	if kept, _ := laps.List(t.Context(), store.Query{Kind: "ignored"}); !errors.Is(err, refusal) || !slices.Equal(kept, []int{11}) {
		t.Errorf("a refused Update = %v and left %v", err, kept)
	}
}

func TestTableNamesADamagedDocument(t *testing.T) {
	laps := docstore.Table[int]{Store: memory.New(), Kind: "laps"}
	if err := laps.Store.Put(t.Context(), store.Document{Key: laps.Key("7"), Body: []byte("{")}); err != nil {
		t.Fatal(err)
	}
	_, _, getErr := laps.Get(t.Context(), "7")
	_, listErr := laps.List(t.Context(), store.Query{})
	for _, err := range []error{getErr, listErr} {
		if err == nil || !strings.Contains(err.Error(), `laps "7" is damaged`) {
			t.Errorf("got %v", err)
		}
	}
}
