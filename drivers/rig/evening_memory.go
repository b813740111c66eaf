package rig

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/phase/league"
)

// standingsFolder is in the rig's home.
const standingsFolder = "standings"

// An eveningMemory keeps a live simulator's results and rulings across a restart, and writes the standings that follow from them.
type eveningMemory struct {
	*keeper
	// saved is what the file holds. It belongs to the background.
	saved []byte

	mu   sync.Mutex
	kept keptEvening
	// league is nil until a simulator is being directed. listFile is where its entries are from.
	league   *league.League
	listFile string
	scored   scored
	// ending is set when the next broadcast is to begin a new evening, and stillOn if the last session may then be seen again.
	ending, stillOn bool
}

type keptEvening struct {
	// At is when the Evening last changed.
	At time.Time `json:"at"`
	// Session is Race Control's, if there is one. Another session there is another evening.
	Session   string         `json:"session,omitempty"`
	Evening   league.Evening `json:"evening,omitempty"`
	Standings standings      `json:"standings,omitzero"`
}

// standings are the entry list as an evening left it. They are kept until another evening has a result.
type standings struct {
	// Of is the id of that evening's first session, which is the time that it began.
	Of   int64  `json:"of"`
	File string `json:"file"`
	CSV  string `json:"csv"`
}

func (s standings) date() string { return time.UnixMilli(s.Of).Format(time.DateOnly) }

// recallEvening finds what the last run of the same broadcast left. A file that cannot be read is put aside.
func recallEvening(set *Settings, log *slog.Logger) *eveningMemory {
	m := &eveningMemory{keeper: newKeeper(set, "evening", "the evening's results and rulings")}
	if data := readAtHome(m.home, m.name); data != nil {
		if err := json.Unmarshal(data, &m.kept); err != nil || m.kept.Evening.Validate() != nil {
			cause, aside := cmp.Or(err, m.kept.Evening.Validate()), "damaged-"+m.name
			m.kept = keptEvening{}
			_ = saveAtHome(m.home, aside, data) // a home that cannot be written is told of at the next save
			log.Warn("the evening so far cannot be read, so a new one begins", "file", filepath.Join(m.home, aside), "cause", cause)
		}
	}
	go m.keepSaved(m.save)
	return m
}

// begin returns the evening that a new broadcast of a simulator goes on with.
func (m *eveningMemory) begin(set *Settings) league.Evening {
	m.mu.Lock()
	defer m.mu.Unlock()
	if was := m.kept.Evening; m.ending || m.isOld() || m.kept.Session != set.Session {
		m.refresh()
		m.kept.Evening = nil
		if n := len(was); m.stillOn && n > 0 && was[n-1].Flagged() {
			// The finished race that the simulator still shows must not score in the new evening too.
			last := was[n-1]
			last.ID, last.LeftOut = was.NextID(time.Now().UnixMilli()), true
			m.kept.Evening = league.Evening{last}
		}
		if m.kept.Session, m.ending, m.stillOn = set.Session, false, false; len(was) > 0 {
			m.kept.At = time.Now().Round(0)
		}
		m.nudge()
	}
	return m.kept.Evening
}

func (m *eveningMemory) isOld() bool {
	return len(m.kept.Evening) > 0 && time.Since(m.kept.At) >= forgetAfter
}

// isOver reports whether nothing has happened for so long that the next session belongs to another night.
func (m *eveningMemory) isOver() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.isOld()
}

// end makes the next broadcast begin a new evening.
func (m *eveningMemory) end(stillOn bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ending, m.stillOn = true, stillOn
}

// set never waits for the drive, so the Director's loop may call it.
func (m *eveningMemory) set(e league.Evening) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(e) > 0 && !reflect.DeepEqual(e, m.kept.Evening) {
		// Without its monotonic reading the time also counts the hours that the PC sleeps.
		m.kept.Evening, m.kept.At = e, time.Now().Round(0)
		m.nudge()
	}
}

func (m *eveningMemory) setLeague(l *league.League, listFile string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if l != m.league {
		m.league, m.listFile = l, listFile
		m.nudge()
	}
}

// evening returns the sessions that a broadcast would go on with.
func (m *eveningMemory) evening() league.Evening {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isOld() {
		return nil
	}
	return m.kept.Evening
}

// get returns all that is kept, with the standings up to date.
func (m *eveningMemory) get() keptEvening {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refresh()
	return m.kept
}

// refresh works the standings out again, once the evening has a race that counts and unless they are up to date.
func (m *eveningMemory) refresh() {
	e, l := m.kept.Evening, m.league
	counts := func(s league.Session) bool { return s.Session.Type.IsRace() && s.Flagged() && !s.LeftOut }
	if len(e) == 0 || !l.HasChampionship() || len(l.Entries) == 0 || m.kept.Standings.Of != e[0].ID && !slices.ContainsFunc(e, counts) {
		return
	}
	if from := (scored{l, &e[0]}); from != m.scored {
		var csv strings.Builder
		_ = l.After(e).WriteCSV(&csv) // a Builder takes everything
		// Each entry list gets a file of its own, which therefore is never that list.
		sum := sha256.Sum256([]byte(m.listFile))
		name := fmt.Sprintf("%s-%x.csv", time.UnixMilli(e[0].ID).Format("2006-01-02-150405"), sum[:3])
		m.kept.Standings, m.scored = standings{e[0].ID, name, csv.String()}, from
	}
}

// scored tells what standings were worked out from. A changed League or Evening is always a copy.
type scored struct {
	league *league.League
	first  *league.Session
}

func (m *eveningMemory) save() error {
	kept := m.get()
	data, err := json.Marshal(kept)
	if err != nil || bytes.Equal(data, m.saved) || kept.At.IsZero() {
		return err
	}
	if err = saveAtHome(m.home, m.name, data); err != nil {
		return err
	}
	// A file of standings that is open in a spreadsheet cannot be replaced on Windows, so it is left alone until it has to change.
	if s, folder := kept.Standings, filepath.Join(m.home, standingsFolder); s.Of != 0 && !files.Holds(filepath.Join(folder, filepath.Base(s.File)), []byte(s.CSV)) {
		if err = saveAtHome(folder, filepath.Base(s.File), []byte(s.CSV)); err != nil {
			return fmt.Errorf("%s: %w; close it if it is open", filepath.Join(standingsFolder, s.File), err)
		}
	}
	m.saved = data
	return nil
}
