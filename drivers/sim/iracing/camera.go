package iracing

import (
	"fmt"
	"slices"
	"time"
)

// blinkSec is an absence after which a cut to the car is refused: iRacing would ignore it.
const blinkSec = 2

// A shot is a camera group on a car.
type shot struct {
	slot  slot
	group int
}

// camera is the shot that was last asked for, and how it is getting on.
type camera struct {
	// want holds until a person chooses otherwise, when wanted is cleared.
	want   shot
	wanted bool
	// pending is set until want is on screen or given up.
	pending bool
	attempt attempt
	// unanswered counts the waits that have run out since iRacing last obeyed, whichever shot they were for.
	unanswered int
	// underway are the commands that may yet take effect, oldest first.
	underway   []sentShot
	upheavalAt time.Time
}

type sentShot struct {
	shot
	at time.Time
}

// resolve finds a shot by its names. An empty one keeps the car or the group.
// A cut must name a car, so with none of the field on screen it takes the first in the world.
func (p *picture) resolve(number, groupName string) (shot, error) {
	want := p.race.now.shot
	if p.camera.pending {
		want = p.camera.want
	}
	if number != "" {
		c, err := p.race.carNumbered(number)
		if err != nil {
			return shot{}, err
		}
		want.slot = c.slot
	} else if _, ok := p.command(want); !ok {
		for i, c := range p.race.cars {
			if _, ok := p.command(shot{slot: c.slot}); ok && p.race.frame.Cars[i].Present {
				want.slot = c.slot
				break
			}
		}
	}
	if groupName != "" {
		g, err := p.race.info.groupNamed(groupName)
		if err != nil {
			return shot{}, err
		}
		want.group = g.Number
	}
	if _, ok := p.command(want); !ok && number != "" {
		return shot{}, fmt.Errorf("car %s shares its number and has no position yet, so iRacing cannot be told which car to show", number)
	}
	return want, nil
}

// command returns the message for a shot, unless none would be sure to find its car. Position zero can mean the pace car.
func (p *picture) command(s shot) (m message, ok bool) {
	i := slices.IndexFunc(p.race.cars, func(c car) bool { return c.slot == s.slot })
	if i < 0 {
		return message{}, false
	}
	if c := p.race.cars[i]; !c.shared {
		return cameraOnNumber(c.raw, s.group), true
	}
	place := p.race.slots[s.slot].position
	return cameraOnPosition(place, s.group), place > 0
}

// show cuts to a car.
func (p *picture) show(number, groupName string) error {
	want, err := p.resolve(number, groupName)
	if err != nil {
		return err
	}
	gone := number != "" && p.race.frame.Time-p.race.slots[want.slot].seenAt > blinkSec+p.delay()
	if gone && !p.tape.replaying && !p.race.info.scenic(want.group) {
		return fmt.Errorf("car %s is not in the world, so iRacing cannot show it", number)
	}
	p.cut(want)
	// A cut hides the jump back from wherever a person or drift has taken the tape.
	if p.tape.strayed {
		p.headForLive()
	}
	return nil
}

func (p *picture) cut(want shot) {
	c := &p.camera
	c.want, c.wanted, c.pending, c.attempt = want, true, true, attempt{}
	p.sendShot()
}

func (p *picture) sendShot() {
	c := &p.camera
	m, ok := p.command(c.want)
	if !ok {
		c.wanted, c.pending = false, false
		return
	}
	c.underway = append(c.underway, sentShot{c.want, p.now})
	p.send(&c.attempt, m)
}

func (p *picture) showing(want shot) bool {
	on := p.race.now.shot
	return on.group == want.group && (on.slot == want.slot || p.race.info.scenic(on.group))
}

// watchCamera works out who changed the shot.
func (p *picture) watchCamera() {
	c, from, to := &p.camera, p.before.shot, p.race.now.shot
	c.underway = slices.DeleteFunc(c.underway, func(s sentShot) bool { return p.now.Sub(s.at) > lateFor })
	if from == to {
		// Picking another camera of the same group shows only in the state.
		picked := p.before.cameraState&^p.race.now.cameraState&autoShots != 0
		if picked && !p.justAsked() && p.now.Sub(c.upheavalAt) >= upheavalFor {
			p.yield()
		}
		return
	}
	// The car and the group may change on different rows.
	ours := slices.IndexFunc(c.underway, func(s sentShot) bool {
		return (to.slot == from.slot || to.slot == s.slot || p.race.info.scenic(s.group)) && (to.group == from.group || to.group == s.group)
	})
	scenic := p.race.info.scenic(to.group)
	switch {
	case ours >= 0:
		p.confirm()
		if p.showing(c.underway[ours].shot) {
			p.cuts.Worked(p.now.Sub(c.underway[ours].at))
			c.underway = slices.Delete(c.underway, 0, ours+1)
		}
	case p.now.Sub(c.upheavalAt) < upheavalFor:
	case p.race.justLeft(from.slot) && (to.slot != from.slot || scenic):
	case to.group == from.group && scenic:
	case c.wanted && to == c.want:
	default:
		p.yield()
	}
	// An older command or iRacing itself has taken the camera from the shot asked for.
	if c.wanted && !c.pending && !p.showing(c.want) {
		c.pending, c.attempt = true, attempt{sentAt: p.now, tries: 1}
	}
}

// yield leaves the camera to the person who has moved it.
func (p *picture) yield() {
	p.manual++
	p.camera.wanted, p.camera.pending = false, false
}

func (p *picture) driveCamera() {
	c := &p.camera
	if c.pending = c.pending && !p.showing(c.want); !c.pending || !c.attempt.due(p.now, resendAfter) {
		return
	}
	// iRacing rightly ignores a cut to a car that is not in the world at the moment on screen.
	if s := c.want.slot; s.valid() && p.race.slots[s].present && !p.race.justLeft(s) && !p.tape.replaying && !p.race.now.playhead.seeking {
		c.unanswered++
		p.dropped = p.dropped || c.unanswered >= maxTries
	}
	if c.pending = c.attempt.tries < maxTries; c.pending {
		p.sendShot()
	}
}
