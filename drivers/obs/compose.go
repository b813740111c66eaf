package obs

import (
	"context"
	"fmt"
	"math"

	"github.com/director/director/sequence"
)

// The inset's size, and its distance from the bottom right corner, as shares of the canvas.
const (
	insetScale  = 0.3
	insetMargin = 0.04
)

// A placement is the part of an item's transform that we set.
type placement struct {
	X         float64 `json:"positionX"`
	Y         float64 `json:"positionY"`
	ScaleX    float64 `json:"scaleX"`
	ScaleY    float64 `json:"scaleY"`
	CropLeft  float64 `json:"cropLeft"`
	CropRight float64 `json:"cropRight"`
}

// An item is a source's place in a scene or group.
type item struct {
	ID      int    `json:"sceneItemId"`
	Source  string `json:"sourceName"`
	Type    string `json:"sourceType"`
	Enabled bool   `json:"sceneItemEnabled"`
	IsGroup bool   `json:"isGroup"`
}

// arrange places two scenes, each the size of the canvas. A split screen shows
// the middle half of each, where a race camera keeps its car.
func arrange(layout sequence.Layout, width, height float64) ([2]placement, error) {
	switch layout {
	case sequence.PictureInPicture:
		margin := height * insetMargin
		x, y := math.Round(width*(1-insetScale)-margin), math.Round(height*(1-insetScale)-margin)
		return [2]placement{{ScaleX: 1, ScaleY: 1}, {X: x, Y: y, ScaleX: insetScale, ScaleY: insetScale}}, nil
	case sequence.SplitScreen:
		crop := math.Floor(width / 4)
		left := placement{ScaleX: 1, ScaleY: 1, CropLeft: crop, CropRight: crop}
		right := left
		right.X = math.Floor(width / 2)
		return [2]placement{left, right}, nil
	}
	return [2]placement{}, fmt.Errorf("unknown layout %q; use %q or %q", layout, sequence.PictureInPicture, sequence.SplitScreen)
}

// compose rebuilds our scene and puts it on program. The scene may be on air
// already, so the new items are placed unseen and shown before the old ones go.
func (s *session) compose(ctx context.Context, c sequence.Compose) error {
	var canvas struct{ BaseWidth, BaseHeight float64 }
	if err := s.conn.call("GetVideoSettings", nil, &canvas); err != nil {
		return err
	}
	places, err := arrange(c.Layout, canvas.BaseWidth, canvas.BaseHeight)
	if err != nil {
		return err
	}
	if err := s.checkScenes(c.First, c.Second); err != nil {
		return err
	}
	old, err := s.ownItems()
	if err != nil {
		return err
	}
	var added [2]item
	for i, scene := range []string{c.First, c.Second} {
		create := fields{"sceneName": CompositionScene, "sourceName": scene, "sceneItemEnabled": false}
		if err := s.conn.call("CreateSceneItem", create, &added[i]); err != nil {
			return fmt.Errorf("cannot show %q inside %q; if it contains that scene, take it out: %w", scene, CompositionScene, err)
		}
		if err := s.edit("SetSceneItemTransform", added[i], fields{"sceneItemTransform": places[i]}); err != nil {
			return err
		}
	}
	for _, it := range added {
		if err := s.edit("SetSceneItemEnabled", it, fields{"sceneItemEnabled": true}); err != nil {
			return err
		}
	}
	for _, it := range old {
		if it.Source == SpeechSource {
			err = s.speakUnlessNested(it, c.First, c.Second)
		} else {
			err = s.edit("RemoveSceneItem", it, fields{})
		}
		if err != nil {
			return err
		}
	}
	// Building takes long enough for a person to have switched meanwhile.
	if err := s.checkScenes(); err != nil {
		return err
	}
	return s.take(ctx, sequence.SwitchScene{SceneName: CompositionScene, Transition: c.Transition, Duration: c.Duration})
}

// edit changes an item of our own scene.
func (s *session) edit(request string, it item, args fields) error {
	args["sceneName"], args["sceneItemId"] = CompositionScene, it.ID
	return s.conn.call(request, args, nil)
}

// ownItems lists our scene, creating it if need be.
func (s *session) ownItems() ([]item, error) {
	items, err := s.items(item{Source: CompositionScene})
	if notFound(err) {
		return nil, s.conn.call("CreateScene", fields{"sceneName": CompositionScene}, nil)
	}
	return items, err
}

// items lists a scene or a group.
func (s *session) items(parent item) ([]item, error) {
	request := "GetSceneItemList"
	if parent.IsGroup {
		request = "GetGroupSceneItemList"
	}
	var list struct{ SceneItems []item }
	err := s.conn.call(request, fields{"sceneName": parent.Source}, &list)
	return list.SceneItems, err
}
