package rig

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/rig/internal/files"
)

const (
	// forgetAfter tells a restart from the next race night, which begins in Auto with the config's drivers.
	forgetAfter = 6 * time.Hour
	// refreshEvery keeps the file young during a long race, and retries after a failure.
	refreshEvery = time.Minute
	lastSaveWait = 2 * time.Second
)

var errNoHome = errors.New("this user has no directory for settings; name one in DIRECTOR_HOME")

func saveAtHome(home, name string, data []byte) error {
	if home == "" {
		return errNoHome
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	return files.Replace(filepath.Join(home, name), data, 0o600)
}

func readAtHome(home, name string) []byte {
	if home == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(home, name)) // without it the rig starts afresh
	return data
}

// lastingToken returns this user's desk token, which is made once so that the
// overlay's address in OBS stays good. After an error it serves for this run only.
func lastingToken(home string) (string, error) {
	const name = "desk-token"
	if token := strings.TrimSpace(string(readAtHome(home, name))); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, saveAtHome(home, name, []byte(token+"\n"))
}

// A keeper saves one file in the rig's home, in the background.
type keeper struct {
	// holds says what is in the file.
	home, name, holds      string
	changed, closing, done chan struct{}
	fault                  atomic.Pointer[error]
}

// newKeeper names a file of some kind after its broadcast: the config file or, with none, the race.
func newKeeper(set *Settings, kind, holds string) *keeper {
	broadcast := set.Sim + "\n" + set.Session
	if set.path != "" {
		broadcast, _ = filepath.Abs(set.path) // it fails only without a working directory
	}
	sum := sha256.Sum256([]byte(broadcast))
	return &keeper{
		home: set.Home, name: fmt.Sprintf("%s-%x.json", kind, sum[:6]), holds: holds,
		changed: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
}

// nudge asks for a save, and never waits.
func (k *keeper) nudge() {
	select {
	case k.changed <- struct{}{}:
	default:
	}
}

func (k *keeper) problem() string {
	if fault := k.fault.Load(); fault != nil && *fault != nil {
		return fmt.Sprintf("a restart would forget %s, since they cannot be saved in %q: %v", k.holds, k.home, *fault)
	}
	return ""
}

func (k *keeper) keepSaved(save func() error) {
	defer close(k.done)
	for {
		k.fault.Store(new(save()))
		select {
		case <-k.changed:
		case <-time.After(refreshEvery):
		case <-k.closing:
			k.fault.Store(new(save()))
			return
		}
	}
}

// close saves once more, unless the drive has stalled.
func (k *keeper) close() {
	close(k.closing)
	select {
	case <-k.done:
	case <-time.After(lastSaveWait):
	}
}

// An operatorMemory keeps the mode and the featured drivers across a restart.
type operatorMemory struct {
	*keeper

	mu       sync.Mutex
	operator director.Operator
	// worthSaving is false until the operator has done something, so that most runs write nothing.
	worthSaving bool
	// testing is set while the self-test has the director Off, which a restart should not remember.
	testing atomic.Bool
}

type remembered struct {
	At       time.Time         `json:"at"`
	Operator director.Operator `json:"operator"`
}

// recall finds what the last run of the same broadcast left.
func recall(set *Settings) *operatorMemory {
	m := &operatorMemory{keeper: newKeeper(set, "operator", "the mode and the featured drivers")}
	var last remembered
	if json.Unmarshal(readAtHome(m.home, m.name), &last) == nil && time.Since(last.At) < forgetAfter {
		m.operator, m.worthSaving = last.Operator, true
	}
	go m.keepSaved(m.save)
	return m
}

func (m *operatorMemory) get() director.Operator {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.operator
}

// set never waits, so the Director's loop may call it.
func (m *operatorMemory) set(operator director.Operator) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.testing.Load() && operator.Mode == director.Off {
		operator.Mode = m.operator.Mode
	}
	m.operator, m.worthSaving = operator, true
	m.nudge()
}

func (m *operatorMemory) save() error {
	m.mu.Lock()
	now, worthSaving := remembered{time.Now(), m.operator}, m.worthSaving
	m.mu.Unlock()
	if !worthSaving {
		return nil
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return saveAtHome(m.home, m.name, data)
}

// describeOperator words what differs from a fresh start, or returns "".
func describeOperator(o director.Operator) string {
	var parts []string
	if o.Mode != "" && o.Mode != director.Auto {
		parts = append(parts, fmt.Sprintf("the mode is %s", o.Mode))
	}
	if len(o.Featured) > 0 {
		parts = append(parts, "featured: #"+strings.Join(o.Featured, ", #"))
	}
	if len(o.Unfeatured) > 0 {
		parts = append(parts, "no longer featured: #"+strings.Join(o.Unfeatured, ", #"))
	}
	return strings.Join(parts, "; ")
}
