package text

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTextIsReadWholeOrRefused(t *testing.T) {
	long := strings.Repeat("é\n", 5000)
	for saved, want := range map[string]string{
		"Inés": "Inés", "\ufeffInés": "Inés", "\xff\xfeI\x00\xe9\x00": "Ié", "\xfe\xff\x00I\x00\xe9": "Ié", "": "", long: long,
	} {
		if got, err := ReadAll(iotest.OneByteReader(strings.NewReader(saved)), 1<<20); err != nil || string(got) != want {
			t.Errorf("%.20q was read as %.20q, %v", saved, got, err)
		}
	}
	for saved, says := range map[string]string{
		"a\nIn\xe9s": "line 2 is not UTF-8", "\ufeffIn\xe9s": "line 1 is", "Andr\xe9": "line 1 is", long + "\x93quoted\x94": "line 5001 is",
		"I\x00n\x00": "save it as UTF-8", "\xff\xfe\x00\x00I\x00\x00\x00": "save it as UTF-8",
	} {
		if got, err := ReadAll(strings.NewReader(saved), 1<<20); !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), says) {
			t.Errorf("%.20q was read as %.20q, %v; want %q", saved, got, err, says)
		}
	}
}

func TestAStreamCutInsideACharacterIsKnownAsCutOff(t *testing.T) {
	for saved, cut := range map[string]bool{"In\xc3": true, "In\xc3\x00\x00\x00": true, "In\xe9s": false} {
		got, err := io.ReadAll(NewReader(strings.NewReader(saved)))
		if string(got) != "In" || !errors.Is(err, ErrEncoding) || errors.Is(err, io.ErrUnexpectedEOF) != cut {
			t.Errorf("%q was read as %q, %v", saved, got, err)
		}
	}
}
