package casting

import (
	"cmp"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Candidates returns the indexes of the plan's templates whose conditions hold and that have a story to tell.
func (m Caster) Candidates() []int {
	offered := []sequence.StoryKind{m.Story.Kind}
	for _, s := range m.Preferred() {
		if !slices.Contains(offered, s.Kind) {
			offered = append(offered, s.Kind)
		}
	}
	indexes := make([]int, 0, len(m.Plan.Templates))
	for i := range m.Plan.Templates {
		t := &m.Plan.Templates[i]
		if m.holds(t) && slices.ContainsFunc(t.Stories(), func(kind sequence.StoryKind) bool { return slices.Contains(offered, kind) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (m Caster) holds(t *sequence.Template) bool {
	c, race := &t.Applicability.Conditions, &m.Race
	switch {
	case len(c.RacePhase) > 0 && !slices.Contains(c.RacePhase, m.Phase),
		len(c.SessionTypes) > 0 && !slices.Contains(c.SessionTypes, cmp.Or(race.Session.Type, phase.Race)),
		t.Priority == sequence.PriorityCaution && m.Phase != phase.Caution,
		c.RequiresPaceCar && !race.Flags.Caution,
		c.RequiresBattle && len(m.Fights) == 0,
		c.RequiresPitting && race.Pitting() == 0,
		len(c.RequiresFlag) > 0 && !slices.ContainsFunc(c.RequiresFlag, m.FlagIsOut),
		c.MinCarsOnTrack > 0 && race.OnTrack() < c.MinCarsOnTrack,
		c.LapsRemainingMax > 0 && (race.LapsRemain <= 0 || race.LapsRemain > c.LapsRemainingMax),
		race.LapsRemain > 0 && race.LapsRemain < c.LapsRemainingMin,
		c.TeamDriverRequired && !slices.ContainsFunc(m.Featured, func(n string) bool { return m.WhereIs(n) == OnTrack }),
		t.Source == sequence.OriginOperator && m.saidAlready(t),
		c.TeamDriverOut != "" && (len(m.Featured) == 0 || m.WhereIs(m.Featured[0]) != c.TeamDriverOut):
		return false
	}
	return true
}

// saidAlready reports whether a template has fixed words, such as "Safety car deployed", and has aired in this phase.
func (m Caster) saidAlready(t *sequence.Template) bool {
	fixed := slices.ContainsFunc(t.Steps, func(s sequence.Step) bool {
		return (s.Intent == sequence.IntentAnnounce || s.Intent == sequence.IntentTalkToChat) && !strings.Contains(s.Payload.Text("message"), "$")
	})
	for i := len(m.History) - 1; fixed && i >= 0 && m.History[i].Phase == m.Phase; i-- {
		if m.History[i].Sequence.Metadata.TemplateID == t.ID {
			return true
		}
	}
	return false
}

// OnTrack is the answer of [Caster.WhereIs] for a car that is racing.
const OnTrack = "on-track"

const offTrack, inPit = "off-track", "in-pit"

// WhereIs says where a car is, in the words of a template's conditions.
func (m Caster) WhereIs(number string) string {
	switch car := m.Car(number); {
	case car == nil:
		return offTrack
	case car.Status.InPits():
		return inPit
	case car.Status.Running() || car.Status == phase.Finished:
		return OnTrack
	}
	return offTrack
}

// Tells reports whether a template can be cast from a story.
func (m Caster) Tells(t *sequence.Template, s sequence.Story) bool {
	c := &t.Applicability.Conditions
	if !slices.Contains(t.Stories(), s.Kind) || c.ReplayOf != "" && c.ReplayOf != s.Event {
		return false
	}
	if c.RequiresContender && !m.HasContender(&s) {
		return false
	}
	if b := m.Fight(s.Cars); len(c.Trends) > 0 && (b == nil || !slices.Contains(c.Trends, b.Trend)) {
		return false
	}
	for _, v := range t.Variables {
		if v.Default == nil && (v.Name == sequence.VarSecond && len(s.Cars) < 2 || v.Name == sequence.VarThird && len(s.Cars) < 3) {
			return false
		}
	}
	// A template that names one driver's scene or car is only for that driver's stories.
	for _, step := range t.Steps {
		if step.Intent == sequence.IntentSwitchScene && len(m.Rig.Setup.Drivers) > 0 && step.Payload.Text("sceneName") != "${"+sequence.VarTargetOnboard+"}" {
			if d := m.Rig.OnboardOf(m.Rig.SceneFor(step.Payload.Text("sceneName"))); d != nil && !slices.Contains(s.Cars, d.Number) {
				return false
			}
		}
		if step.Intent == sequence.IntentShowLiveCam {
			if car := m.Car(step.Payload.Text("carNum")); car != nil && !slices.Contains(s.Cars, car.Number) {
				return false
			}
		}
	}
	return true
}
