package obs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/director/director/sequence"
)

const (
	// idlePoll finds a frozen OBS and keeps the recording time fresh.
	idlePoll = 500 * time.Millisecond
	// busyPoll is used while something waits for a transition to end.
	busyPoll = 50 * time.Millisecond
)

var errChangingCollection = errors.New("OBS is changing its scene collection; wait for it to finish")

// A session is what we know of OBS during one connection. One goroutine owns
// it and makes every request.
//
// Events come late, or not at all, so they only prompt it to ask OBS what is
// on program. No switch of ours is under way as it asks, so an answer that it
// does not expect is a person's doing.
type session struct {
	device *OBS
	conn   *conn
	jobs   chan func()

	// Events write to these.
	wake               chan struct{}
	changingCollection atomic.Bool
	transition         transitionWatch
	speech             playbackWatch

	scenes       []string
	program      string
	manual       int
	recordingSec float64
	// held is the switch that waits for the end of a transition.
	held *sequence.SwitchScene
	owed *loan
	// problem is what went wrong with the latest switch.
	problem string
}

func newSession(device *OBS, owed *loan) *session {
	return &session{
		device: device, owed: owed, manual: device.Status().Manual,
		jobs: make(chan func()), wake: make(chan struct{}, 1),
	}
}

// run connects and serves until the connection fails or ctx ends.
func (s *session) run(ctx context.Context) (err error) {
	if s.conn, err = dial(ctx, s.device.url, s.device.password, s.device.timeout, s.onEvent); err != nil {
		return err
	}
	defer s.conn.close()
	for {
		if err := s.tend(); err != nil {
			return err
		}
		poll := idlePoll
		if s.waiting() {
			poll = busyPoll
		}
		if !s.serve(ctx, time.After(poll)) {
			return s.finish()
		}
	}
}

// serve runs jobs until it is time to look at OBS again. It returns false once ctx has ended.
func (s *session) serve(ctx context.Context, poll <-chan time.Time) bool {
	for {
		select {
		case job := <-s.jobs:
			job()
			continue
		case <-s.wake:
		case <-poll:
		case <-s.conn.alive.Done():
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
}

func (s *session) onEvent(e event) {
	switch e.kind {
	case "SceneTransitionStarted":
		s.transition.started(e.TransitionName)
	case "SceneTransitionEnded":
		s.transition.ended()
	case "CurrentSceneCollectionChanging":
		s.changingCollection.Store(true)
	case "CurrentSceneCollectionChanged":
		s.changingCollection.Store(false)
	case "MediaInputPlaybackStarted", "MediaInputPlaybackEnded":
		if e.InputName == SpeechSource {
			s.speech.note(e.kind == "MediaInputPlaybackStarted")
		}
		return
	case "CurrentProgramSceneChanged", "SceneCreated", "SceneNameChanged":
	default:
		// That includes SceneRemoved, which OBS sends for every scene as it exits.
		return
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *session) perform(ctx context.Context, work func(*session) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.changingCollection.Load() {
		return errChangingCollection
	}
	defer s.publish()
	return work(s)
}

// tend catches up with OBS and does what was waiting for a transition to end.
func (s *session) tend() error {
	if s.changingCollection.Load() {
		// A request made now can crash OBS.
		s.program, s.held = "", nil
		s.device.setDown(errChangingCollection)
		return context.Cause(s.conn.alive)
	}
	if _, err := s.readScenes(); err != nil {
		return err
	}
	var recording recordStatus
	if err := s.conn.call("GetRecordStatus", nil, &recording); err != nil {
		return err
	}
	s.recordingSec = 0
	if recording.OutputActive {
		s.recordingSec = recording.OutputDuration / 1000
	}
	if s.waiting() {
		if err := s.advance(); err != nil {
			s.complain(err)
		}
	}
	s.publish()
	return context.Cause(s.conn.alive)
}

func (s *session) waiting() bool { return s.held != nil || *s.owed != loan{} }

// finish leaves OBS on the last scene asked for, with the operator's transition.
func (s *session) finish() error {
	for deadline := time.Now().Add(longestTransition); s.waiting() && time.Now().Before(deadline); time.Sleep(busyPoll) {
		if err := s.tend(); err != nil {
			return err
		}
	}
	return errClosed
}

// readScenes reads the scenes and the program, and reports whether a person has switched.
func (s *session) readScenes() (byHand bool, err error) {
	var list struct {
		CurrentProgramSceneName string
		Scenes                  []struct{ SceneName string }
	}
	if err := s.conn.call("GetSceneList", nil, &list); err != nil {
		return false, err
	}
	var names []string
	for _, scene := range slices.Backward(list.Scenes) {
		names = append(names, scene.SceneName)
	}
	program := cmp.Or(list.CurrentProgramSceneName, s.program)
	// A scene that is gone from the list was renamed or deleted, not left.
	byHand = program != s.program && slices.Contains(names, s.program)
	s.program = program
	s.scenes = slices.DeleteFunc(names, func(name string) bool { return name == CompositionScene })
	if byHand {
		s.held = nil
		s.device.log.Info("OBS was switched by hand", "scene", program)
		s.manual++
	}
	return byHand, nil
}

func (s *session) complain(err error) {
	if s.problem != err.Error() && s.conn.alive.Err() == nil {
		s.problem = err.Error()
		s.device.log.Warn("trouble with OBS", "problem", err)
	}
}

func (s *session) publish() {
	scene := s.program
	if s.held != nil {
		scene = s.held.SceneName
	}
	if scene == CompositionScene {
		scene = ""
	}
	o := s.device
	o.mu.Lock()
	news := o.session == nil
	o.session = s
	o.status = sequence.Status{
		Name: deviceName, Connected: true, Problem: s.problem,
		Scenes: s.scenes, Scene: scene, Manual: s.manual, RecordingSec: s.recordingSec,
	}
	o.mu.Unlock()
	if news {
		o.log.Info("connected to OBS", "address", o.url)
	}
}
