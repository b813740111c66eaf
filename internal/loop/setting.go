package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/phase/corners"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A setting is what the loop has to work with: the rig, the library and the plan.
type setting struct {
	stage *stage.Stage
	// setup and style are as configured. The desk's featured cars are not in them.
	setup   sequence.Setup
	style   sequence.Style
	library []sequence.PortableSequence
	// libraries counts the changes of library.
	libraries int
	// full is the rig when every scene is the director's, and rig what it may use now.
	full, rig sequence.Rig
	// foreign is set while the scene on program has no role, and so is the operator's own.
	foreign bool
	// builtin is the plan to fall back on, planned the Control's, and plan the one on air with the Style in force.
	builtin, planned, plan sequence.Plan
	// briefed is the briefKey that builtin was made for.
	briefed string
	// unnamed is the last track that was reported to have no corners.
	unnamed string
}

// Configure replaces the operator's setup and style. They take effect at the next [Machine.Refit].
func (m *Machine) Configure(setup sequence.Setup, style sequence.Style) {
	m.set.setup, m.set.style, m.clock.feed.League, m.clock.feed.Drivers = setup, style, setup.League, setup.Drivers
}

// SetLibrary replaces the operator's sequences. They take effect at the next [Machine.Refit].
func (m *Machine) SetLibrary(library []sequence.PortableSequence) {
	m.set.library = library
	m.set.libraries++
}

// Rig returns the rig as it is when every scene is the director's.
func (m *Machine) Rig() sequence.Rig { return m.set.full }

// Refit rebuilds the rig and the plan, after the devices, the roster or the configuration changed.
func (m *Machine) Refit() {
	s, session := &m.set, m.clock.feed.Session()
	hadCamera := s.full.Serves(sequence.IntentShowLiveCam)
	s.full = s.stage.Rig(session, s.setup)
	m.carryPoints()
	m.findCorners(&session.Session)
	s.full.DelaySec = m.opts.Delay.Seconds()
	if m.opts.NoReplays {
		s.full = s.full.Without(sequence.IntentReplay)
	}
	// A simulator that comes back is at its live edge, and must be delayed again.
	m.air.offLive = m.air.offLive || !hadCamera && m.opts.Delay > 0
	if key := s.briefKey(session); key != s.briefed {
		s.briefed, m.planning.due = key, true
		// With no camera there is no plan, and nothing goes on air.
		s.builtin, _ = planner.Builtin{}.Plan(context.Background(), m.brief())
	}
	m.adoptPlan()
	m.emit(Refitted{})
}

// findCorners leaves the rig only the corners of the session's track, and says once if it has none.
func (m *Machine) findCorners(session *phase.Session) {
	s := &m.set
	track := s.full.Track(session)
	if s.full.Setup.Tracks = nil; len(track.Corners) > 0 {
		s.full.Setup.Tracks = []corners.Track{track}
	} else if len(s.setup.Tracks) > 0 && session.Track != s.unnamed {
		s.unnamed = session.Track
		m.emit(Warning{"no corner will be named", fmt.Sprintf("none of the tracks given is %q, of %.0f m", cmp.Or(session.TrackID, session.Track), session.TrackLengthM)})
	}
}

func (m *Machine) brief() planner.Brief {
	race := &m.clock.race
	// The Control is told the league as it was configured, and adds the evening up itself.
	rig := m.set.full
	rig.Setup.League = m.set.setup.League
	return planner.Brief{
		Session: m.clock.feed.Session(), Rig: rig, Library: m.set.library, Style: m.ownStyle(), Rain: race.Rain || race.Wet, RedFlag: race.Flags.Red,
	}
}

// ownStyle is the configured style, with the cars that were featured at the desk.
func (m *Machine) ownStyle() sequence.Style {
	style := m.set.style
	style.Featured = slices.Concat(style.Featured, m.desk.Featured)
	return style
}

// briefKey changes when a plan could be outdated. The roster is left out, since it changes all the time.
func (s *setting) briefKey(session timing.Session) string {
	var active []string
	c := &s.full.Capabilities
	for _, intent := range c.Intents {
		if intent.Active {
			active = append(active, intent.Intent)
		}
	}
	setup := &s.full.Setup
	return fmt.Sprint(session.ID, session.Type, session.Track, session.Cautions, active, c.Scenes, c.CameraGroups,
		setup.Scenes, setup.Cameras, setup.Drivers, setup.Segments, setup.Tracks, s.libraries)
}

// adoptPlan puts the Control's plan on air, or the built-in one while that is missing or for another kind of session.
func (m *Machine) adoptPlan() {
	s := &m.set
	plan, kind := s.planned, s.builtin.SessionType
	if len(plan.Templates) == 0 || plan.SessionType != kind && (!plan.SessionType.IsRace() || !kind.IsRace()) {
		plan.Templates, plan.Dropped, plan.SessionType = s.builtin.Templates, s.builtin.Dropped, kind
	}
	plan.Style = m.ownStyle().Over(plan.Style)
	plan.Style.Featured = slices.DeleteFunc(slices.Clone(plan.Style.Featured), m.desk.isUnfeatured)
	s.plan = plan
	s.full.Setup.Drivers = slices.Clone(s.full.Setup.Drivers)
	for i := range s.full.Setup.Drivers {
		driver := &s.full.Setup.Drivers[i]
		driver.Background = driver.Background || m.desk.isUnfeatured(driver.Number)
	}
	m.watchScene()
}

func (s *setting) sceneChanged() bool {
	return s.stage.Serving(sequence.IntentSwitchScene).Scene != s.full.Scene
}

// watchScene keeps the director off the scenes, and quiet, while the operator has one of their own on program.
func (m *Machine) watchScene() {
	s := &m.set
	scene := s.stage.Serving(sequence.IntentSwitchScene).Scene
	s.full.Scene = scene
	s.foreign = scene != "" && scene != m.air.ourScene && !stage.HasRole(&s.full, &s.plan.Style, scene)
	if scene != "" {
		m.air.program().Scene, m.air.program().Inset = scene, ""
	}
	if s.rig = s.full; s.foreign {
		s.rig = s.full.Without(sequence.IntentSwitchScene, sequence.IntentCompose, sequence.IntentAnnounce, sequence.IntentReplay)
	}
}

// Library returns the operator's sequences.
func (m *Machine) Library() []sequence.PortableSequence { return m.set.library }
