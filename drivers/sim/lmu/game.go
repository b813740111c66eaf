package lmu

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	usualHost, usualPort = "127.0.0.1", "6397"
	// maxReply is over twenty times the standings of a full grid.
	maxReply     = 4 << 20
	answerWithin = 2 * time.Second
)

// A trouble is an error in the words of a lamp: what is wrong, and the way out.
type trouble string

func (t trouble) Error() string { return string(t) }

// errMenus stands for each of the ways in which the game says that it has nothing to tell.
const errMenus trouble = "Le Mans Ultimate is running but reports no session; join one"

// A game is the REST interface of Le Mans Ultimate. It is safe for concurrent use.
type game struct {
	addr   string
	client http.Client
}

// newGame takes an address as people type it: with or without "http://", the port or a last slash.
func newGame(addr string, transport http.RoundTripper) (*game, error) {
	addr = cmp.Or(strings.TrimSpace(addr), usualHost)
	if !strings.Contains(addr, "://") {
		addr = "http://" + addr
	}
	wrong := fmt.Errorf("lmu: the address should look like %s:%s", usualHost, usualPort)
	u, err := url.Parse(addr)
	if err != nil || u.Scheme != "http" || u.Host == "" || u.User != nil || strings.Trim(u.RequestURI(), "/") != "" {
		return nil, wrong
	}
	port := cmp.Or(u.Port(), usualPort)
	// A port typed alone would be taken for a host.
	_, notNumber := strconv.Atoi(u.Hostname())
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || notNumber == nil {
		return nil, wrong
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &game{addr: net.JoinHostPort(cmp.Or(u.Hostname(), usualHost), port), client: http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

func (g *game) absent() error {
	return trouble("Le Mans Ultimate does not answer at " + g.addr + "; start the game")
}

// A request is a method and a path under /rest.
type request struct{ method, path string }

// call returns the body of a reply. Its errors are troubles.
func (g *game) call(ctx context.Context, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	status, body, err := g.exchange(ctx, r)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, trouble(fmt.Sprintf("Le Mans Ultimate takes over %v to answer; it may be loading, or the PC may be overloaded", answerWithin))
	case err != nil:
		return nil, g.absent()
	case len(body) > maxReply:
		return nil, trouble(fmt.Sprintf("the reply to /rest%s is over the limit of %d MiB; check that %s is Le Mans Ultimate", r.path, maxReply>>20, g.addr))
	case status == http.StatusBadRequest, status == http.StatusServiceUnavailable:
		return nil, errMenus
	case status/100 != 2:
		return nil, trouble(fmt.Sprintf("the reply to /rest%s has status %d; check that %s is Le Mans Ultimate, and up to date", r.path, status, g.addr))
	}
	return body, nil
}

func (g *game) exchange(ctx context.Context, r request) (status int, body []byte, err error) {
	var payload io.Reader
	if r.method != http.MethodGet {
		payload = strings.NewReader("{}") // some builds refuse a command with no JSON body
	}
	req, err := http.NewRequestWithContext(ctx, r.method, "http://"+g.addr+"/rest"+r.path, payload)
	if err != nil {
		return 0, nil, err
	}
	if payload != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := g.client.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	return resp.StatusCode, body, err
}

// get reads one reply, and ignores the keys that T lacks.
func get[T any](ctx context.Context, g *game, path string) (value T, err error) {
	body, err := g.call(ctx, request{http.MethodGet, path})
	if err != nil {
		return value, err
	}
	if body = bytes.TrimSpace(body); len(body) == 0 || string(body) == "null" {
		return value, errMenus
	}
	if err = json.Unmarshal(body, &value); err == nil {
		return value, nil
	}
	what := "is not the JSON that was expected"
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		what = "has an unknown kind of value for " + line(mismatch.Field)
	}
	return *new(T), trouble(fmt.Sprintf("the reply to /rest%s %s; check that %s is Le Mans Ultimate, and update the director", path, what, g.addr))
}
