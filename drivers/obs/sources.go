package obs

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const browserKind = "browser_source"

var errNoBrowser = errors.New("this OBS has no browser source, so it cannot show the overlay; " +
	"some Linux packages leave it out, so install OBS from obsproject.com")

// AddOverlay shows a web page over the whole of each scene, through one browser
// source named [OverlaySource]. Called again, it corrects the page's address and
// adds nothing twice. It fails, having changed nothing, in an OBS that was built
// without browser sources.
func (o *OBS) AddOverlay(ctx context.Context, url string, scenes ...string) error {
	if len(scenes) == 0 {
		return errors.New("name a scene for the overlay")
	}
	return o.within(ctx, func(s *session) error {
		scenes, err := s.nestedFirst(scenes)
		if err != nil {
			return err
		}
		if err := s.ensureOverlaySource(url, scenes[0]); err != nil {
			return err
		}
		return s.showIn(scenes, OverlaySource)
	})
}

// AddSpeech unmutes [SpeechSource], and adds it to each of the scenes in which it would not be heard.
func (o *OBS) AddSpeech(ctx context.Context, scenes ...string) error {
	return o.within(ctx, func(s *session) error {
		scenes, err := s.nestedFirst(scenes)
		if err != nil {
			return err
		}
		if err := s.ensureSpeechSource(); err != nil {
			return err
		}
		if err := s.conn.call("SetInputMute", fields{"inputName": SpeechSource, "inputMuted": false}, nil); err != nil {
			return err
		}
		return s.showIn(scenes, SpeechSource)
	})
}

// ensureOverlaySource makes the source in a scene, or gives the one that exists its address.
func (s *session) ensureOverlaySource(url, scene string) error {
	var has struct{ InputKinds []string }
	if err := s.conn.call("GetInputKindList", fields{"unversioned": true}, &has); err != nil {
		return err
	}
	if !slices.Contains(has.InputKinds, browserKind) {
		return errNoBrowser
	}
	var existing struct{ InputKind string }
	switch err := s.conn.call("GetInputSettings", fields{"inputName": OverlaySource}, &existing); {
	case notFound(err):
	case err != nil:
		return err
	case existing.InputKind != browserKind:
		return fmt.Errorf("OBS has a source named %q that is not a browser source; rename it", OverlaySource)
	default:
		return s.conn.call("SetInputSettings", fields{"inputName": OverlaySource, "inputSettings": fields{"url": url}}, nil)
	}
	var canvas struct{ BaseWidth, BaseHeight float64 }
	if err := s.conn.call("GetVideoSettings", nil, &canvas); err != nil {
		return err
	}
	return s.conn.call("CreateInput", fields{
		"sceneName": scene, "inputName": OverlaySource, "inputKind": browserKind,
		"inputSettings": fields{"url": url, "width": canvas.BaseWidth, "height": canvas.BaseHeight},
	}, nil)
}

// showIn puts a source on top of each scene that does not show it yet. One that is only hidden there is revealed.
func (s *session) showIn(scenes []string, source string) error {
	for _, scene := range scenes {
		shown, err := s.shows(item{Source: scene}, source, map[string]bool{})
		if err == nil && !shown {
			err = s.reveal(scene, source)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nestedFirst checks that scenes exist, and puts each before those that nest it, which gain a source with it.
func (s *session) nestedFirst(scenes []string) ([]string, error) {
	if err := s.checkScenes(scenes...); err != nil {
		return nil, err
	}
	nests := map[string]int{}
	for _, inner := range scenes {
		known := map[string]bool{}
		for _, outer := range scenes {
			shown, err := s.shows(item{Source: outer}, inner, known)
			if err != nil {
				return nil, err
			}
			if shown {
				nests[outer]++
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(scenes), func(a, b string) int { return nests[a] - nests[b] }), nil
}

func (s *session) reveal(scene, source string) error {
	items, err := s.items(item{Source: scene})
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(items, func(it item) bool { return it.Source == source }); at >= 0 {
		return s.conn.call("SetSceneItemEnabled", fields{"sceneName": scene, "sceneItemId": items[at].ID, "sceneItemEnabled": true}, nil)
	}
	return s.conn.call("CreateSceneItem", fields{"sceneName": scene, "sourceName": source}, nil)
}

// shows searches a scene or group for a visible source, and notes each answer in known.
func (s *session) shows(parent item, source string, known map[string]bool) (bool, error) {
	if shown, ok := known[parent.Source]; ok {
		return shown, nil
	}
	known[parent.Source] = false
	items, err := s.items(parent)
	if err != nil {
		return false, err
	}
	for _, it := range items {
		shown := it.Enabled && it.Source == source
		if !shown && it.Enabled && it.Type == "OBS_SOURCE_TYPE_SCENE" {
			if shown, err = s.shows(it, source, known); err != nil {
				return false, err
			}
		}
		if shown {
			known[parent.Source] = true
			return true, nil
		}
	}
	return false, nil
}
