package scorecard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A broadcast is a copy of one session, which the Recorder will not change.
type broadcast struct {
	about phase.Session
	// inEvening is its index in the evening, or -1, and name what it is called there.
	inEvening int
	name      string
	passes    map[string]int
	sawStart  bool
	laps      lapChart
	moments   []moment
	events    []phase.Event
	history   []sequence.Aired
	swaps     []*phase.Event
	shots     []airedShot
}

// An airedShot is a stretch and the sequence that it belongs to.
type airedShot struct {
	stretch
	of *sequence.Aired
}

func (r *Recorder) snapshot() snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	var sessions []*broadcast
	evening, index := r.results()
	for i, s := range r.sessions {
		history := r.history
		if i+1 < len(r.sessions) {
			history = history[:max(0, r.sessions[i+1].first-r.forgotten)]
		}
		if history = history[max(0, s.first-r.forgotten):]; len(history) > 0 {
			sessions = append(sessions, &broadcast{
				about: s.about, laps: s.laps.clone(), moments: slices.Concat(s.settled, s.pending()), history: slices.Clone(history),
				events: s.latest.Events, inEvening: index[i], passes: maps.Clone(s.passes), sawStart: s.sawStart,
			})
		}
	}
	return snapshot{r.scorecard(), sessions, evening, r.league}
}

// develop lists the shots, and puts the rest in order.
func (b *broadcast) develop() {
	var film reel
	for i := range b.history {
		for _, s := range film.play(&b.history[i]) {
			if n := len(b.shots); n > 0 && b.shots[n-1].Shot == s.Shot && b.shots[n-1].to == s.from {
				b.shots[n-1].to = s.to
			} else {
				b.shots = append(b.shots, airedShot{s, &b.history[i]})
			}
		}
	}
	for i := range b.events {
		if b.events[i].Kind == phase.EventDriverSwap {
			b.swaps = append(b.swaps, &b.events[i])
		}
	}
	slices.SortStableFunc(b.moments, func(x, y moment) int { return cmp.Compare(x.Time, y.Time) })
	if len(b.laps.columns) > 0 {
		b.laps.sample()
	}
}

func (b *broadcast) title() string { return sessionTitle(b.name, b.about.Type, b.about.Track) }

func sessionTitle(name string, session phase.SessionType, track string) string {
	kind := cmp.Or(name, map[phase.SessionType]string{phase.Practice: "Practice", phase.Qualify: "Qualifying"}[session], "Race")
	if track == "" {
		return kind
	}
	return kind + " at " + track
}

func (b *broadcast) entry(number string) entry {
	if at, known := b.laps.index[number]; known {
		return b.laps.entries[at]
	}
	return entry{number: number}
}

// entryThen is a car with the driver that an event names.
func (b *broadcast) entryThen(number, driver string) entry {
	e := b.entry(number)
	e.driver = cmp.Or(driver, e.driver)
	return e
}

func (b *broadcast) multiclass() bool {
	return slices.ContainsFunc(b.laps.entries, func(e entry) bool { return e.class != b.laps.entries[0].class })
}

func (e entry) String() string { return strings.TrimSpace("#" + e.number + " " + e.driver) }

// describe words a moment, as in "#7 Ana Reis passes #12 Tom Vale for P3".
func (b *broadcast) describe(m *moment) string {
	car, place := b.entryThen(m.Car, m.Driver), ""
	if m.Place > 0 {
		place = fmt.Sprintf("P%d", m.Place)
		if b.multiclass() && car.class != "" {
			place += " in " + car.class
		}
	}
	switch {
	case m.Kind == phase.EventPass:
		return fmt.Sprintf("%s passes %s for %s", car, b.entryThen(m.Other, m.OtherDriver), cmp.Or(place, "a place"))
	case place == "":
		return fmt.Sprintf("Trouble for %s", car)
	}
	return fmt.Sprintf("Trouble for %s, running %s", car, place)
}

// driverAt returns who drove a car at a time, if that is not its last driver.
func (b *broadcast) driverAt(number string, time float64) string {
	for _, e := range b.swaps {
		if e.Car == number && e.Time > time {
			return e.OtherDriver
		}
	}
	return ""
}

// subjectOf words what a shot shows.
func (b *broadcast) subjectOf(s *airedShot) string {
	subject := "no car"
	if s.Car != "" {
		subject = b.entryThen(s.Car, b.driverAt(s.Car, s.showing().from)).String()
	}
	if s.Replay() {
		subject += ", replay of " + clock(s.ReplayOf)
	}
	return subject
}

// abridged returns the session with only its longest shots and sequences, its biggest moments, and fewer samples of its order.
func (b broadcast) abridged(detail int) *broadcast {
	b.shots = largest(b.shots, detail, func(s *airedShot) float64 { return s.seconds() })
	b.history = largest(b.history, detail, func(a *sequence.Aired) float64 { return a.End - a.Start })
	b.moments = largest(b.moments, detail, func(m *moment) float64 { return b.about.Worth(&m.Event) })
	if all := b.laps.columns; len(all) > detail {
		b.laps.columns = make([]column, detail)
		for i := range detail {
			b.laps.columns[i] = all[i*(len(all)-1)/(detail-1)]
		}
	}
	return &b
}

// shotAt returns the shot on screen at a time, or nil.
func (b *broadcast) shotAt(time float64) *airedShot {
	at, _ := slices.BinarySearchFunc(b.shots, time, func(s airedShot, t float64) int { return cmp.Compare(s.to, t) })
	if at == len(b.shots) || b.shots[at].from > time {
		return nil
	}
	return &b.shots[at]
}
