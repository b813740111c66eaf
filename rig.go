package director

import (
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// NewRig describes devices as they are now, for a Planner, an Executor and a Runner
// that are used without a Director. The session gives the roster, and may be empty.
func NewRig(devices []sequence.Device, session timing.Session, setup sequence.Setup) sequence.Rig {
	s := stage.New(devices)
	rig := s.Rig(session, setup)
	rig.Scene = s.Serving(sequence.IntentSwitchScene).Scene
	return rig
}
