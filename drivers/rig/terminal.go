package rig

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/director/director/sequence"
)

var webhookToken = regexp.MustCompile(`(?i)(/webhooks/\d+/)[\w-]+`)

// Plain makes text from a file, a driver or a model safe to print on one line of a terminal.
// It hides the token of a webhook, which a complaint about a flag or a key would repeat.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, webhookToken.ReplaceAllString(text, "${1}..."))
}

// readable turns a session time that is a Unix time into the time of day in UTC, and leaves any other.
func readable(seconds float64) float64 {
	const longestSession, day = 1e6, 24 * 60 * 60
	if seconds < longestSession {
		return seconds
	}
	return math.Mod(seconds, day)
}

// NewLogger returns a logger for people, which prints lines such as
// "warning: step failed (intent: obs.switchScene)" with no time, and leaves out one that repeats the last within a minute.
func NewLogger(w io.Writer) *slog.Logger {
	return slog.New(lineHandler{w: w, mu: new(sync.Mutex), last: new(slog.Record)})
}

type lineHandler struct {
	w     io.Writer
	mu    *sync.Mutex
	last  *slog.Record
	attrs []slog.Attr
}

func (h lineHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}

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
	if line == h.last.Message && r.Time.Sub(h.last.Time) < time.Minute {
		return nil
	}
	h.last.Message, h.last.Time = line, r.Time
	_, err := fmt.Fprintln(h.w, Plain(line))
	return err
}

// Clock writes a session time as 12:30.5 or 1:02:03.0.
func Clock(seconds float64) string {
	if seconds < 0 {
		return "-" + Clock(-seconds)
	}
	tenths := int64(math.Round(readable(seconds) * 10))
	if tenths >= 36_000 {
		return fmt.Sprintf("%d:%02d:%02d.%d", tenths/36_000, tenths/600%60, tenths/10%60, tenths%10)
	}
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}

// describeAired says when a sequence began, its length, its name and why it was chosen.
func describeAired(a sequence.Aired) string {
	what := a.Sequence.Name
	if a.Reason != "" {
		what += ": " + strings.TrimPrefix(a.Reason, what+": ")
	}
	at := int(max(0, readable(a.Start)))
	return fmt.Sprintf("%d:%02d:%02d %3.0f s  %s", at/3600, at/60%60, at%60, a.End-a.Start, what)
}

// DescribeEdit returns a line for each clip, and says so if the edit is well short of the length that was asked for.
func DescribeEdit(edit sequence.Edit, asked time.Duration) []string {
	const row = "%9s  %9s  %6s  %-6s  %s"
	lines := []string{Plain(edit.Title()), fmt.Sprintf(row, "AT", "RACE TIME", "LENGTH", "CAR", "CAPTION")}
	for i, cut := range edit.Cuts() {
		c := edit.Clips[i]
		lines = append(lines, Plain(fmt.Sprintf(row, Clock(cut.Time), Clock(c.From), fmt.Sprintf("%.1f s", c.To-c.From), "#"+c.Car, c.Caption)))
	}
	lines = append(lines, fmt.Sprintf("The edit lasts %s. Clips: %d.", edit.Duration().Round(time.Second), len(edit.Clips)))
	if edit.Duration() < asked*9/10 {
		lines = append(lines, fmt.Sprintf("Too little happened to fill %s.", asked))
	}
	return lines
}
