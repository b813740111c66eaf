package cli

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxBriefingChars = 20_000
	rereadEvery      = 2 * time.Second
)

// Briefing holds the flags that name the Race Director's Notes and the Session Summary.
type Briefing struct{ Notes, Summary string }

// A Briefed takes notes and a summary, as a *director.Local does.
type Briefed interface{ SetBriefing(notes, summary string) }

// Register adds -notes and -summary.
func (b *Briefing) Register(flags *flag.FlagSet) {
	flags.StringVar(&b.Notes, "notes", "", "text `file` with your standing wishes for every broadcast, for the model")
	flags.StringVar(&b.Summary, "summary", "", "text `file` with the story of this session, for the model")
}

// Load reads the files into a Control, and warns when no model will read them.
func (b *Briefing) Load(to Briefed, models Models, log *slog.Logger) error {
	notes, summary, err := b.read()
	if err != nil {
		return err
	}
	if models.Planner == nil && *b != (Briefing{}) {
		log.Warn("only a model reads -notes and -summary; add -model, or set the style in -config")
	}
	to.SetBriefing(notes, summary)
	return nil
}

// Watch blocks until ctx ends, and passes on the files' text whenever it has
// stood for two looks: an editor may be halfway through saving. While a file
// cannot be read, the last text stays.
func (b *Briefing) Watch(ctx context.Context, to Briefed, log *slog.Logger) {
	if *b == (Briefing{}) {
		return
	}
	type look struct{ notes, summary, trouble string }
	var last, handled look
	ticker := time.NewTicker(rereadEvery)
	defer ticker.Stop()
	for first := true; ; first = false {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		notes, summary, err := b.read()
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
		last = now
	}
}

func (b *Briefing) read() (notes, summary string, err error) {
	if notes, err = readText(b.Notes); err != nil {
		return "", "", fmt.Errorf("-notes: %w", err)
	}
	if summary, err = readText(b.Summary); err != nil {
		return "", "", fmt.Errorf("-summary: %w", err)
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
	const maxBytes = utf8.UTFMax * (maxBriefingChars + 2)
	decoded := transform.NewReader(file, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	data, err := io.ReadAll(io.LimitReader(decoded, maxBytes))
	if errors.Is(err, encoding.ErrInvalidUTF8) || bytes.ContainsRune(data, 0) {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8, which Notepad offers under Save As > Encoding", path)
	} else if err != nil {
		return "", err
	}
	text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	if len(data) == maxBytes || utf8.RuneCountInString(text) > maxBriefingChars {
		return "", fmt.Errorf("%s is longer than the limit of %d characters; shorten it", path, maxBriefingChars)
	}
	return text, nil
}
