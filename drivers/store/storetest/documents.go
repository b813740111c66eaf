package storetest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/director/director/drivers/store"
)

func versions(s subject) {
	s.put(store.ErrConflict, doc("a", 1, `1`))
	s.lacks(key("a"))
	s.put(nil, doc("a", 0, `1`))
	for _, wrong := range []int64{0, 2, -2, 1<<32 + 1} {
		s.put(store.ErrConflict, doc("a", wrong, `2`))
	}
	s.has(doc("a", 1, `1`))
	s.put(nil, doc("a", 1, `2`))
	s.put(store.ErrConflict, doc("a", 1, `3`))
	s.has(doc("a", 2, `2`))
	s.put(nil, doc("a", store.AnyVersion, `2`))
	s.has(doc("a", 3, `2`))
	s.put(nil, doc("b", store.AnyVersion, `1`))
	s.has(doc("b", 1, `1`))
}

func deletion(s subject) {
	s.delete(store.ErrNotFound, key("a"), 1)
	s.delete(store.ErrNotFound, key("a"), store.AnyVersion)
	s.put(nil, doc("a", 0, `1`), doc("b", 0, `1`), doc("c", 0, `1`))
	s.put(nil, doc("b", 1, `2`))
	s.delete(store.ErrConflict, key("b"), 0)
	s.delete(store.ErrConflict, key("b"), 1)
	s.delete(nil, key("b"), 2)
	s.delete(nil, key("a"), store.AnyVersion)
	s.lacks(key("b"))
	s.lists(everything(), "c")
	s.put(nil, doc("b", 0, `3`))
	s.has(doc("b", 1, `3`))
}

// bodies come back byte for byte, and share no memory with the caller.
func bodies(s subject) {
	large := `"` + strings.Repeat("long ", 400_000) + `"`
	for i, body := range []string{`{ "b": 1.0, "a": "\u0000 \\x41 é" }`, `007`, ``, large} {
		id := fmt.Sprint(i)
		given := doc(id, 0, body)
		s.put(nil, given)
		clear(given.Body)
		clear(s.has(doc(id, 1, body)).Body)
		listed := s.lists(everything(), id)[0]
		s.same(listed, doc(id, 1, body))
		clear(listed.Body)
		s.has(doc(id, 1, body))
		s.delete(nil, key(id), 1)
	}
	s.put(nil, store.Document{Key: key("nil")})
	s.has(doc("nil", 1, ``))
}

func allOrNone(s subject) {
	s.put(nil)
	s.put(nil, doc("m", 0, `1`), doc("b", 0, `1`))
	s.put(store.ErrConflict, doc("a", 0, `2`), doc("b", 1, `2`), doc("m", 7, `2`), doc("z", 0, `2`))
	s.put(store.ErrBadKey, doc("a", 0, `2`), doc("z\x00", 0, `2`))
	s.lists(everything(), "b", "m")
	s.has(doc("b", 1, `1`))

	batch := []store.Document{doc("z", 0, `2`), doc("b", 1, `2`)}
	s.put(nil, batch...)
	s.same(batch[0], doc("z", 0, `2`))
	s.has(doc("z", 1, `2`))
	s.has(doc("b", 2, `2`))

	// A key that is named twice is written twice, in the order given.
	s.put(store.ErrConflict, doc("twice", 0, `1`), doc("twice", 0, `2`))
	s.put(nil, doc("twice", 0, `1`), doc("twice", 1, `2`))
	s.has(doc("twice", 2, `2`))
}

func expiring(d store.Document, after time.Duration) store.Document {
	d.Expires = time.UnixMilli(time.Now().Add(after).UnixMilli())
	return d
}

func expiry(s subject) {
	later := expiring(doc("later", 0, `1`), time.Hour)
	precise := later
	precise.Expires = later.Expires.Add(999 * time.Microsecond).In(time.FixedZone("east", 5*3600))
	s.put(nil, precise)
	later.Version = 1
	s.has(later)

	const life = 50 * time.Millisecond
	s.put(nil, expiring(doc("a", 0, `1`), life), expiring(doc("b", 0, `1`), life), expiring(doc("saved", 0, `1`), life))
	s.put(nil, doc("saved", store.AnyVersion, `2`))
	s.put(nil, doc("shortened", 0, `1`))
	s.put(nil, expiring(doc("shortened", 1, `2`), life))
	s.put(nil, store.Document{Key: key("epoch"), Expires: time.Unix(0, 0)})
	time.Sleep(2 * life)

	s.lacks(key("a"))
	s.same(s.lists(everything(), "later", "saved")[0], later)
	first := everything()
	first.Limit = 1
	s.lists(first, "later")
	s.delete(store.ErrNotFound, key("a"), 1)
	s.delete(store.ErrNotFound, key("a"), store.AnyVersion)
	s.put(store.ErrConflict, doc("a", 1, `2`))
	s.put(nil, doc("a", 0, `2`))
	s.has(doc("a", 1, `2`))
	s.put(nil, doc("b", store.AnyVersion, `2`))
	s.has(doc("b", 1, `2`))
}

func sweep(s subject) {
	docs := []store.Document{doc("forever", 0, `1`), expiring(doc("later", 0, `1`), time.Hour)}
	for i := range 250 {
		docs = append(docs, expiring(doc(fmt.Sprint(i), 0, `1`), -time.Second))
	}
	s.put(nil, docs...)
	if err := s.store.Sweep(s.Context()); err != nil {
		s.Fatal(err)
	}
	s.lists(everything(), "forever", "later")
}

func cancelled(s subject) {
	s.put(nil, doc("a", 0, `1`))
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	_, getErr := s.store.Get(ctx, key("a"))
	_, listErr := s.store.List(ctx, everything())
	for call, err := range map[string]error{
		"Get":        getErr,
		"List":       listErr,
		"Put":        s.store.Put(ctx, doc("b", 0, `1`)),
		"Put of two": s.store.Put(ctx, doc("c", 0, `1`), doc("d", 0, `1`)),
		"Delete":     s.store.Delete(ctx, key("a"), 1),
		"Sweep":      s.store.Sweep(ctx),
	} {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("%s = %v, want %v", call, err, context.Canceled)
		}
	}
	s.lists(everything(), "a")
}
