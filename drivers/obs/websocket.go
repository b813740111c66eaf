package obs

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/gorilla/websocket"

	"github.com/director/director/internal/text"
)

// The operation codes of obs-websocket 5.
const (
	opHello      = 0
	opIdentify   = 1
	opIdentified = 2
	opEvent      = 5
	opRequest    = 6
	opReply      = 7
)

const (
	// subscriptions are the general, configuration, scene, transition and media events.
	subscriptions      = 1 | 2 | 4 | 16 | 256
	closeWrongPassword = 4009
	codeNotFound       = 600
	maxMessageBytes    = 4 << 20
)

var (
	errNoPassword    = errors.New("OBS asks for a password; copy it from Tools > WebSocket Server Settings > Show Connect Info")
	errWrongPassword = errors.New("OBS refused the password; copy it from Tools > WebSocket Server Settings > Show Connect Info")
)

// fields are the arguments of a request.
type fields map[string]any

type envelope[T any] struct {
	Op   int `json:"op"`
	Data T   `json:"d"`
}

// A message holds what we read of every kind of message.
type message struct {
	Authentication *struct{ Challenge, Salt string }

	EventType string
	EventData json.RawMessage

	RequestID     string
	RequestStatus struct {
		Result  bool
		Code    int
		Comment string
	}
	ResponseData json.RawMessage
}

// An event holds what we read of every kind of event.
type event struct {
	kind           string
	TransitionName string
	InputName      string
}

// A refusal is OBS's answer to a request that it did not carry out.
type refusal struct {
	request string
	code    int
	comment string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("OBS refused %s with code %d: %s", r.request, r.code, r.comment)
}

func notFound(err error) bool {
	var r *refusal
	return errors.As(err, &r) && r.code == codeNotFound
}

// A conn is one login to obs-websocket. One goroutine makes its calls, one at
// a time, because OBS runs overlapping requests in any order.
type conn struct {
	socket  *websocket.Conn
	timeout time.Duration
	lastID  int
	replies chan message
	// alive ends, with the cause, when the connection does.
	alive  context.Context
	fail   context.CancelCauseFunc
	closed chan struct{}
}

// dial logs in. Its errors tell the operator what to do. onEvent must not block.
func dial(ctx context.Context, url, password string, timeout time.Duration, onEvent func(event)) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The dialer obeys the deadline of ctx throughout, but its cancellation only while it connects.
	var keep func() bool
	dialer := websocket.Dialer{NetDialContext: func(_ context.Context, network, addr string) (net.Conn, error) {
		raw, err := new(net.Dialer).DialContext(ctx, network, addr)
		if err == nil {
			keep = context.AfterFunc(ctx, func() { _ = raw.Close() })
		}
		return raw, err
	}}
	socket, _, err := dialer.DialContext(ctx, url, nil) //nolint:bodyclose // the dialer closes it
	if keep == nil {
		return nil, fmt.Errorf("cannot reach OBS at %s; start OBS, and under Tools > WebSocket Server Settings enable the server and check its port (%w)", url, err)
	}
	if err == nil {
		socket.SetReadLimit(maxMessageBytes)
		err = identify(socket, password)
	}
	if err == nil && !keep() {
		err = ctx.Err()
	}
	if errors.Is(err, errNoPassword) || errors.Is(err, errWrongPassword) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not answer as obs-websocket 5 does; check the port, and that OBS is version 28 or later and not frozen (%w)", url, err)
	}
	c := &conn{socket: socket, timeout: timeout, replies: make(chan message, 1), closed: make(chan struct{})}
	c.alive, c.fail = context.WithCancelCause(context.Background())
	go c.read(onEvent)
	return c, nil
}

func identify(socket *websocket.Conn, password string) error {
	hello, err := expect(socket, opHello)
	if err != nil {
		return err
	}
	login := fields{"rpcVersion": 1, "eventSubscriptions": subscriptions}
	if auth := hello.Authentication; auth != nil {
		if password == "" {
			return errNoPassword
		}
		login["authentication"] = digest(digest(password+auth.Salt) + auth.Challenge)
	}
	if err := socket.WriteJSON(envelope[fields]{opIdentify, login}); err != nil {
		return err
	}
	_, err = expect(socket, opIdentified)
	if websocket.IsCloseError(err, closeWrongPassword) {
		return errWrongPassword
	}
	return err
}

func expect(socket *websocket.Conn, op int) (message, error) {
	got := envelope[message]{Op: -1}
	err := socket.ReadJSON(&got)
	if err == nil && got.Op != op {
		err = fmt.Errorf("got operation %d for %d", got.Op, op)
	}
	return got.Data, err
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (c *conn) read(onEvent func(event)) {
	defer close(c.closed)
	for {
		var got envelope[message]
		if err := c.socket.ReadJSON(&got); err != nil {
			_ = c.lose(err)
			return
		}
		switch got.Op {
		case opEvent:
			e := event{kind: got.Data.EventType}
			if e.kind == "ExitStarted" {
				_ = c.lose(errors.New("it is closing"))
				return
			}
			// Some events have no data, and those that we do not use may have any.
			_ = json.Unmarshal(got.Data.EventData, &e)
			onEvent(e)
		case opReply:
			select {
			case c.replies <- got.Data:
			case <-c.alive.Done():
			}
		}
	}
}

// lose ends the connection and returns the first reason given.
func (c *conn) lose(reason error) error {
	c.fail(fmt.Errorf("lost OBS (%w); reconnecting, so start it again if it has stopped", reason))
	_ = c.socket.Close()
	return context.Cause(c.alive)
}

// call makes a request and decodes its answer into result, unless that is nil.
// An OBS that is silent for too long loses its connection.
func (c *conn) call(request string, args fields, result any) error {
	c.lastID++
	id := strconv.Itoa(c.lastID)
	body := fields{"requestType": request, "requestId": id}
	if args != nil {
		body["requestData"] = args
	}
	deadline := time.AfterFunc(c.timeout, func() { _ = c.lose(fmt.Errorf("no answer to %s within %v", request, c.timeout)) })
	defer deadline.Stop()
	if err := c.socket.WriteJSON(envelope[fields]{opRequest, body}); err != nil {
		return c.lose(err)
	}
	for {
		select {
		case <-c.alive.Done():
			return context.Cause(c.alive)
		case reply := <-c.replies:
			if reply.RequestID != id {
				continue
			}
			if status := reply.RequestStatus; !status.Result {
				return &refusal{request, status.Code, text.Line(status.Comment, 200)}
			}
			if result == nil {
				return nil
			}
			if err := json.Unmarshal(reply.ResponseData, result); err != nil {
				return fmt.Errorf("OBS's answer to %s is malformed: %w", request, err)
			}
			return nil
		}
	}
}

func (c *conn) close() {
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = c.socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second))
	_ = c.lose(errClosed)
	<-c.closed
}
