package obs

import (
	"context"
	"slices"

	"github.com/director/director/sequence"
)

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
	return s.air(source)
}

// air brings the program up to date if its scene has gained the source. Studio
// mode airs a copy of a scene, which only a transition renews.
func (s *session) air(source string) error {
	if studio, err := s.studioMode(); err != nil || !studio {
		return err
	}
	// A switch by hand, or one that is held, brings its own copy.
	if byHand, err := s.readScenes(); err != nil || byHand || s.held != nil {
		return err
	}
	if shown, err := s.shows(item{Source: s.program}, source, map[string]bool{}); err != nil || !shown {
		return err
	}
	var on struct{ VideoActive bool }
	if err := s.conn.call("GetSourceActive", fields{"sourceName": source}, &on); err != nil || on.VideoActive {
		return err
	}
	s.held = &sequence.SwitchScene{SceneName: s.program, Transition: "Cut"}
	return s.advance()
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
