package store

import (
	"strings"
	"unicode/utf8"
)

// Valid reports whether every Store can hold a document under k.
func (k Key) Valid() bool {
	for _, part := range [...]string{k.Kind, k.Center, k.Session, k.ID} {
		if len(part) > MaxKeyBytes || !utf8.ValidString(part) || strings.ContainsRune(part, 0) {
			return false
		}
	}
	return true
}
