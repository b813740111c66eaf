package acc

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// usualReplaySec is the length of a replay whose step gives none.
const usualReplaySec = 10

// A client is the whole protocol, without a socket or a clock.
type client struct {
	link    *link
	picture picture
	session *session
	track   track
	// needTrack and needEntries are set until the game has answered a request.
	needTrack, needEntries bool
	// publish takes each frame with its session, which is the same pointer until it changes.
	publish func(sim.Update)
}

func newClient(addr string, o Options, send func([]byte), publish func(sim.Update)) client {
	l := &link{addr: addr, options: o, send: send, askedAt: map[byte]time.Time{}}
	return client{link: l, picture: picture{command: l.command}, publish: publish}
}

func (c *client) receive(now time.Time, datagram []byte) {
	m := parse(datagram)
	if r, ok := m.(registration); ok {
		c.link.answered(now, r)
		c.needTrack, c.needEntries = true, true
		c.picture.forget()
	}
	if !c.link.registered {
		return
	}
	if u, ok := m.(sessionUpdate); ok {
		c.takeSession(now, u)
	}
	if c.session == nil {
		return
	}
	switch m := m.(type) {
	case carUpdate:
		if !c.session.takeCar(m, c.track.metres()) {
			c.needEntries = true
		}
		if c.session.complete() {
			c.endBatch()
		}
	case entryList:
		c.session.roster.keep(m.indexes)
		c.needEntries = false
	case entry:
		c.session.roster.enter(m)
	case accident:
		if car := c.session.roster.indexed(m.index); car != nil {
			car.accident = true
		}
	case trackData:
		c.takeTrack(now, m)
	}
}

func (c *client) takeSession(now time.Time, u sessionUpdate) {
	c.link.heardAt, c.link.streaming, c.link.answering = now, true, true
	// In a saved replay the tape is all the timing there is.
	u.replaying = u.replaying && u.key.kind != kindSavedReplay
	if c.session != nil && c.session.late(u) {
		return
	}
	if c.session != nil {
		c.endBatch()
	}
	if c.session == nil || c.session.endedBy(u) {
		c.begin(now, u)
		c.needTrack = true
	}
	c.picture.observe(now, u, c.session.present)
	c.session.beginBatch(now, u)
}

func (c *client) begin(now time.Time, u sessionUpdate) {
	c.session, c.needEntries = newSession(now, u), true
	c.picture.forget()
}

func (c *client) takeTrack(now time.Time, data trackData) {
	t := newTrack(data)
	if published := c.session.published; published != nil && published.Track != t.name {
		c.begin(now, c.session.latest)
	}
	c.track, c.needTrack, c.session.roster.changed = t, false, true
}

func (c *client) endBatch() {
	if u, ok := c.session.endBatch(c.track, !c.needTrack); ok {
		c.publish(u)
	}
}

func (c *client) tick(now time.Time) {
	if c.link.tick(now); !c.link.streaming {
		return
	}
	if c.needEntries {
		c.link.ask(now, kindEntryList)
	}
	if c.needTrack {
		c.link.ask(now, kindTrackData)
	}
	c.picture.resend(now)
}

func (c *client) status(now time.Time) sequence.Status {
	problem := c.link.problem()
	status := sequence.Status{
		Name:      "acc",
		Connected: problem == "",
		Problem:   cmp.Or(problem, c.picture.problem),
		Cameras:   c.track.groups,
		Manual:    c.picture.manual,
		CutSec:    c.picture.cuts.Seconds(),
		SeekSec:   c.picture.replays.Seconds(),
		Seeking:   problem == "" && c.picture.tape.sends > 0,
	}
	if c.picture.replays.Off(now) {
		status.Off, status.Problem = []string{sequence.IntentReplay}, cmp.Or(problem, replaysOff)
	}
	if status.Problem == "" && c.session.roster.overfull {
		status.Problem = fmt.Sprintf("ACC lists more than the limit of %d cars; the rest are left out", timing.MaxCars)
	}
	return status
}

// shown is for a client that is connected.
func (c *client) shown() sim.Picture {
	s, seen := c.session, c.picture.seen
	shown := sim.Picture{Camera: seen.view.camera.group(), Live: !seen.replaying, Speed: 1, OneSpeed: true, Time: s.clock.time, TapeSec: s.clock.tapeSec()}
	for _, car := range s.roster.cars {
		if car.index == seen.view.car {
			shown.Car = car.number
		}
		if car.live && s.batch-car.heardIn <= awaitedBatches {
			shown.Cars = append(shown.Cars, car.number)
		}
	}
	return shown
}

func (c *client) do(now time.Time, step sequence.Step) error {
	if problem := c.link.problem(); problem != "" {
		return errors.New(problem)
	}
	switch step.Intent {
	case sequence.IntentShowLiveCam:
		return c.show(now, step)
	case sequence.IntentReplay:
		return c.replay(now, step)
	case sequence.IntentReturnToLive:
		c.picture.returnToLive(now)
		return nil
	}
	return fmt.Errorf("the game cannot do %q", step.Intent)
}

func (c *client) show(now time.Time, step sequence.Step) error {
	shot, err := sequence.Decode[sequence.ShowLiveCam](step)
	if err != nil {
		return err
	}
	if shot.CarNum == "" {
		return errors.New("the shot names no car")
	}
	v, err := c.view(shot.CarNum, shot.CamGroup)
	if err == nil {
		c.picture.show(now, v)
	}
	return err
}

func (c *client) replay(now time.Time, step sequence.Step) error {
	if c.picture.replays.Off(now) {
		return errors.New(replaysOff)
	}
	replay, err := sequence.Decode[sequence.Replay](step)
	if err != nil {
		return err
	}
	v, err := c.view(replay.CarNum, replay.CamGroup)
	if err != nil {
		return err
	}
	start, err := c.session.clock.tapeTime(replay.SessionTime)
	if err == nil {
		c.picture.replay(now, start, cmp.Or(max(replay.DurationMs, 0)/1000, usualReplaySec), v)
	}
	return err
}

// view finds a car and a camera, either of which may be empty.
func (c *client) view(number, cameraName string) (view, error) {
	v := view{car: noCar}
	if number != "" {
		car := c.session.roster.numbered(number)
		if car == nil {
			return v, fmt.Errorf("no car in the session has the number %q", number)
		}
		v.car = car.index
	}
	var err error
	if cameraName != "" {
		v.camera, err = c.track.camera(cameraName)
	}
	return v, err
}
