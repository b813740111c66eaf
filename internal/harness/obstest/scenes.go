package obstest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	width, height = 640, 360
	// maxScenes is the number of colours, other than black, with three levels a channel.
	maxScenes = 26
)

func sceneColor(index int) color.NRGBA {
	n := uint8(index + 1)
	return color.NRGBA{R: n % 3 * 127, G: n / 3 % 3 * 127, B: n / 9 * 127, A: 255}
}

// writeScenes saves the collection that OBS will load.
func (o *OBS) writeScenes(t testing.TB) {
	t.Helper()
	var sources, groups, order []Fields
	for i, scene := range o.scenes {
		c, fill := sceneColor(i), scene+" colour"
		abgr := uint32(c.A)<<24 | uint32(c.B)<<16 | uint32(c.G)<<8 | uint32(c.R)
		item := Fields{"id": 1, "name": fill, "visible": true, "align": 5, "scale": Fields{"x": 1, "y": 1}}
		group := Fields{"id": 2, "name": scene + " group", "visible": true}
		groups = append(groups, Fields{"id": "group", "name": group["name"], "settings": Fields{"items": []Fields{}}})
		sources = append(sources,
			Fields{"id": "color_source", "versioned_id": "color_source_v3", "name": fill, "settings": Fields{"color": abgr, "width": width, "height": height}},
			Fields{"id": "scene", "name": scene, "settings": Fields{"id_counter": 2, "items": []Fields{item, group}}})
		order = append(order, Fields{"name": scene})
	}
	data, err := json.Marshal(Fields{
		"name": "Test", "sources": sources, "groups": groups, "scene_order": order, "current_scene": o.scenes[0], "current_program_scene": o.scenes[0],
		"current_transition": "Fade", "transition_duration": 300,
	})
	must(t, err)
	dir := filepath.Join(o.dir, "obs-studio", "basic", "scenes")
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "Test.json"), data, 0o600))
}

// Program returns the scene that OBS says is on program.
func (o *OBS) Program(t testing.TB) string {
	t.Helper()
	return Ask[struct{ CurrentProgramSceneName string }](t, o, "GetCurrentProgramScene", nil).CurrentProgramSceneName
}

// OnAir reports whether the colour of one of Start's scenes is really part of
// the output. In studio mode that can differ from what Program says.
func (o *OBS) OnAir(t testing.TB, scene string) bool {
	t.Helper()
	return Ask[struct{ VideoActive bool }](t, o, "GetSourceActive", Fields{"sourceName": scene + " colour"}).VideoActive
}

// Switch changes the scene as a person would.
func (o *OBS) Switch(t testing.TB, scene string) {
	t.Helper()
	o.Call(t, "SetCurrentProgramScene", Fields{"sceneName": scene})
}

// A Screenshot is the picture of a scene.
type Screenshot struct {
	image.Image
	scenes []string
}

// Screenshot renders the scene on program.
func (o *OBS) Screenshot(t testing.TB) Screenshot {
	t.Helper()
	shot := Ask[struct{ ImageData string }](t, o, "GetSourceScreenshot", Fields{"sourceName": o.Program(t), "imageFormat": "png"})
	data, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(shot.ImageData, "data:image/png;base64,"))
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	return Screenshot{picture, o.scenes}
}

// SceneAt names the scene whose colour is at a point, or returns "". The
// coordinates run from 0 at the top left to 1 at the bottom right.
func (s Screenshot) SceneAt(x, y float64) string {
	size := s.Bounds().Size()
	got := color.NRGBAModel.Convert(s.At(int(x*float64(size.X-1)), int(y*float64(size.Y-1)))).(color.NRGBA)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 8 }
	for i, scene := range s.scenes {
		if want := sceneColor(i); near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B) && near(got.A, want.A) {
			return scene
		}
	}
	return ""
}
