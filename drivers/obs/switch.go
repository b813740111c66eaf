package obs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

var errOperatorSwitched = errors.New("the operator has just switched OBS by hand, so the scene stays")

func (s *session) switchScene(ctx context.Context, to sequence.SwitchScene) error {
	if err := s.checkScenes(to.SceneName); err != nil {
		return err
	}
	return s.take(ctx, to)
}

// checkScenes makes sure that the operator has these scenes and has not just taken over.
func (s *session) checkScenes(names ...string) error {
	byHand, err := s.readScenes()
	if err != nil {
		return err
	}
	if byHand {
		return errOperatorSwitched
	}
	for _, name := range names {
		if !slices.Contains(s.scenes, name) {
			return fmt.Errorf("OBS has no scene %q%s", name, text.Suggest(name, s.scenes))
		}
	}
	return nil
}

// take sends a switch, or holds it until the transition under way has ended:
// studio mode would lose it, and a stinger would break.
func (s *session) take(ctx context.Context, to sequence.SwitchScene) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.held = nil
	if to.SceneName == s.program {
		if to.SceneName != CompositionScene {
			return nil
		}
		// Studio mode airs a copy of a scene, so a changed composition must be sent again.
		var mode struct{ StudioModeEnabled bool }
		if err := s.conn.call("GetStudioModeEnabled", nil, &mode); err != nil || !mode.StudioModeEnabled {
			return err
		}
	}
	s.held = &to
	return s.advance()
}

// advance gives back the operator's transition and sends the held switch, if OBS is ready for that.
func (s *session) advance() error {
	to := s.held
	s.held = nil
	current, busy, err := s.readTransition()
	if err != nil {
		return err
	}
	if busy {
		s.held = to
		return nil
	}
	if current, err = s.repay(current); err != nil || to == nil {
		return err
	}
	if current, err = s.borrow(current, to.Transition, to.Duration); err != nil {
		return err
	}
	s.transition.asked(current.Name)
	if err := s.conn.call("SetCurrentProgramScene", fields{"sceneName": to.SceneName}, nil); err != nil {
		return err
	}
	s.program = to.SceneName
	return nil
}
