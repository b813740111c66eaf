package loop

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// resultEverySec is how often the order of a session that is under way is recorded, for a restart to find.
const resultEverySec = 30

// evening is the night's sessions, with their results and the stewards' rulings.
type evening struct {
	sessions league.Evening
	// current is the id of the session in the picture, or zero until that has settled. joined is set once there has been one.
	current int64
	joined  bool
	// unreported are the ids of the sessions that have changed since the Control last took them.
	unreported []int64
}

// Evening returns the night's sessions, and the id of the one in the picture.
func (m *Machine) Evening() (league.Evening, int64) { return m.evening.sessions, m.evening.current }

// League returns the league as it was configured.
func (m *Machine) League() *league.League { return m.set.setup.League }

// RestoreEvening takes the sessions of an earlier run.
func (m *Machine) RestoreEvening(e league.Evening) {
	m.evening.sessions = league.Evening{}.Merge(e)
	for _, s := range e {
		m.evening.unreported = append(m.evening.unreported, s.ID)
	}
}

// MergeEvening takes the Control's copy of the evening. What that lacks is reported again.
func (m *Machine) MergeEvening(theirs league.Evening) {
	e := &m.evening
	// A rig that was restarted may have begun to time a session before it learned that the Control has it.
	if at := e.sessions.Find(e.current); at >= 0 && theirs.Find(e.current) < 0 {
		if id := theirs.Resumes(new(m.clock.feed.Snapshot())); id != 0 && e.sessions.Find(id) < 0 {
			e.sessions = slices.Clone(e.sessions)
			s := &e.sessions[at]
			s.ID, s.To, s.Timed, e.current = id, -1, nil, id
		}
	}
	merged := e.sessions.Merge(theirs)
	for _, s := range merged {
		if at := theirs.Find(s.ID); (at < 0 || !sameVersion(&s, &theirs[at])) && !slices.Contains(e.unreported, s.ID) {
			e.unreported = append(e.unreported, s.ID)
		}
	}
	m.setEvening(merged, 0)
	m.rejudge()
}

func sameVersion(a, b *league.Session) bool {
	return a.To == b.To && a.EditedAt == b.EditedAt && slices.Equal(a.Rulings, b.Rulings)
}

// Amend changes a session of the evening. A session id of zero stands for the one in the picture.
func (m *Machine) Amend(a league.Amendment) error {
	m.recordResult(new(m.clock.feed.Snapshot()), true)
	a.Session = cmp.Or(a.Session, m.evening.current)
	amended, err := m.evening.sessions.Amend(a, m.wallMs())
	if err == nil {
		m.setEvening(amended, a.Session)
		m.rejudge()
	}
	return err
}

func (m *Machine) wallMs() int64 {
	if m.opts.Wall == nil {
		return 0
	}
	return m.opts.Wall().UnixMilli()
}

// setEvening replaces the sessions, of which the Control has yet to hear of the one with an id, unless that is zero.
func (m *Machine) setEvening(sessions league.Evening, changed int64) {
	e := &m.evening
	if e.sessions = sessions; changed != 0 && !slices.Contains(e.unreported, changed) {
		e.unreported = append(e.unreported, changed)
	}
	m.carryPoints()
	m.emit(Scored{sessions})
}

// carryPoints gives the rig a league that holds the points of the evening's other sessions.
func (m *Machine) carryPoints() {
	during := m.set.setup.League.During(m.evening.sessions, m.evening.current)
	m.set.full.Setup.League, m.set.rig.Setup.League = during, during
}

// recordResult keeps the order of the race as it was timed: now and then while it runs, and at each change after the flag.
func (m *Machine) recordResult(race *phase.RaceContext, always bool) {
	e := &m.evening
	if len(race.Cars) == 0 || race.Settling {
		return
	}
	if e.current == 0 {
		if e.current = e.sessions.Resumes(race); e.joined || e.current == 0 {
			e.current = e.sessions.NextID(m.wallMs())
		}
		e.joined, always = true, true
	}
	if at := e.sessions.Find(e.current); !always && at >= 0 && !isOutdated(&e.sessions[at], race) {
		return
	}
	m.setEvening(e.sessions.Record(e.current, race), e.current)
}

func isOutdated(s *league.Session, race *phase.RaceContext) bool {
	if s.Timed == nil || !race.Stage.Flagged() {
		return s.Timed == nil && !race.State.BeforeStart() || race.Time-s.To >= resultEverySec && !s.Flagged()
	}
	return (!s.Flagged() || race.Began < s.To) && (s.Timed.Stage != race.Stage || !slices.EqualFunc(s.Timed.Cars, race.Result().Cars, func(a, b phase.Placing) bool {
		return a.Number == b.Number && a.Finished == b.Finished && a.Provisional == b.Provisional && a.Penalty == b.Penalty && a.Out == b.Out &&
			a.BestLapSec == b.BestLapSec && a.Driver == b.Driver && a.Class == b.Class && (!a.Finished || a.GapSec == b.GapSec)
	}))
}

// judge lets the stewards' rulings, and a result from before a restart, outrank the picture's timing.
func (m *Machine) judge() {
	race, at := &m.clock.race, m.evening.sessions.Find(m.evening.current)
	if at < 0 {
		return
	}
	s := &m.evening.sessions[at]
	switch race.Rulings, race.Session.Name = s.Rulings, m.evening.sessions.Name(at); {
	case s.Flagged() && race.Began >= s.To:
		*race = race.Classified(s.Result())
	case len(s.Rulings) > 0 && race.Stage.Flagged() && !race.State.BeforeStart():
		*race = race.Classified(race.Result().Judged(s.Rulings))
	}
}

// rejudge takes the race afresh and tells of it, though no frame may come.
func (m *Machine) rejudge() {
	if len(m.clock.race.Cars) > 0 {
		m.clock.race = m.clock.feed.Snapshot()
		m.judge()
		m.emit(Looked{&m.clock.race})
	}
}

// earlier returns the sessions before the one in the picture.
func (e *evening) earlier() league.Evening { return e.sessions[:max(0, e.sessions.Find(e.current))] }

// changed returns the oldest few sessions that the Control has yet to take.
func (e *evening) changed() (sessions league.Evening) {
	const most = 4
	for _, s := range e.sessions {
		if len(sessions) < most && slices.Contains(e.unreported, s.ID) {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// taken notes that the Control has some sessions. One that has changed again since is still to be reported.
func (e *evening) taken(sent league.Evening) {
	for _, was := range sent {
		if at := e.sessions.Find(was.ID); at < 0 || sameVersion(&e.sessions[at], &was) {
			e.unreported = slices.DeleteFunc(e.unreported, func(id int64) bool { return id == was.ID })
		}
	}
}
