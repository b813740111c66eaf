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
		if studio, err := s.studioMode(); err != nil || !studio {
			return err
		}
	}
	s.held = &to
	return s.advance()
}

func (s *session) studioMode() (bool, error) {
	var mode struct{ StudioModeEnabled bool }
	err := s.conn.call("GetStudioModeEnabled", nil, &mode)
	return mode.StudioModeEnabled, err
}

// advance gives back the operator's transition and sends the held switch, if OBS is ready for that.
func (s *session) advance() error {
	to := s.held
	s.held = nil
	current, err := s.readTransition()
	if err == nil {
		current, err = s.repay(current)
	}
	if err == nil && to != nil {
		current, err = s.borrow(current, to.Transition, to.Duration)
	}
	if errors.Is(err, errInTransition) {
		s.held = to
		return nil
	}
	// The picture matters more than the way it arrives.
	if errors.Is(err, errTransitionKept) {
		s.complain(err)
		err = nil
	}
	if err != nil || to == nil {
		return err
	}
	s.transition.asked(current.Name)
	if err := s.conn.call("SetCurrentProgramScene", fields{"sceneName": to.SceneName}, nil); err != nil {
		return err
	}
	s.program = to.SceneName
	return nil
}
