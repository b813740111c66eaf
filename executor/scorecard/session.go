package scorecard

import (
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// Dead air begins after these.
	scenicSec, goneSec, parkedSec, pitStopSec = 6, 2, 20, 45
	// standingSpeed is in metres a second.
	standingSpeed = 1
	// framesSec of the race are kept, frameGapSec apart at least, to place an event that is reported late.
	framesSec, frameGapSec = 20, 0.1
	// outageSec without a frame is not racing time.
	outageSec = 5
	// A moment can be replayed for replaySec, and a sequence is awaited for patienceSec.
	replaySec, patienceSec = 600, 3600
	// maxMoments are kept for the report.
	maxMoments = 10_000
)

// A session holds what the race did until the sequences that aired meanwhile are known.
type session struct {
	about phase.Session
	// first is the index of its first sequence among all that were recorded.
	first int
	// raced is set by its first frame, and aired by its first sequence.
	raced, aired bool
	now, sweptAt float64
	lastEvent    phase.Event

	frames                []frame
	trace                 trace
	racing, green, battle spans
	cars                  map[string]*carLog
	// classTails is scratch: the last car met of each class.
	classTails map[string]*phase.Car

	reel       reel
	stretches  []stretch
	blankSince float64
	viewer     viewer
	// Moments are fresh until their window has passed, and open until no replay can come.
	fresh, open, settled []moment

	laps      lapChart
	landmarks []phase.Event
	// latest is the last frame.
	latest phase.RaceContext
}

type carLog struct {
	// atFront counts only under green.
	fighting, dead, atFront, byLeader spans
	// stints hold its drivers in order, from the one in the oldest picture that may yet be shown.
	stints  []stint
	movedAt float64
	inPits  bool
}

type stint struct {
	from   float64
	driver string
}

func newSession(first int) *session {
	return &session{first: first, cars: map[string]*carLog{}, classTails: map[string]*phase.Car{}, blankSince: math.Inf(1)}
}

// goesOn reports whether a frame belongs to the session.
func (s *session) goesOn(r *phase.RaceContext) bool {
	same := r.Session.ID == s.about.ID && r.Session.Type == s.about.Type && r.Session.Track == s.about.Track
	return !s.raced || same && r.Time >= s.now-rewindSec
}

func (s *session) watch(r *phase.RaceContext, sums *sums) {
	if !s.raced {
		s.raced, s.now, s.sweptAt = true, r.Time, r.Time
	}
	elapsed := span{s.now, max(s.now, r.Time)}
	s.about, s.now, s.latest = r.Session, elapsed.to, *r
	if n := len(s.frames); n == 0 || s.now-s.frames[n-1].time >= frameGapSec {
		s.frames = append(s.frames, frame{s.now, r.Cars})
	}
	s.trace.watch(r, s.now)
	s.watchCars(r, elapsed, sums)
	s.watchEvents(r)
	s.laps.watch(r, elapsed)
	s.frames = slices.DeleteFunc(s.frames, func(f frame) bool { return f.time < s.now-framesSec })
	if s.now-s.sweptAt > replaySec {
		s.sweptAt = s.now
		s.sweep(s.now-patienceSec, sums)
	}
}

func (s *session) watchCars(r *phase.RaceContext, elapsed span, sums *sums) {
	racing := (r.State == phase.Racing || r.State == "") && elapsed.seconds() < outageSec
	if racing {
		s.racing.extend(elapsed)
	}
	green := racing && r.Session.Type.IsRace() && !r.Flags.Caution && !r.Flags.Red
	if green {
		s.green.extend(elapsed)
	}
	leader := slices.IndexFunc(r.Cars, func(c phase.Car) bool { return c.Status != phase.Gone })
	moving := slices.ContainsFunc(r.Cars, func(c phase.Car) bool { return c.Speed >= standingSpeed })
	clear(s.classTails)
	for i := range r.Cars {
		c := &r.Cars[i]
		log := s.cars[c.Number]
		if log == nil {
			if len(s.cars) == maxNames {
				continue
			}
			log = &carLog{movedAt: s.now}
			s.cars[c.Number] = log
		}
		if n := len(log.stints); n == 0 || log.stints[n-1].driver != c.Driver {
			log.stints = append(log.stints, stint{s.now, c.Driver})
			sums.meetDriver(c)
		}
		if green && c.Status != phase.Gone && c.Place() <= frontPlaces {
			log.atFront.extend(elapsed)
		}
		if c.Status != phase.Gone && lapsApart(c.Pct, r.Cars[leader].Pct)*s.trace.lengthM <= sameFightM {
			log.byLeader.extend(elapsed)
		}
		if dead := log.isDead(c, s.now, moving); dead && racing {
			log.dead.extend(elapsed)
		}
		ahead := s.classTails[c.Class]
		if green && !r.Slowed && ahead != nil && ahead.Status.Running() && c.Status.Running() && c.ClassGapSec > 0 && c.ClassGapSec <= phase.BattleGapSec {
			s.battle.extend(elapsed)
			log.fighting.extend(elapsed)
			s.cars[ahead.Number].fighting.extend(elapsed)
		}
		s.classTails[c.Class] = c
	}
}

func (l *carLog) isDead(c *phase.Car, now float64, othersMove bool) bool {
	if c.Status == phase.Gone {
		return c.StatusSec >= goneSec || now-l.movedAt >= goneSec
	}
	if c.Status != phase.Parked {
		l.inPits = c.Status.InPits()
	}
	if math.Abs(c.Speed) >= standingSpeed {
		l.movedAt = now
	}
	stood := now - l.movedAt
	return othersMove && (stood > pitStopSec || stood > parkedSec && !l.inPits)
}

func (s *session) watchEvents(r *phase.RaceContext) {
	news := len(r.Events)
	for news > 0 && r.Events[news-1] != s.lastEvent {
		news--
	}
	for _, e := range r.Events[news:] {
		s.lastEvent = e
		if isLandmark(e, r.Session.Type) {
			s.landmarks = append(s.landmarks[max(0, len(s.landmarks)-maxLandmarks+1):], e)
		}
		// What happened before the first frame cannot be judged.
		if (e.Kind == phase.EventPass || e.Kind == phase.EventIncident) && e.Time >= s.frames[0].time {
			m := moment{Event: e, lap: r.LeaderLap}
			if car := r.Car(e.Car); car != nil {
				m.position = car.Position
			}
			s.fresh = append(s.fresh, m)
		}
	}
	s.openMoments(s.frames[len(s.frames)-1].time)
}

// openMoments finds the witnesses of each fresh moment whose window has passed by a time.
func (s *session) openMoments(by float64) {
	s.fresh = slices.DeleteFunc(s.fresh, func(m moment) bool {
		if m.window().to > by {
			return false
		}
		m.witness(s.frames, s.about.TrackLengthM)
		s.open = append(s.open, m)
		return true
	})
}

func (s *session) air(a *sequence.Aired, sums *sums) {
	s.aired = true
	for _, shown := range s.reel.play(a) {
		s.stretches = append(s.stretches, shown)
		s.measure(&shown, sums)
		if s.raced && s.about.Type.IsRace() {
			s.follow(&shown, &sums.following)
		}
	}
	if a.Ending == sequence.Stopped {
		s.openMoments(math.Inf(1))
	}
	s.sweep(a.End-replaySec, sums)
}

func (s *session) measure(shown *stretch, sums *sums) {
	sums.credit(shown.Car, shown.seconds())
	if log := s.cars[shown.Car]; log != nil {
		log.creditDrivers(shown, sums)
	}
	if shown.Car != "" {
		s.blankSince = math.Inf(1)
	} else {
		s.blankSince = min(s.blankSince, shown.from)
	}
	if shown.Replay() {
		sums.replay.weigh(true, shown.seconds())
		sums.dead.weigh(false, shown.seconds())
		return
	}
	racing, dead, fighting := s.racing.overlap(shown.span), 0.0, 0.0
	switch log := s.cars[shown.Car]; {
	case shown.Car == "":
		dead = s.racing.overlap(span{max(shown.from, s.blankSince+scenicSec), shown.to})
	case log == nil:
		dead = racing
	default:
		dead, fighting = log.dead.overlap(shown.span), log.fighting.overlap(shown.span)
	}
	sums.replay.weigh(false, racing)
	sums.dead.add(dead, racing)
	sums.battle.add(fighting, s.battle.overlap(shown.span))
}

// creditDrivers gives a stretch to whoever was driving in its picture.
func (l *carLog) creditDrivers(shown *stretch, sums *sums) {
	picture := shown.showing()
	for i, s := range l.stints {
		driving := span{s.from, math.Inf(1)}
		if i == 0 {
			driving.from = math.Inf(-1)
		}
		if i+1 < len(l.stints) {
			driving.to = l.stints[i+1].from
		}
		if driver := sums.drivers[seat{shown.Car, s.driver}]; driver != nil {
			driver.Seconds += shown.seconds() * ratio{driving.within(picture).seconds(), picture.seconds()}.value()
		}
	}
}

func (l *carLog) forget(before float64) {
	l.fighting.forget(before)
	l.dead.forget(before)
	l.atFront.forget(before)
	l.byLeader.forget(before)
	for len(l.stints) > 1 && l.stints[1].from < before {
		l.stints = l.stints[1:]
	}
}

// sweep gives the moments before a time their final verdict, and forgets the race until then.
func (s *session) sweep(before float64, sums *sums) {
	s.open = slices.DeleteFunc(s.open, func(m moment) bool {
		if m.Time >= before {
			return false
		}
		m = s.judged(m)
		sums.addMoment(&m)
		s.settled = append(s.settled[max(0, len(s.settled)-maxMoments+1):], m)
		return true
	})
	s.stretches = slices.DeleteFunc(s.stretches, func(shown stretch) bool { return shown.to < before-framesSec })
	s.racing.forget(before)
	s.battle.forget(before)
	s.green.forget(before)
	s.trace.forget(before - framesSec)
	for _, log := range s.cars {
		log.forget(before)
	}
}

// finish keeps only what the report needs.
func (s *session) finish(sums *sums) {
	s.openMoments(math.Inf(1))
	s.sweep(math.Inf(1), sums)
	s.frames, s.cars, s.classTails, s.stretches, s.trace = nil, nil, nil, nil, trace{}
}

// pending judges the open moments that the aired sequences cover, as things stand.
func (s *session) pending() []moment {
	var moments []moment
	for _, m := range s.open {
		if s.aired && (m.window().to <= s.reel.until || !s.reel.rolling && m.Time <= s.reel.until) {
			moments = append(moments, s.judged(m))
		}
	}
	return moments
}
