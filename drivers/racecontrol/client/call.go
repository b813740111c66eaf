package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/internal/text"
)

const (
	// callWithin keeps a server that hangs from holding the turn.
	callWithin = 15 * time.Second
	idleWithin = time.Minute
	maxReply   = 32 << 20
)

var errNotRaceControl = errors.New("the answer is not Race Control's; check the server's URL")

// A refusal is an answer that is not a success.
type refusal struct {
	status int
	api.Failure
	// foreign is set when something other than Race Control answered.
	foreign bool
}

func (r *refusal) Error() string {
	return fmt.Sprintf("refused by Race Control (%d): %s", r.status, r.Failure.Error)
}

// lostLease reports whether the server says that this rig does not hold the session.
func lostLease(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && (r.status == http.StatusNotFound || r.ExistingCheckin != nil)
}

// shutOut reports whether the server says that the session has another director, or is closed.
func shutOut(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && (r.ExistingCheckin != nil || r.Status != "")
}

// call sends in and decodes the answer into out. Either may be nil.
func (c *Client) call(ctx context.Context, method, path string, header http.Header, in, out any) error {
	ctx, cancel := context.WithTimeout(ctx, callWithin)
	defer cancel()
	var body []byte
	var err error
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return err
		}
		header.Set("Content-Type", "application/json")
	}
	req, err := http.NewRequestWithContext(ctx, method, c.server+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = header
	req.Header.Set("Authorization", "Bearer "+c.token)
	resp, err := c.opts.HTTPClient.Do(req)
	if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(io.LimitReader(resp.Body, maxReply))
	}
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		return fmt.Errorf("no answer from Race Control at %s: %w", c.server, err)
	}
	if resp.StatusCode/100 != 2 {
		r := &refusal{status: resp.StatusCode}
		if json.Unmarshal(body, &r.Failure) != nil || r.Failure.Error == "" {
			r.Failure.Error, r.foreign = errNotRaceControl.Error(), true
		}
		r.Failure.Error = text.Line(r.Failure.Error, 500)
		return r
	}
	if out != nil && json.Unmarshal(body, out) != nil {
		return errNotRaceControl
	}
	return nil
}
