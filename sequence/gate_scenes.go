package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// place settles which scene a take is on.
func (p *pass) place(t *take, st *stage, replay bool) {
	if !p.Rig.Serves(IntentSwitchScene) {
		return
	}
	t.steps = slices.DeleteFunc(t.steps, func(step Step) bool {
		err := p.sceneStepFault(step, st, replay)
		if err != nil {
			p.fault(step, false, err)
		}
		return err != nil
	})
	// Of two switches with no wait between them, only the second would be seen.
	for first := slices.IndexFunc(t.steps, Step.changesScene); first >= 0 && &t.steps[first] != t.find(IntentSwitchScene, IntentCompose); first = slices.IndexFunc(t.steps, Step.changesScene) {
		t.steps = slices.Delete(t.steps, first, first+1)
	}
	chosen, rule := t.find(IntentSwitchScene, IntentCompose), p.sceneRule(st.Scene)
	// The camera cannot be seen behind an onboard scene, or one that an earlier sequence left up.
	hidden := st.Scene != p.main && st.first || st.Inset != "" || p.Rig.OnboardOf(st.Scene) != nil
	switch follower := p.Rig.SceneFor(rule.FollowedBy); {
	case follower != "" && (chosen == nil || chosen.Payload.Text("sceneName") != st.Scene):
		p.setScene(t, follower)
	case chosen != nil:
	case t.find(IntentReplay) != nil && p.Rig.SceneFor(SceneReplay) != "":
		p.setScene(t, p.Rig.SceneFor(SceneReplay))
	case hidden || st.Scene == p.Rig.SceneFor(SceneStandings) || st.Replay() && !replay:
		p.setScene(t, p.main)
	}
	if step := t.find(IntentSwitchScene, IntentCompose); step != nil {
		p.applyTransition(step)
		t.demand(max(p.Style.TransitionMs, p.sceneRule(step.Payload.Text("sceneName")).HoldMs))
	}
}

func (s Step) changesScene() bool { return s.Intent == IntentSwitchScene || s.Intent == IntentCompose }

func (p *pass) applyTransition(step *Step) {
	if step.changesScene() && p.Style.Transition != "" {
		step.Payload["transition"] = p.Style.Transition
	}
	if step.changesScene() && p.Style.TransitionMs > 0 {
		step.Payload["duration"] = float64(p.Style.TransitionMs)
	}
}

// setScene makes scene the take's only one.
func (p *pass) setScene(t *take, scene string) {
	if scene == "" || !p.Rig.Serves(IntentSwitchScene) {
		return
	}
	if step := t.find(IntentSwitchScene, IntentCompose); step != nil && step.Payload.Text("sceneName") == scene {
		return
	}
	t.steps = slices.DeleteFunc(t.steps, Step.changesScene)
	t.steps = append(t.steps, Step{ID: "scene", Intent: IntentSwitchScene, Payload: Payload{"sceneName": scene}})
}

func (g *Gate) sceneRule(scene string) SceneRule {
	for _, rule := range g.Style.Scenes {
		if scene != "" && g.Rig.SceneFor(rule.Scene) == scene {
			return rule
		}
	}
	return SceneRule{}
}

func (p *pass) sceneStepFault(step Step, st *stage, replay bool) error {
	switch step.Intent {
	case IntentSwitchScene:
		return p.sceneFault(step.Payload.Text("sceneName"), st, replay)
	case IntentCompose:
		first, second := step.Payload.Text("first"), step.Payload.Text("second")
		if first == second {
			return errors.New("a composition needs two different scenes")
		}
		return cmp.Or(p.sceneFault(first, st, replay), p.sceneFault(second, st, replay))
	}
	return nil
}

func (p *pass) sceneFault(scene string, st *stage, replay bool) error {
	if d := p.Rig.OnboardOf(scene); d != nil {
		if replay {
			return errors.New("an onboard scene is live, and this is a replay")
		}
		if p.Rig.DelaySec > 0 && !d.OnboardDelayed {
			return fmt.Errorf("the scene %q would run ahead of the delayed picture", scene)
		}
		if err := p.onboardFault(p.Race.Car(d.Number)); err != nil {
			return err
		}
	}
	if since := st.Time - st.switchedAt; st.first && scene != p.main && since >= 0 && since*1000 < float64(p.Style.TransitionMs) {
		return errors.New("the last transition has not ended")
	}
	interval := p.sceneRule(scene).MinIntervalSec
	left, shown := st.left[scene]
	if interval > 0 && scene != p.main && (scene == st.Scene && st.first || shown && st.Time-left < interval && left <= st.Time) {
		return fmt.Errorf("the Style shows %q at most every %.0f s", scene, interval)
	}
	return nil
}
