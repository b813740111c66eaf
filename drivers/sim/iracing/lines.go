package iracing

import (
	"bytes"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A line is one key of the session text. That text looks like YAML, but names
// are written unescaped, so a YAML parser refuses or misreads it.
type line struct {
	// parent is the key that it is nested in, or empty.
	parent, key, value []byte
	// item is set on the first line of an element of a list.
	item bool
}

// lines yields the keys of text, and skips what has none.
func lines(text []byte) iter.Seq[line] {
	type level struct {
		indent int
		key    []byte
	}
	return func(yield func(line) bool) {
		open := []level{{indent: -1}}
		for raw := range bytes.Lines(text) {
			rest, item := bytes.CutPrefix(bytes.TrimLeft(raw, " "), []byte("- "))
			indent := len(raw) - len(rest)
			key, value, found := bytes.Cut(rest, []byte(":"))
			value = bytes.Trim(value, " \t\r\n")
			// Only sections start in the first column: anything else is the tail of a value with a line break.
			if !found || indent == 0 && len(value) > 0 {
				continue
			}
			for open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
			l := line{parent: open[len(open)-1].key, key: key, value: value, item: item}
			if n := len(value); n == 0 {
				open = append(open, level{indent, key})
			} else if n > 1 && value[0] == '"' && value[n-1] == '"' {
				l.value = value[1 : n-1]
			}
			if !yield(l) {
				return
			}
		}
	}
}

// text decodes the value as UTF-8 or Windows-1252, without controls and undefined bytes.
func (l line) text(isUTF8 bool) string {
	var b strings.Builder
	b.Grow(len(l.value))
	for rest := l.value; len(rest) > 0; {
		r, size := charmap.Windows1252.DecodeByte(rest[0]), 1
		if isUTF8 {
			r, size = utf8.DecodeRune(rest)
		}
		if r != utf8.RuneError && !unicode.IsControl(r) {
			b.WriteRune(r)
		}
		rest = rest[size:]
	}
	return strings.TrimSpace(b.String())
}

// number returns the value without its unit, or zero for a word such as "unlimited".
func (l line) number() float64 {
	digits, _, _ := bytes.Cut(l.value, []byte(" "))
	n, err := strconv.ParseFloat(string(digits), 64)
	if err != nil || !(math.Abs(n) <= math.MaxInt32) {
		return 0
	}
	return n
}

func (l line) int() int { return int(l.number()) }

func (l line) is(word string) bool { return bytes.EqualFold(l.value, []byte(word)) }

func (l line) bool() bool { return l.is("1") || l.is("true") }
