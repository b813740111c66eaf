package desk

import "github.com/director/director/phase"

func (k *Desk) momentNow() *moment {
	v, t := k.director.Glance(), k.opts.Overlay.theme.Load()
	return newMoment(&v, rosterOf(&v, t, &shortNames{}), nil, t)
}

// whyNot says why asking for a graphic would show nothing, or returns "". It tries the graphic, so that the two cannot disagree.
func (m moment) whyNot(id string) string {
	m.asked = map[string]request{id: {}}
	var trial runningOrder
	trial.advance(trial.last, &m)
	switch {
	case m.off[id]:
		return "this graphic is turned off in the look"
	case id == overlayCaption || id == overlayReplay || id == overlayWipe:
		return ""
	case len(m.plates) == 0 || !hasTiming(m.View) && !isOver(m.View):
		return "there is no timing to show; check the simulator"
	case id == overlayGrid && trial.grid(&m) == nil:
		return "the grid is shown only before a race starts"
	case id == overlayChampionship && m.results() == nil:
		return "there is no championship; give the league its points"
	case id == overlayTitleFight && trial.titleFight(&m) == nil:
		return "no title in this class is within a win's points, or no race is under way"
	case id == overlayUpNext && m.upNext() == nil:
		return "the session has begun, and the simulator does not say what follows it"
	case id == overlayWinner && trial.winner(&m) == nil:
		return "nobody has won yet"
	case id == overlayPole && m.Race.Session.Type != phase.Qualify && (!m.Race.Session.Type.IsRace() || !m.Race.State.BeforeStart()):
		return "the pole is shown only in qualifying and on the grid"
	case (id == overlayFastestLap || id == overlayPole) && trial.bestLap(&m) == nil:
		return "nobody has set a lap time yet"
	}
	return ""
}

// unavailable gives the reason for each graphic that cannot be seen now, by its id.
func (m *moment) unavailable() map[string]string {
	reasons := map[string]string{}
	for _, id := range OverlayIDs() {
		if why := m.whyNot(id); why != "" {
			reasons[id] = why
		} else if m.wants(id) && id != overlayCaption && (m.Program.Replay() || m.Highlights) {
			reasons[id] = "it waits for the replay to end"
		}
	}
	return reasons
}
