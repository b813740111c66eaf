package scorecard

import (
	"math"
	"slices"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// Dead air begins after these.
	scenicSec, goneSec, parkedSec, pitStopSec = 6, 2, 20, 45
	// standingSpeed is in metres a second.
	standingSpeed = 1
	// lateSec more of the picture is kept, to judge an event that is reported late.
	lateSec = 20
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
	raced, aired        bool
	began, now, sweptAt float64
	// lastEvent is the ID of the latest that has been read.
	lastEvent int
	// passes are counted by car.
	passes   map[string]int
	sawStart bool

	trace                 trace
	racing, green, battle spans
	cars                  map[string]*carLog
	// classTails is scratch: the last car met of each class.
	classTails map[string]*phase.Car

	reel       reel
	stretches  []stretch
	blankSince float64
	viewer     viewer
	// Moments are open until no replay can come.
	open, settled []moment

	laps lapChart
	// latest is the last frame, with the journal.
	latest phase.RaceContext
}

type carLog struct {
	// atFront counts only under green.
	fighting, dead, atFront, byLeader spans
	driver                            string
	movedAt                           float64
	inPits                            bool
}

func newSession(first int) *session {
	return &session{first: first, passes: map[string]int{}, cars: map[string]*carLog{}, classTails: map[string]*phase.Car{}, blankSince: math.Inf(1)}
}

// goesOn reports whether a frame belongs to the session.
func (s *session) goesOn(r *phase.RaceContext) bool {
	same := sameSession(r.Session, s.about) && r.Began == s.latest.Began
	return !s.raced || same && r.Time >= s.now-rewindSec
}

func (s *session) watch(r *phase.RaceContext, sums *sums) {
	if !s.raced {
		s.raced, s.began, s.now, s.sweptAt = true, r.Time, r.Time, r.Time
	}
	elapsed := span{s.now, max(s.now, r.Time)}
	s.about, s.now, s.latest = r.Session, elapsed.to, *r
	s.trace.watch(r, s.now)
	s.watchCars(r, elapsed, sums)
	s.watchEvents(r)
	s.laps.watch(r, elapsed)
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
			sums.meetDriver(c)
		}
		if log.driver != c.Driver {
			log.driver = c.Driver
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
	for news > 0 && r.Events[news-1].ID > s.lastEvent {
		news--
	}
	for i := news; i < len(r.Events); i++ {
		// What happened before the first frame cannot be judged.
		if e := &r.Events[i]; sight.Counts(e) && e.Time >= s.began {
			if s.open = append(s.open, moment{Event: *e}); e.Kind == phase.EventPass && s.cars[e.Car] != nil {
				s.passes[e.Car]++
			}
		}
		s.sawStart = s.sawStart || r.Events[i].Kind == phase.EventStart
		s.lastEvent = r.Events[i].ID
	}
}

func (s *session) air(a *sequence.Aired, sums *sums) {
	s.aired = true
	for _, shown := range s.reel.play(a) {
		if a.Category == sequence.CategoryHighlights {
			continue
		}
		s.stretches = append(s.stretches, shown)
		s.measure(&shown, sums)
		if s.raced && s.about.Type.IsRace() {
			s.follow(&shown, &sums.following)
		}
	}
	s.sweep(a.End-replaySec, sums)
}

func (s *session) measure(shown *stretch, sums *sums) {
	sums.credit(shown.Car, shown.seconds())
	if log := s.cars[shown.Car]; log != nil {
		s.creditDrivers(shown, log.driver, sums)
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

// creditDrivers gives a stretch to whoever was driving in its picture. It goes back through the swaps from the present driver.
func (s *session) creditDrivers(shown *stretch, driver string, sums *sums) {
	picture, until := shown.showing(), math.Inf(1)
	credit := func(from float64) {
		if d := sums.drivers[seat{shown.Car, driver}]; d != nil {
			d.Seconds += shown.seconds() * ratio{span{from, until}.within(picture).seconds(), picture.seconds()}.value()
		}
	}
	for e := range s.latest.Recent(s.now - picture.from) {
		if e.Kind == phase.EventDriverSwap && e.Car == shown.Car {
			credit(e.Time)
			driver, until = e.OtherDriver, e.Time
		}
	}
	credit(math.Inf(-1))
}

func (l *carLog) forget(before float64) {
	l.fighting.forget(before)
	l.dead.forget(before)
	l.atFront.forget(before)
	l.byLeader.forget(before)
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
	s.stretches = slices.DeleteFunc(s.stretches, func(shown stretch) bool { return shown.to < before-lateSec })
	s.racing.forget(before)
	s.battle.forget(before)
	s.green.forget(before)
	s.trace.forget(before - lateSec)
	for _, log := range s.cars {
		log.forget(before)
	}
}

// finish keeps only what the report needs.
func (s *session) finish(sums *sums) {
	s.sweep(math.Inf(1), sums)
	s.cars, s.classTails, s.stretches, s.trace = nil, nil, nil, trace{}
}

// pending judges the open moments that the aired sequences cover, as things stand.
func (s *session) pending() []moment {
	var moments []moment
	for _, m := range s.open {
		if _, closes := sight.Window(&m.Event); s.aired && (closes <= s.reel.until || !s.reel.rolling && m.Time <= s.reel.until) {
			moments = append(moments, s.judged(m))
		}
	}
	return moments
}
