package obs

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
)

// A fakeOBS does what a real one cannot be made to do on cue. Its transitions
// last until the test ends them, and it speaks German. Like OBS 32.1, it ignores a
// change of transition during one.
type fakeOBS struct {
	addr string

	mu         sync.Mutex
	socket     *websocket.Conn
	logins     int
	program    string
	transition string
	durationMs float64
	progress   float64
	switches   []fakeSwitch
	// intercept may answer a request itself, by returning true.
	intercept func(request, id string) bool
}

type fakeSwitch struct {
	Scene, Transition string
	DurationMs        float64
}

// serveSocket runs a WebSocket server and returns its address.
func serveSocket(t *testing.T, handle func(*websocket.Conn)) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			defer socket.Close()
			handle(socket)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func startFake(t *testing.T) *fakeOBS {
	t.Helper()
	f := &fakeOBS{program: "A", transition: "Überblenden", durationMs: 300, progress: 1}
	f.addr = serveSocket(t, f.serve)
	return f
}

// connectFake lets any transition end before the device closes.
func connectFake(t *testing.T) (*fakeOBS, *OBS) {
	t.Helper()
	f := startFake(t)
	device := connect(t, f.addr, "")
	t.Cleanup(func() { f.with(f.endTransition) })
	return f, device
}

// with runs code that uses the fake's state.
func (f *fakeOBS) with(use func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	use()
}

func (f *fakeOBS) sent() (switches []fakeSwitch) {
	f.with(func() { switches = slices.Clone(f.switches) })
	return switches
}

func (f *fakeOBS) send(op int, data fields) { _ = f.socket.WriteJSON(envelope[fields]{op, data}) }

func (f *fakeOBS) emit(kind string, data fields) {
	f.send(opEvent, fields{"eventType": kind, "eventData": data})
}

func (f *fakeOBS) reply(id string, data any) {
	f.send(opReply, fields{"requestId": id, "requestStatus": fields{"result": true, "code": 100}, "responseData": data})
}

func (f *fakeOBS) endTransition() {
	f.progress = 1
	f.emit("SceneTransitionEnded", fields{"transitionName": f.transition})
}

func (f *fakeOBS) serve(socket *websocket.Conn) {
	f.with(func() {
		f.socket = socket
		f.send(opHello, fields{})
	})
	for {
		var got envelope[struct {
			RequestType, RequestID string
			RequestData            fakeArguments
		}]
		if socket.ReadJSON(&got) != nil {
			return
		}
		f.with(func() {
			switch request := got.Data; {
			case got.Op == opIdentify:
				f.logins++
				f.send(opIdentified, fields{})
			case f.intercept == nil || !f.intercept(request.RequestType, request.RequestID):
				f.reply(request.RequestID, f.answer(request.RequestType, request.RequestData))
			}
		})
	}
}

type fakeArguments struct {
	SceneName, TransitionName string
	TransitionDuration        float64
}

func (f *fakeOBS) answer(request string, args fakeArguments) fields {
	switch request {
	case "GetSceneList":
		return fields{"currentProgramSceneName": f.program, "scenes": []fields{{"sceneName": "C"}, {"sceneName": "B"}, {"sceneName": "A"}}}
	case "GetCurrentSceneTransition":
		return fields{"transitionName": f.transition, "transitionDuration": f.durationMs}
	case "GetCurrentSceneTransitionCursor":
		return fields{"transitionCursor": f.progress}
	case "GetSceneTransitionList":
		return fields{"transitions": []fields{
			{"transitionName": "Überblenden", "transitionKind": "fade_transition"},
			{"transitionName": "Schnitt", "transitionKind": "cut_transition"},
			{"transitionName": "Logo", "transitionKind": "obs_stinger_transition"},
		}}
	case "SetCurrentSceneTransition":
		if f.progress == 1 {
			f.transition = args.TransitionName
		}
	case "SetCurrentSceneTransitionDuration":
		f.durationMs = args.TransitionDuration
	case "SetCurrentProgramScene":
		f.program, f.progress = args.SceneName, 0.5
		f.switches = append(f.switches, fakeSwitch{f.program, f.transition, f.durationMs})
		f.emit("SceneTransitionStarted", fields{"transitionName": f.transition})
	}
	return fields{}
}
