package obstest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"
)

// A StandIn plays an OBS that has browser sources, which Debian's lacks. It knows scenes and their sources, and little else.
// Like OBS, it loads a page when its address changes or it is told to, and never tries a failed one again.
type StandIn struct {
	// Streaming is what it says of its stream.
	Streaming atomic.Bool
	// Addr is its WebSocket server's, which asks for no password.
	Addr string

	mu     sync.Mutex
	scenes []string
	items  map[string][]Item
	inputs map[string]Input
	pages  map[string]*page
}

// An Item is a source in a scene.
type Item struct {
	Source string
	Hidden bool
}

// An Input is a source that is not a scene.
type Input struct {
	Kind          string
	URL           string
	Width, Height float64
}

// StartStandIn serves some empty scenes on a canvas of 1920 by 1080 until the test ends. The first is on program.
func StartStandIn(t testing.TB, scenes ...string) *StandIn {
	s := &StandIn{scenes: scenes, items: map[string][]Item{}, inputs: map[string]Input{}, pages: map[string]*page{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			defer socket.Close()
			s.serve(socket)
		}
	}))
	t.Cleanup(s.closePages)
	t.Cleanup(server.Close)
	s.Addr = server.Listener.Addr().String()
	return s
}

// SetItems replaces what a scene holds.
func (s *StandIn) SetItems(scene string, items ...Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items[scene] = items
}

// Items returns what a scene holds, from the bottom up.
func (s *StandIn) Items(scene string) []Item {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.items[scene])
}

// SetInput makes or replaces an input.
func (s *StandIn) SetInput(name string, input Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setInput(name, input)
}

func (s *StandIn) setInput(name string, input Input) {
	changed := input.URL != s.inputs[name].URL
	if s.inputs[name] = input; changed {
		s.load(name)
	}
}

// Input returns the zero Input for a name that has none.
func (s *StandIn) Input(name string) Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inputs[name]
}

type standInRequest struct {
	RequestType, RequestID string
	RequestData            struct {
		SceneName, SourceName, InputName, InputKind string
		PropertyName                                string
		InputSettings                               Input
		SceneItemID                                 int
		SceneItemEnabled                            bool
	}
}

func (s *StandIn) serve(socket *websocket.Conn) {
	const hello, identify, identified, response = 0, 1, 2, 7
	for err := socket.WriteJSON(Fields{"op": hello, "d": Fields{}}); err == nil; {
		var got struct {
			Op int
			D  standInRequest
		}
		if socket.ReadJSON(&got) != nil {
			return
		}
		if got.Op == identify {
			err = socket.WriteJSON(Fields{"op": identified, "d": Fields{}})
			continue
		}
		data, code := s.answer(got.D)
		status := Fields{"result": code == codeSuccess, "code": code}
		err = socket.WriteJSON(Fields{"op": response, "d": Fields{"requestId": got.D.RequestID, "requestStatus": status, "responseData": data}})
	}
}

// The status codes of obs-websocket.
const codeSuccess, codeNotFound, codeExists = 100, 600, 601

func (s *StandIn) answer(request standInRequest) (data Fields, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	args := request.RequestData
	input, hasInput := s.inputs[args.InputName]
	if args.SceneName != "" && !slices.Contains(s.scenes, args.SceneName) {
		return nil, codeNotFound
	}
	switch request.RequestType {
	case "GetSceneList":
		return s.sceneList(), codeSuccess
	case "GetSceneItemList":
		return s.itemList(args.SceneName), codeSuccess
	case "GetInputKindList":
		return Fields{"inputKinds": []string{"browser_source", "ffmpeg_source"}}, codeSuccess
	case "GetStreamStatus":
		return Fields{"outputActive": s.Streaming.Load()}, codeSuccess
	case "GetVideoSettings":
		return Fields{"baseWidth": 1920, "baseHeight": 1080}, codeSuccess
	case "GetInputSettings", "SetInputSettings":
		if !hasInput {
			return nil, codeNotFound
		}
		if args.InputSettings.URL != "" {
			input.URL = args.InputSettings.URL
			s.setInput(args.InputName, input)
		}
		return Fields{"inputKind": input.Kind, "inputSettings": Fields{"url": input.URL}}, codeSuccess
	case "GetInputList":
		return s.inputList(args.InputKind), codeSuccess
	case "PressInputPropertiesButton":
		if input.Kind != "browser_source" || args.PropertyName != "refreshnocache" {
			return nil, codeNotFound
		}
		s.load(args.InputName)
	case "CreateInput":
		if hasInput {
			return nil, codeExists
		}
		args.InputSettings.Kind = args.InputKind
		s.setInput(args.InputName, args.InputSettings)
		s.items[args.SceneName] = append(s.items[args.SceneName], Item{Source: args.InputName})
	case "CreateSceneItem":
		s.items[args.SceneName] = append(s.items[args.SceneName], Item{Source: args.SourceName})
	case "SetSceneItemEnabled":
		s.items[args.SceneName][args.SceneItemID-1].Hidden = !args.SceneItemEnabled
	}
	return Fields{}, codeSuccess
}

func (s *StandIn) sceneList() Fields {
	var scenes []Fields
	for _, name := range slices.Backward(s.scenes) {
		scenes = append(scenes, Fields{"sceneName": name})
	}
	return Fields{"currentProgramSceneName": s.scenes[0], "scenes": scenes}
}

func (s *StandIn) inputList(kind string) Fields {
	var inputs []Fields
	for name, input := range s.inputs {
		if input.Kind == kind {
			inputs = append(inputs, Fields{"inputName": name})
		}
	}
	return Fields{"inputs": inputs}
}

func (s *StandIn) itemList(scene string) Fields {
	var items []Fields
	for i, item := range s.items[scene] {
		kind := "OBS_SOURCE_TYPE_INPUT"
		if slices.Contains(s.scenes, item.Source) {
			kind = "OBS_SOURCE_TYPE_SCENE"
		}
		items = append(items, Fields{"sceneItemId": i + 1, "sourceName": item.Source, "sourceType": kind, "sceneItemEnabled": !item.Hidden})
	}
	return Fields{"sceneItems": items}
}
