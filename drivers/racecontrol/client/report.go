package client

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/executor/scorecard"
)

// scorecardEvery is how fresh the server's copy of a live scorecard is.
const scorecardEvery = 30 * time.Second

// ShareScorecard has the Client send r's figures to the server as the broadcast goes on, and its
// report at Wrap. Only a rig sees the race, so without this the session's page shows no result.
func (c *Client) ShareScorecard(r *scorecard.Recorder) { c.recorder.Store(r) }

// Report is also the heartbeat. It checks in again if the server no longer knows this rig.
//
// Its error wraps [director.ErrNoResend] when r went to the outbox, and when the session is
// closed or has another director, since what this rig airs meanwhile is not the session's.
func (c *Client) Report(ctx context.Context, r director.Report) (director.Orders, error) {
	done, err := c.takeTurn(ctx)
	if err != nil {
		return director.Orders{}, err
	}
	defer done()
	// This goes first, so that no orders are lost if it takes too long.
	if c.heard {
		c.sendKept(ctx)
	}
	orders, err := c.heartbeat(ctx, r)
	c.heard = err == nil
	switch {
	case err == nil:
	case shutOut(err):
		err = settled{err}
	case len(r.Aired)+len(r.Feedback)+len(r.Evening) > 0:
		if _, kept := c.outbox.keep(c.session, c.upload(director.Report{Aired: r.Aired, Feedback: r.Feedback, Evening: r.Evening})); kept {
			err = settled{err}
		}
	}
	return orders, err
}

// settled is a failure after which the report must not be sent again.
type settled struct{ error }

func (s settled) Unwrap() []error { return []error{s.error, director.ErrNoResend} }

func (c *Client) heartbeat(ctx context.Context, r director.Report) (director.Orders, error) {
	if id, _ := c.checkin(); id != "" {
		orders, err := c.report(ctx, id, r)
		if !lostLease(err) {
			return orders, err
		}
		c.setCheckin("", err)
	}
	if _, err := c.checkIn(ctx); err != nil {
		return director.Orders{}, err
	}
	// The server may have been restored from a backup, and count its revisions anew.
	if c.have.Plan, c.have.Config, c.have.Evening = 0, "", ""; c.have.Library != 0 {
		c.have.Library = -1
	}
	id, _ := c.checkin()
	return c.report(ctx, id, r)
}

func (c *Client) report(ctx context.Context, id string, r director.Report) (director.Orders, error) {
	beat := wire.Heartbeat{Report: r, Have: c.have, Serial: c.serial}
	if recorder := c.recorder.Load(); recorder != nil && len(r.Aired) > 0 && time.Since(c.scoredAt) >= scorecardEvery {
		beat.Scorecard, c.scoredAt = new(recorder.Scorecard()), time.Now()
	}
	var news wire.News
	if err := c.call(ctx, http.MethodPost, c.rigPath("report"), holding(id), beat, &news); err != nil {
		return director.Orders{}, err
	}
	c.have, c.serial = news.Have, c.serial+1
	if news.Orders.Library != nil {
		c.ordered = news.Orders.Library
	}
	return news.Orders, nil
}

// upload describes the broadcast so far, for a server that may never have heard of it.
func (c *Client) upload(r director.Report) wire.Upload {
	u := wire.Upload{Report: r, Broadcast: c.broadcast}
	u.Broadcast.EndedAt = time.Now().UTC()
	return u
}

func (c *Client) send(ctx context.Context, session string, u *wire.Upload) error {
	return c.call(ctx, http.MethodPost, "/api/sessions/"+session+"/history", http.Header{}, u, nil)
}

// Wrap sends the scorecard, frees the session for another director, and closes idle connections.
func (c *Client) Wrap(ctx context.Context) error {
	done, err := c.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	defer c.opts.HTTPClient.CloseIdleConnections()
	defer c.outbox.tellWhatIsLeft()
	id, refused := c.checkin()
	if c.brief != nil && !shutOut(refused) {
		err = c.sendOutcome(ctx)
	}
	if c.brief, c.broadcast = nil, (api.Broadcast{}); id == "" {
		return err
	}
	if err := c.call(ctx, http.MethodDelete, "/api/director/v1/sessions/"+c.session+"/checkin", holding(id), nil, nil); err != nil && !lostLease(err) {
		return err
	}
	c.setCheckin("", errNoCheckin)
	c.sendKept(ctx)
	return err
}

// sendOutcome sends the final scorecard and the report. They go to the outbox first, since the program may be about to end.
func (c *Client) sendOutcome(ctx context.Context) error {
	recorder := c.recorder.Load()
	if recorder == nil {
		return nil
	}
	u := c.upload(director.Report{})
	if u.Scorecard = new(recorder.Scorecard()); u.Scorecard.Sequences == 0 {
		return nil
	}
	var page bytes.Buffer
	err := recorder.WriteReport(&page)
	if err == nil {
		err = u.SetPage(page.Bytes())
	}
	path, kept := c.outbox.keep(c.session, u)
	failed := c.send(ctx, c.session, &u)
	if kept && failed == nil {
		c.outbox.remove(path)
	}
	return errors.Join(err, failed)
}

// sendKept uploads what the outbox holds for this server, whichever session it is of, for a few seconds at most.
func (c *Client) sendKept(ctx context.Context) {
	const within = 4 * time.Second
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	c.outbox.drain(func(session string, u *wire.Upload) error { return c.send(ctx, session, u) })
}
