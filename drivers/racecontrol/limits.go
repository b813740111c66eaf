package racecontrol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/director/director/internal/docstore"
	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
)

// Limits on a request.
const (
	maxBody, maxLargeBody = 1 << 20, 4 << 20
	maxDepth              = 32
	// maxItems bounds one list or object, and maxValues all of them together.
	maxItems, maxValues = 1000, 250_000
	maxName, maxProse   = 200, 20_000
)

// Limits on calls that cost tokens, each a minute. Decisions are counted by session, the rest by centre.
const (
	draftsPerMinute    = 6
	linesPerMinute     = 60
	plansPerMinute     = 20
	decisionsPerMinute = 60
)

func readBody[In any](req *http.Request, r route) (in In, err error) {
	if _, empty := any(in).(none); empty {
		return in, nil
	}
	limit := maxBody
	if r.large {
		limit = maxLargeBody
	}
	if file, isFile := any(&in).(*sheetFile); isFile {
		if *file, err = io.ReadAll(http.MaxBytesReader(nil, req.Body, int64(limit))); err != nil {
			err = refusef(http.StatusRequestEntityTooLarge, "the body is not read, and its limit is %d MiB: %v", limit>>20, err)
		}
		return in, err
	}
	data, err := text.ReadAll(req.Body, limit)
	if errors.Is(err, text.ErrEncoding) {
		return in, invalid(err)
	} else if err != nil {
		return in, refusef(http.StatusRequestEntityTooLarge, "the body is not read: %v", err)
	}
	if err := checkShape(data); err != nil {
		return in, invalid(err)
	}
	if r.typed {
		var value any
		if err = json.Unmarshal(data, &value); err == nil {
			err = loose.Decode(value, &in, false)
		}
	} else {
		err = json.Unmarshal(data, &in)
	}
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", strings.TrimSuffix("body."+misfit.Field, "."), text.Line(misfit.Value, 40))
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("the body is not JSON: line %d: %w", loose.LineAt(data, syntax.Offset), err)
	}
	return in, invalid(err)
}

// checkShape bounds nesting and lengths before a decoder spends memory on them. It leaves syntax to the decoder.
func checkShape(data []byte) error {
	var commas [maxDepth + 1]int
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case b == '"':
			quoted = !quoted
		case quoted:
			if b == '\\' {
				i++
			}
		case b == '[' || b == '{':
			if depth++; depth > maxDepth {
				return fmt.Errorf("the body nests deeper than the limit of %d", maxDepth)
			}
			commas[depth] = 0
			values++
		case b == ']' || b == '}':
			depth = max(0, depth-1)
		case b == ',':
			if commas[depth]++; commas[depth] >= maxItems {
				return fmt.Errorf("a list or an object is longer than the limit of %d", maxItems)
			}
			values++
		}
	}
	if values > maxValues {
		return fmt.Errorf("the body holds more than the limit of %d values", maxValues)
	}
	return nil
}

func atMost(field string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%s has %d items; the limit is %d", field, count, limit)
	}
	return nil
}

func fits(field, value string, limit int) error {
	if n := utf8.RuneCountInString(value); n > limit {
		return fmt.Errorf("%s has %d characters; the limit is %d", field, n, limit)
	}
	return nil
}

func required(field, value string, limit int) error {
	if strings.TrimSpace(value) == "" {
		return fmt.Errorf("%s is missing", field)
	}
	return fits(field, value, limit)
}

// limit reads the size of a page.
func (c *call) limit() (int, error) {
	given := c.URL.Query().Get("limit")
	if given == "" {
		return 200, nil
	}
	n, err := strconv.Atoi(given)
	if err != nil || n < 1 || n > maxItems {
		return 0, refusef(http.StatusBadRequest, "limit must be a number from 1 to %d", maxItems)
	}
	return n, nil
}

// flag reads a query parameter that is true or absent.
func (c *call) flag(name string) bool {
	set, _ := strconv.ParseBool(c.URL.Query().Get(name))
	return set
}

// An allowance counts calls until its minute is over. It is in the store, so servers share it.
type allowance struct {
	Until time.Time `json:"until"`
	Used  int       `json:"used"`
}

// spend takes one of this minute's calls, or refuses with a 429.
func (h *Handler) spend(ctx context.Context, center, session, what string, perMinute int) error {
	allowances := docstore.Table[allowance]{Store: h.store, Kind: "allowance", Center: center, Session: session, TTL: time.Hour}
	_, err := allowances.Update(ctx, what, func(a *allowance, _ bool) error {
		if time.Now().After(a.Until) {
			*a = allowance{Until: time.Now().Add(time.Minute)}
		}
		if a.Used++; a.Used <= perMinute {
			return nil
		}
		r := refusef(http.StatusTooManyRequests, "the limit is %d %s a minute", perMinute, what)
		r.retryAfter = max(time.Second, time.Until(a.Until))
		return r
	})
	return err
}
