package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
)

// A value is valid JSON, kept raw so that it can be read leniently. It is empty
// when its key was absent.
type value []byte

func (v *value) UnmarshalJSON(data []byte) error {
	*v = append((*v)[:0], data...)
	return nil
}

func (v value) absent() bool { return len(v) == 0 || string(v) == "null" }

func (v value) unquoted() []byte {
	if len(v) >= 2 && v[0] == '"' && v[len(v)-1] == '"' {
		return bytes.TrimSpace(v[1 : len(v)-1])
	}
	return v
}

// optionalText is empty for anything but text or a number.
func (v value) optionalText() string { return new(converter).text("", v) }

// optionalPlace is zero for anything but a place in a race.
func (v value) optionalPlace() int {
	if n := new(converter).whole("", v); n > 0 && n <= maxPlace {
		return n
	}
	return 0
}

// names holds the few words that frame after frame repeats, so that each is made once.
type names map[string]string

// of is empty for anything but text.
func (n *names) of(v value) string {
	const most = 64
	if len(v) == 0 || v[0] != '"' {
		return ""
	}
	name, known := (*n)[string(v)]
	if !known {
		if *n == nil || len(*n) == most {
			*n = names{}
		}
		name = strings.TrimSpace(v.optionalText())
		(*n)[string(v)] = name
	}
	return name
}

// A converter reads values and keeps the first fault. Absent values are zero.
type converter struct{ err error }

func (c *converter) refuse(key string, v value, want string) {
	if c.err == nil {
		c.err = fmt.Errorf("%s is %s; want %s", key, text.Line(string(v), 40), want)
	}
}

func (c *converter) number(key string, v value) float64 {
	if v.absent() {
		return 0
	}
	x, err := strconv.ParseFloat(string(v.unquoted()), 64)
	if err != nil {
		c.refuse(key, v, "a number")
	}
	return x
}

func (c *converter) whole(key string, v value) int {
	x := c.number(key, v)
	if x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
		c.refuse(key, v, "a whole number of at most nine digits")
		return 0
	}
	return int(x)
}

func (c *converter) truth(key string, v value) bool {
	if v.absent() || string(v) == "0" {
		return false
	}
	switch strings.ToLower(string(v.unquoted())) {
	case "1", "1.0", "true":
		return true
	case "0", "0.0", "false":
	default:
		c.refuse(key, v, "0, 1, true or false")
	}
	return false
}

func (c *converter) text(key string, v value) string {
	switch {
	case v.absent():
		return ""
	case v[0] == '-' || v[0] >= '0' && v[0] <= '9':
		return strings.TrimSuffix(string(v), ".0")
	case v[0] == '"' && bytes.IndexByte(v, '\\') < 0:
		return string(v[1 : len(v)-1])
	}
	var s string
	if json.Unmarshal(v, &s) != nil {
		c.refuse(key, v, "text")
	}
	return s
}

// word reads one of the format's keywords.
func (c *converter) word(key string, v value) string {
	return strings.ToLower(strings.TrimSpace(c.text(key, v)))
}

// column splits an array of scalars, one for each car, into the space of items.
// An absent array gives no items.
func (c *converter) column(key string, v value, cars int, items []value) []value {
	items = items[:0]
	if v.absent() {
		return items
	}
	const shape = "an array with one value for each car"
	if v[0] != '[' {
		c.refuse(key, v, shape)
		return items
	}
	for rest := bytes.TrimSpace(v[1 : len(v)-1]); len(rest) > 0; {
		end, quoted := 0, false
		for ; end < len(rest) && (quoted || rest[end] != ','); end++ {
			switch b := rest[end]; {
			case b == '"':
				quoted = !quoted
			case b == '\\':
				end++
			case !quoted && (b == '[' || b == '{'):
				c.refuse(key, v, shape)
				return items[:0]
			}
		}
		items = append(items, bytes.TrimSpace(rest[:end]))
		rest = rest[min(end+1, len(rest)):]
	}
	if len(items) != cars {
		if c.err == nil {
			c.err = fmt.Errorf("%s has %d values for %d cars; write a session line when the roster changes", key, len(items), cars)
		}
		return items[:0]
	}
	return items
}
