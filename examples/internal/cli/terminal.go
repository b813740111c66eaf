package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Plain makes text from a file, a driver or a model safe to print on one line of a terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// Readable turns a session time that is a Unix time into the time of day in UTC, and leaves any other.
func Readable(seconds float64) float64 {
	const longestSession, day = 1e6, 24 * 60 * 60
	if seconds < longestSession {
		return seconds
	}
	return math.Mod(seconds, day)
}

// PrintError prints each line of an error after the program's name.
func PrintError(w io.Writer, program string, err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintf(w, "%s: %s\n", program, strings.TrimSpace(Plain(line)))
	}
}

// NewLogger returns a logger for people, which prints lines such as
// "warning: step failed (intent: obs.switchScene)" with no time.
func NewLogger(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(lineHandler{w: w, level: level, mu: new(sync.Mutex)})
}

type lineHandler struct {
	w     io.Writer
	level slog.Level
	mu    *sync.Mutex
	attrs []slog.Attr
}

func (h lineHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h lineHandler) WithGroup(string) slog.Handler { return h }

func (h lineHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h lineHandler) Handle(_ context.Context, r slog.Record) error {
	line := r.Message
	if r.Level >= slog.LevelError {
		line = "error: " + line
	} else if r.Level >= slog.LevelWarn {
		line = "warning: " + line
	}
	r = r.Clone()
	r.AddAttrs(h.attrs...)
	var details []string
	r.Attrs(func(a slog.Attr) bool {
		details = append(details, a.Key+": "+a.Value.Resolve().String())
		return true
	})
	if len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := fmt.Fprintln(h.w, Plain(line))
	return err
}

// Clock writes a session time as 12:30.5 or 1:02:03.0.
func Clock(seconds float64) string {
	if seconds < 0 {
		return "-" + Clock(-seconds)
	}
	tenths := int64(math.Round(Readable(seconds) * 10))
	if tenths >= 36_000 {
		return fmt.Sprintf("%d:%02d:%02d.%d", tenths/36_000, tenths/600%60, tenths/10%60, tenths%10)
	}
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}
