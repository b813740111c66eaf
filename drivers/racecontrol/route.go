package racecontrol

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/host"
)

// A route describes one operation, for the mux and for the OpenAPI document.
type route struct {
	// on is the mux's pattern, and does the summary.
	on, does string
	// A route needs a race director, unless it is public, for admins alone, or open to stewards too.
	public, admin, stewards bool
	// A typed body may be written by a person, and is read leniently. A large one may reach maxLargeBody.
	typed, large bool
	// buried lets a session that was lately deleted be found.
	buried bool
	// frequent is set where a checked-in rig calls every few seconds. Such a call has a standing.
	frequent bool
	// status is that of success. Zero means 200, or 204 with no body.
	status         int
	query, headers []string
}

// none stands for no body, and wav for one of sound.
type (
	none struct{}
	wav  []byte
)

// A call is a request whose caller is known.
type call struct {
	*http.Request
	user api.User
	// ownToken is set when one of the server's own tokens admitted the user.
	ownToken bool
	// The scope has a session when the path names one.
	*scope
	standing *standing
	// afterwards, if set, is work that the caller need not wait for. It runs once the reply is sent.
	afterwards func()
}

// handle adds a route. It authorizes the caller and finds the path's session,
// within the caller's centre, before it reads a byte of the body.
func handle[In, Out any](h *Handler, r route, do func(ctx context.Context, c *call, in In) (Out, error)) {
	if _, empty := any(*new(Out)).(none); empty {
		r.status = http.StatusNoContent
	}
	r.status = cmp.Or(r.status, http.StatusOK)
	describe[In, Out](h.spec, r)
	seconds := h.metrics.requests.WithLabelValues(r.on)
	admit := h.admit
	if r.frequent {
		admit = h.admitRig
	}
	h.mux.HandleFunc(r.on, func(w http.ResponseWriter, req *http.Request) {
		began := time.Now()
		var c *call
		out, err := host.Guarded(func() (out Out, err error) {
			if c, err = admit(req, r); err != nil {
				return out, err
			}
			in, err := readBody[In](req, r)
			if err != nil {
				return out, err
			}
			return do(req.Context(), c, in)
		})
		if err != nil {
			h.refuse(w, req, err)
		} else {
			h.reply(w, req, r.status, out)
		}
		seconds.Observe(time.Since(began).Seconds())
		if err == nil && c.afterwards != nil {
			// A writer that cannot be flushed sends the reply a little later.
			_ = http.NewResponseController(w).Flush()
			c.afterwards()
		}
	})
}

func (h *Handler) admit(req *http.Request, r route) (*call, error) {
	c, ctx := &call{Request: req, scope: &scope{h: h}}, req.Context()
	if r.public {
		return c, nil
	}
	var err error
	if c.user, c.ownToken, err = h.authenticate(req); err != nil {
		return nil, err
	}
	if r.admin && !slices.Contains(c.user.Roles, api.Admin) {
		return nil, refusef(http.StatusForbidden, "this needs the %s role", api.Admin)
	}
	if !r.stewards && !directs(&c.user) {
		return nil, refusef(http.StatusForbidden, "a steward can only read results, and make and undo rulings")
	}
	if c.center, _, err = h.centers().Get(ctx, c.user.CenterID); errors.Is(err, store.ErrNotFound) {
		return nil, refusef(http.StatusForbidden, "the caller's centre is not on this server")
	} else if err != nil {
		return nil, err
	}
	if id := req.URL.Query().Get("centerId"); id != "" && id != c.center.ID {
		return nil, refusef(http.StatusForbidden, "the token is for another centre")
	}
	if id := req.PathValue("raceSessionId"); id != "" {
		if err = c.find(ctx, id); r.buried && c.session.Status == statusDeleted {
			err = nil
		}
	}
	return c, err
}

// A refusal is an error that the caller may see. Any other is only logged.
type refusal struct {
	status     int
	body       api.Failure
	retryAfter time.Duration
}

func (r *refusal) Error() string { return r.body.Error }

func refusef(status int, format string, args ...any) *refusal {
	return &refusal{status: status, body: api.Failure{Error: fmt.Sprintf(format, args...)}}
}

// invalid refuses a request for the faults that are not nil, if there are any.
func invalid(faults ...error) error {
	if err := errors.Join(faults...); err != nil {
		return refusef(http.StatusBadRequest, "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return nil
}

// notYet is a 204 that tells the original client to ask again.
func notYet() *refusal { return &refusal{status: http.StatusNoContent, retryAfter: 2 * time.Second} }

func (h *Handler) refuse(w http.ResponseWriter, req *http.Request, err error) {
	r, ok := errors.AsType[*refusal](err)
	switch {
	case ok:
	case errors.Is(err, store.ErrBadKey):
		r = refusef(http.StatusBadRequest, "%v", store.ErrBadKey)
	default:
		if req.Context().Err() == nil {
			h.opts.Logger.Error("request failed", "route", req.Pattern, "cause", err)
		}
		r = refusef(http.StatusInternalServerError, "the server failed; its log says why")
	}
	if r.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(r.retryAfter.Seconds()))))
	}
	if r.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	h.reply(w, req, r.status, r.body)
}

func (h *Handler) reply(w http.ResponseWriter, req *http.Request, status int, body any) {
	w.Header().Set("Cache-Control", "no-store")
	if status == http.StatusNoContent {
		w.WriteHeader(status)
		return
	}
	var data []byte
	var kind string
	switch file := body.(type) {
	case wav:
		data, kind = file, "audio/wav"
	case csvFile:
		data, kind = file, "text/csv; charset=utf-8"
	default:
		encoded, err := json.Marshal(body)
		if err != nil {
			h.refuse(w, req, err)
			return
		}
		data, kind = append(encoded, '\n'), "application/json"
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	// A caller that has gone cannot be told.
	_, _ = w.Write(data)
}

// orEmpty keeps a list from being sent as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
