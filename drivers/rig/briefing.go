package rig

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/director/director/internal/text"
)

const (
	maxBriefingChars = 20_000
	rereadEvery      = 2 * time.Second
)

// A briefed takes notes and a summary, as a *director.Local does.
type briefed interface{ SetBriefing(notes, summary string) }

func (s *Settings) brief(to briefed) error {
	notes, summary, err := s.readBriefing()
	to.SetBriefing(notes, summary)
	return err
}

// watchBriefing blocks until ctx ends, and passes on the files' text whenever it has
// stood for two looks: an editor may be halfway through saving. While a file
// cannot be read, the last text stays.
func (s *Settings) watchBriefing(ctx context.Context, to briefed, log *slog.Logger) {
	if s.Notes+s.Summary == "" {
		return
	}
	type look struct{ notes, summary, trouble string }
	var last, handled look
	first := true
	every(ctx, rereadEvery, func() {
		notes, summary, err := s.readBriefing()
		now := look{notes: notes, summary: summary}
		if err != nil {
			now = look{trouble: err.Error()}
		}
		switch {
		case first || now != last:
		case err == nil:
			to.SetBriefing(notes, summary)
			handled = now
		case now != handled:
			log.Warn("the last notes and summary stay", "cause", err)
			handled = now
		}
		last, first = now, false
	})
}

func (s *Settings) readBriefing() (notes, summary string, err error) {
	if notes, err = readText(s.Notes); err != nil {
		return "", "", fmt.Errorf("the notes: %w", err)
	}
	if summary, err = readText(s.Summary); err != nil {
		return "", "", fmt.Errorf("the summary: %w", err)
	}
	return notes, summary, nil
}

func readText(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := text.ReadAll(file, utf8.UTFMax*(maxBriefingChars+2))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	written := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	if utf8.RuneCountInString(written) > maxBriefingChars {
		return "", fmt.Errorf("%s is longer than the limit of %d characters; shorten it", path, maxBriefingChars)
	}
	return written, nil
}
