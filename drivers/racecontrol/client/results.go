package client

import (
	"context"
	"net/http"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/phase/league"
)

// Results returns the session's results and its championship. It needs no check-in, and a steward's token will do.
func (c *Client) Results(ctx context.Context) (results api.Results, err error) {
	err = c.call(ctx, http.MethodGet, "/api/sessions/"+c.session+"/results", http.Header{}, nil, &results)
	return results, err
}

// Amend changes one of the [Client.Results], and returns them as they then are. A steward's token can only make and undo rulings.
func (c *Client) Amend(ctx context.Context, a league.Amendment) (results api.Results, err error) {
	err = c.call(ctx, http.MethodPost, "/api/sessions/"+c.session+"/results", http.Header{}, a, &results)
	return results, err
}
