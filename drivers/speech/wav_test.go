package speech

import (
	"bytes"
	"strings"
	"testing"
	"time"
)

func TestWAVLength(t *testing.T) {
	plain := wavOf("abc")
	for name, wav := range map[string][]byte{
		"plain":           plain,
		"streamed":        bytes.Replace(plain, []byte("data\x03\x00\x00\x00"), []byte("data\xff\xff\xff\xff"), 1),
		"odd chunk first": bytes.Replace(plain, []byte("data"), []byte("LIST\x01\x00\x00\x00x\x00data"), 1),
		"chunk after":     append(bytes.Clone(plain), "\x00LIST\x00\x00\x00\x00"...),
	} {
		if got, err := wavLength(wav); got != 3*time.Second || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for size := range len(wavOf("")) + 1 {
		_, err := wavLength(plain[:size])
		wantError(t, err, "WAV")
	}
	_, err := wavLength(wavOf(strings.Repeat("x", 121)))
	wantError(t, err, "limit is 2m")
}

func FuzzWAVLength(f *testing.F) {
	f.Add(wavOf("abc"))
	f.Fuzz(func(t *testing.T, wav []byte) {
		if length, err := wavLength(wav); err == nil && (length < 0 || length > maxSound) {
			t.Errorf("accepted a length of %v", length)
		}
	})
}
