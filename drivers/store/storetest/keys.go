package storetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/drivers/store"
)

func queryFor(k store.Key) store.Query {
	return store.Query{Kind: k.Kind, Center: k.Center, Session: k.Session}
}

// keepsApart stores a document under each key, no two of which share a scope.
func (s subject) keepsApart(keys []store.Key) {
	s.Helper()
	docs := make([]store.Document, len(keys))
	for i, k := range keys {
		docs[i] = store.Document{Key: k, Body: fmt.Append(nil, i)}
	}
	s.put(nil, docs...)
	for _, d := range docs {
		d.Version = 1
		s.has(d)
		s.same(s.lists(queryFor(d.Key), d.ID)[0], d)
		s.delete(nil, d.Key, 1)
	}
}

func scopes(s subject) {
	s.keepsApart([]store.Key{
		{},
		{Kind: "a", ID: "x"},
		{Center: "a", ID: "x"},
		{Session: "a", ID: "x"},
		{Kind: "a", Center: "b", ID: "x"},
		{Kind: "a", Center: "b", Session: "c", ID: "x"},
		{Kind: "A", Center: "b", Session: "c", ID: "x"},
		{Kind: "ab", Session: "c", ID: "x"},
		{Kind: "a/b", Center: "c", ID: "x"},
		{Kind: "a", Center: "b/c", ID: "x"},
	})
}

func hostileKeys(s subject) {
	var keys []store.Key
	for _, text := range []string{
		`'; DROP TABLE documents; --`, `" OR ""="`, `%`, `_`, `*`, `\`, `\x41`, `A`, `$1`, `?`, `../..`, `NULL`,
		"a", "a ", " a", "a\n", "\t\r\x01\x7f", "7", "07", "7.0", "\u00e9", "e\u0301", "\ufeffa", "\u202ea", "🏁",
		strings.Repeat("x", store.MaxKeyBytes),
	} {
		keys = append(keys, store.Key{Kind: text, Center: text, Session: text, ID: text})
	}
	s.keepsApart(keys)
}

func badKeys(s subject) {
	s.put(nil, doc("a", 0, `1`))
	for _, bad := range []string{"a\x00", "\xff", strings.Repeat("é", store.MaxKeyBytes/2+1)} {
		for _, k := range []store.Key{{Kind: bad}, {Center: bad}, {Session: bad}, key(bad)} {
			s.put(store.ErrBadKey, store.Document{Key: k, Body: []byte(`1`)})
			s.lacks(k)
			s.delete(store.ErrNotFound, k, store.AnyVersion)
			q := queryFor(k)
			q.After, q.Descending = k.ID, true
			s.lists(q)
		}
	}
}

func order(s subject) {
	ids := []string{
		"", " ", "-1", "007", "10", "9", "B", "Z", "_", "a", "a b", "a-c", "ab", "z", "é", "\uffee", "🏁",
		strings.Repeat("\U0010FFFF", store.MaxKeyBytes/4),
	}
	for i := range ids {
		s.put(nil, doc(ids[i*7%len(ids)], 0, `1`))
	}
	q := everything()
	s.lists(q, ids...)
	q.Descending = true
	slices.Reverse(ids)
	s.lists(q, ids...)
}

func paging(s subject) {
	s.lists(everything())
	s.put(nil, doc("b", 0, `1`), doc("d", 0, `1`), doc("f", 0, `1`), doc("h", 0, `1`))
	for _, page := range []struct {
		after    string
		limit    int
		up, down string
	}{
		{"", 2, "b d", "h f"},
		{"", 9, "b d f h", "h f d b"},
		{"d", 0, "f h", "b"},
		{"e", 0, "f h", "d b"},
		{"e", 1, "f", "d"},
		{"a", 0, "b d f h", ""},
		{"b", 0, "d f h", ""},
		{"h", 2, "", "f d"},
		{"z", 0, "", "h f d b"},
	} {
		q := everything()
		q.After, q.Limit = page.after, page.limit
		s.lists(q, strings.Fields(page.up)...)
		q.Descending = true
		s.lists(q, strings.Fields(page.down)...)
	}
}
