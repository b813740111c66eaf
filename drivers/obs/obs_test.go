package obs

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/sequence"
)

func TestAddresses(t *testing.T) {
	for addr, want := range map[string]string{
		"localhost:4455":        "ws://localhost:4455",
		" 192.168.1.5\r\n":      "ws://192.168.1.5:4455",
		":4456":                 "ws://localhost:4456",
		"WS://stream-pc:4455/":  "ws://stream-pc:4455",
		"[::1]":                 "ws://[::1]:4455",
		"wss://obs.example.com": "wss://obs.example.com",
	} {
		if got, err := parseAddress(addr); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", addr, got, err, want)
		}
	}
	for _, addr := range []string{"", "4455", "pc:port", "pc:99999", "http://pc", "obsws://pc:4455/secret", "pc:4455/secret", "me:secret@pc", "pc?secret"} {
		if _, err := parseAddress(addr); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave the error %v", addr, err)
		}
	}
}

func TestServesItsIntentsOnly(t *testing.T) {
	_, device := connectFake(t)
	if got := device.Intents(); len(got) != 2 || got[0].Name != sequence.IntentSwitchScene || got[1].Name != sequence.IntentCompose {
		t.Errorf("serves %v", got)
	}
	wantError(t, device.Do(t.Context(), sequence.Step{Intent: sequence.IntentAnnounce}), "does not serve")
	wantError(t, device.Do(t.Context(), sequence.Step{Intent: sequence.IntentCompose, Payload: sequence.Payload{"first": 1}}), "payload")
}

func TestNothingListening(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	device := newDevice(t, server.Listener.Addr().String(), nil, patient)
	awaitProblem(t, device, "check the port")
	server.Close()
	awaitProblem(t, device, "start OBS, and under Tools > WebSocket Server Settings enable the server")
}

func TestCloseInterruptsASilentServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	device := newDevice(t, listener.Addr().String(), nil, time.Hour)
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer accepted.Close()
	wantError(t, device.Do(t.Context(), switchStep("A", "", 0)), "still connecting")
	_ = device.Close()
	awaitProblem(t, device, "closed")
}

func TestBadGreetings(t *testing.T) {
	for name, greeting := range map[string]string{"silence": "", "text": "hello", "version 4": `{"update-type":"Heartbeat"}`} {
		t.Run(name, func(t *testing.T) {
			addr := serveSocket(t, func(socket *websocket.Conn) {
				if greeting != "" {
					_ = socket.WriteMessage(websocket.TextMessage, []byte(greeting))
				}
				_, _, _ = socket.ReadMessage()
			})
			awaitProblem(t, newDevice(t, addr, nil, 200*time.Millisecond), "version 28 or later")
		})
	}
}

func TestFrozenOBSFailsTheStepAndIsRedialled(t *testing.T) {
	f := startFake(t)
	f.with(func() { f.intercept = func(request, _ string) bool { return request == "SetCurrentProgramScene" } })
	device := newDevice(t, f.addr, nil, 300*time.Millisecond)
	obstest.Eventually(t, "the switch to time out", func() bool {
		return strings.Contains(device.Do(t.Context(), switchStep("B", "", 0)).Error(), "no answer to SetCurrentProgramScene")
	})
	f.with(func() { f.program = "C" })
	awaitScene(t, device, "C")
	wantManual(t, device, 0)
}

func TestBadMessagesCostOneConnection(t *testing.T) {
	raw := func(message string) func(*fakeOBS, string) {
		return func(f *fakeOBS, _ string) { _ = f.socket.WriteMessage(websocket.TextMessage, []byte(message)) }
	}
	for name, misbehave := range map[string]func(f *fakeOBS, id string){
		"broken JSON": raw(`{"op":7,"d":`),
		"too deep":    raw(strings.Repeat("[", 20_000)),
		"too large":   raw(`{"op":99,"pad":"` + strings.Repeat("x", maxMessageBytes) + `"}`),
		"wrong type":  func(f *fakeOBS, id string) { f.reply(id, fields{"scenes": 7}) },
		"exit":        func(f *fakeOBS, _ string) { f.emit("ExitStarted", nil) },
		"not ready": func(f *fakeOBS, id string) {
			f.send(opReply, fields{"requestId": id, "requestStatus": fields{"code": 207}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := startFake(t)
			f.with(func() {
				f.intercept = func(_, id string) bool {
					misbehave(f, id)
					f.intercept = nil
					return true
				}
			})
			do(t, connect(t, f.addr, ""), switchStep("B", "", 0))
			f.with(func() {
				if f.logins != 2 {
					t.Errorf("logged in %d times, want 2", f.logins)
				}
			})
		})
	}
}

func TestStrayMessagesAreIgnored(t *testing.T) {
	f, device := connectFake(t)
	f.with(func() {
		f.intercept = func(string, string) bool {
			f.send(42, nil)
			f.emit("VendorEvent", fields{"inputName": 7})
			f.emit("CurrentProgramSceneChanged", fields{"sceneName": "C"})
			f.reply("stale", fields{"currentProgramSceneName": "C"})
			return false
		}
	})
	do(t, device, switchStep("B", "", 0))
	wantManual(t, device, 0)
}
