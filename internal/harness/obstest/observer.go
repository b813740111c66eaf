package obstest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// Fields are a JSON object of obs-websocket's or of a scene collection.
type Fields map[string]any

// An Event is something that OBS reported.
type Event struct {
	// Type is obs-websocket's name for it, such as "SceneTransitionStarted".
	Type string
	// Name is that of the scene, transition or input concerned.
	Name string
	At   time.Time
}

// Sound is the type of the events that tell, twenty times a second, of an input that is making sound on program.
const Sound = "Sound"

// Events returns the events of one type so far, across restarts.
func (o *OBS) Events(eventType string) []Event {
	o.mu.Lock()
	defer o.mu.Unlock()
	var found []Event
	for _, e := range o.events {
		if e.Type == eventType {
			found = append(found, e)
		}
	}
	return found
}

// Changes returns the scenes that OBS has reported on program so far. It
// reports each when its transition ends.
func (o *OBS) Changes() []string {
	var scenes []string
	for _, e := range o.Events("CurrentProgramSceneChanged") {
		scenes = append(scenes, e.Name)
	}
	return scenes
}

func (o *OBS) record(eventType, name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.events = append(o.events, Event{eventType, name, time.Now()})
}

// Call makes an obs-websocket request, which must succeed.
func (o *OBS) Call(t testing.TB, request string, args Fields) {
	t.Helper()
	Ask[struct{}](t, o, request, args)
}

// Ask is Call for a request whose answer is wanted.
func Ask[T any](t testing.TB, o *OBS, request string, args Fields) (answer T) {
	t.Helper()
	if o.observer == nil {
		t.Fatalf("%s: OBS is not running", request)
	}
	must(t, o.observer.socket.WriteJSON(Fields{"op": 6, "d": Fields{"requestType": request, "requestId": request, "requestData": args}}))
	select {
	case reply, ok := <-o.observer.replies:
		if !ok || !reply.D.RequestStatus.Result {
			t.Fatalf("%s %v: connected %v, status %+v", request, args, ok, reply.D.RequestStatus)
		}
		if reply.D.ResponseData != nil {
			must(t, json.Unmarshal(reply.D.ResponseData, &answer))
		}
	case <-time.After(patience):
		t.Fatalf("OBS did not answer %s", request)
	}
	return answer
}

type incoming struct {
	Op int
	D  struct {
		Authentication struct{ Challenge, Salt string }
		EventType      string
		EventData      struct {
			SceneName, TransitionName, InputName string
			Inputs                               []struct {
				InputName      string
				InputLevelsMul [][3]float64
			}
		}
		RequestStatus struct {
			Result  bool
			Code    int
			Comment string
		}
		ResponseData json.RawMessage
	}
}

type observer struct {
	socket  *websocket.Conn
	replies chan incoming
}

func observe(url, password string, record func(eventType, name string)) (*observer, error) {
	socket, _, err := (&websocket.Dialer{HandshakeTimeout: patience}).Dial(url, nil) //nolint:bodyclose // the dialer closes it
	if err != nil {
		return nil, err
	}
	if err := logIn(socket, password); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	o := &observer{socket, make(chan incoming, 1)}
	go func() {
		defer close(o.replies)
		for {
			var m incoming
			if socket.ReadJSON(&m) != nil {
				return
			}
			switch data := m.D.EventData; {
			case m.Op == 7:
				o.replies <- m
			case m.D.EventType == "InputVolumeMeters":
				for _, input := range data.Inputs {
					if len(input.InputLevelsMul) > 0 && input.InputLevelsMul[0][0] > 0.001 {
						record(Sound, input.InputName)
					}
				}
			default:
				record(m.D.EventType, cmp.Or(data.SceneName, data.TransitionName, data.InputName))
			}
		}
	}()
	return o, nil
}

func logIn(socket *websocket.Conn, password string) error {
	var hello incoming
	if err := errors.Join(socket.SetReadDeadline(time.Now().Add(patience)), socket.ReadJSON(&hello)); err != nil {
		return err
	}
	proof := password
	for _, suffix := range []string{hello.D.Authentication.Salt, hello.D.Authentication.Challenge} {
		sum := sha256.Sum256([]byte(proof + suffix))
		proof = base64.StdEncoding.EncodeToString(sum[:])
	}
	const ordinaryEvents, volumeMeters = 1<<11 - 1, 1 << 16
	identify := Fields{"rpcVersion": 1, "authentication": proof, "eventSubscriptions": ordinaryEvents | volumeMeters}
	return errors.Join(socket.WriteJSON(Fields{"op": 1, "d": identify}), socket.ReadJSON(&incoming{}), socket.SetReadDeadline(time.Time{}))
}

func (o *observer) close() {
	_ = o.socket.Close()
	for range o.replies {
	}
}
