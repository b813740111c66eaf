package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/sequence"
)

// A centre's Style and a session's are joined, and together must be within a Style's limit.
const maxStyleRules, maxScenes = 50, 200

type storedCenter struct {
	api.Center
	LibraryRevision int `json:"libraryRevision,omitempty"`
}

func (h *Handler) getCenter(_ context.Context, c *call, _ none) (api.CenterView, error) {
	return showCenter(c.center.Center), nil
}

func showCenter(c api.Center) api.CenterView {
	if c.OBSScenes == nil {
		c.OBSScenes = map[string]string{}
	}
	if c.SceneRoles == nil {
		c.SceneRoles = map[string]string{}
	}
	return api.CenterView{Center: c, Warnings: centerWarnings(&c)}
}

func (h *Handler) editCenter(ctx context.Context, c *call, in api.CenterEdit) (api.CenterView, error) {
	stored, err := h.centers().Update(ctx, c.center.ID, func(s *storedCenter, _ bool) error {
		before := s.DirectorNotes
		set(&s.Name, in.Name)
		set(&s.DirectorNotes, in.DirectorNotes)
		set(&s.OBSScenes, in.OBSScenes)
		set(&s.SceneRoles, in.SceneRoles)
		set(&s.Style, in.Style)
		s.Name, s.DirectorNotes = strings.TrimSpace(s.Name), prose(s.DirectorNotes)
		err := invalid(required("name", s.Name, maxName), fits("directorNotes", s.DirectorNotes, maxProse),
			checkScenes("obsScenes", s.OBSScenes), checkScenes("sceneRoles", s.SceneRoles), tidyStyle(&s.Style))
		return cmp.Or(err, nextVersion(&s.Version, in.Version, "directorNotes", before, s.DirectorNotes))
	})
	return showCenter(stored.Center), err
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// prose makes text the same whichever editor saved it.
func prose(s string) string {
	return strings.ReplaceAll(strings.TrimPrefix(s, "\ufeff"), "\r\n", "\n")
}

// nextVersion refuses an edit that was made on an old version, or that would replace someone's words unread.
func nextVersion(version *int, read int, field, before, after string) error {
	switch {
	case read != 0 && read != *version:
		return refusef(http.StatusConflict, "someone else has saved since version %d; read version %d and edit that", read, *version)
	case read == 0 && before != "" && after != before:
		return refusef(http.StatusPreconditionRequired, `to replace %s, also send the "version" that you read`, field)
	}
	*version++
	return nil
}

func checkScenes(field string, scenes map[string]string) error {
	for key, name := range scenes {
		if err := cmp.Or(required("a key of "+field, key, maxName), required("a name in "+field, name, maxName)); err != nil {
			return err
		}
	}
	return atMost(field, len(scenes), maxScenes)
}

// tidyStyle spells a Style as a rig's file is read, and checks it.
func tidyStyle(s *sequence.Style) error {
	for i := range s.Openings {
		s.Openings[i].When = strings.ToLower(strings.TrimSpace(s.Openings[i].When))
	}
	for i := range s.Featured {
		s.Featured[i] = carNumber(s.Featured[i])
	}
	rules := len(s.Featured) + len(s.Weights) + len(s.Openings) + len(s.BannedCameras) + len(s.FavouriteCameras) + len(s.Scenes) + len(s.Advisory)
	if err := cmp.Or(atMost("style", rules, maxStyleRules), fits("style", fmt.Sprint(*s), maxProse)); err != nil {
		return err
	}
	if err := s.Validate(); err != nil {
		return errors.New("style: " + err.Error())
	}
	return nil
}

func carNumber(typed string) string { return strings.TrimPrefix(strings.TrimSpace(typed), "#") }

// sceneName returns the name in OBS for a scene's id or name, and "" for a UUID that has none.
func sceneName(c *api.Center, scene string) string {
	if name, ok := c.OBSScenes[scene]; ok {
		return name
	}
	if uuid.Validate(scene) == nil {
		return ""
	}
	return scene
}

func (h *Handler) getFeatures(context.Context, *call, none) (api.Features, error) {
	o := &h.opts
	return api.Features{Planner: o.Planner != nil, Executor: o.NewExecutor != nil, Drafts: o.Drafts != nil, Voice: o.Voice != nil, OIDC: o.OIDCIssuer != ""}, nil
}
