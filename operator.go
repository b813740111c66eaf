package director

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Mode is how much a Director does by itself. The operator's own calls act in every mode.
type Mode string

// The modes.
const (
	Auto Mode = "auto"
	// Suggest decides as Auto does, for the [View] alone, and moves no device.
	Suggest Mode = "suggest"
	Off     Mode = "off"
)

const (
	// yieldFor is the pause after a person changes scene or camera by hand; holdFor ends a forgotten hold.
	yieldFor, holdFor  = 20 * time.Second, time.Minute
	rememberedFeedback = 50
	// recentSec is how far back "replay that" looks for an event.
	recentSec = 45
)

// desk is what the operator has asked for.
type desk struct {
	mode                  Mode
	yieldUntil, heldUntil time.Duration
	featured, unfeatured  []string
	feedback              []sequence.Feedback
}

// An Operator is what a person has set at the desk, and would want back after a restart.
type Operator struct {
	// Mode is Auto when empty.
	Mode Mode `json:"mode,omitempty"`
	// Featured and Unfeatured are the cars added to the Config's featured ones, and taken from them.
	Featured   []string `json:"featured,omitempty"`
	Unfeatured []string `json:"unfeatured,omitempty"`
}

func (d *Director) operatorChanged() {
	if d.opts.OnOperator != nil {
		d.opts.OnOperator(Operator{Mode: d.mode, Featured: slices.Clone(d.featured), Unfeatured: slices.Clone(d.unfeatured)})
	}
}

// Configure replaces Options.Config, at any time.
func (d *Director) Configure(c Config) error {
	if err := c.Validate(); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.opts.Config = c
	d.refit()
	return nil
}

// Accept puts the sequence that is being suggested on air.
func (d *Director) Accept() error {
	return d.control(func() error {
		if d.current == nil || !d.current.silent {
			return errors.New("nothing is being suggested")
		}
		decision := d.onAir().Decision
		decision.Sequence.ID = d.nextID()
		d.playForOperator(decision, "accepted by the operator")
		return nil
	})
}

// ErrOffAir refuses a control while the Director is not running, or has no race or no camera.
var ErrOffAir = errors.New("the director is not on air; check that the simulator is connected")

// control runs an operator's call inside the loop.
func (d *Director) control(do func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx == nil || d.stopped || !d.hasPicture() {
		return ErrOffAir
	}
	return do()
}

// Take cuts to a car, in its fight if it has one. Control returns when that sequence ends.
func (d *Director) Take(car string) error {
	return d.control(func() error {
		story := sequence.Story{Kind: sequence.StoryField, Cars: []string{car}}
		for _, s := range executor.Stories(d.request()) {
			if s.Subject() == car && s.Kind != sequence.StoryReplay && s.Kind != sequence.StoryScenic {
				story = s
				break
			}
		}
		return d.override(story)
	})
}

// TakeStory cuts to one of the [View]'s stories. Control returns when that sequence ends.
func (d *Director) TakeStory(story sequence.Story) error {
	return d.control(func() error { return d.override(story) })
}

func (d *Director) override(story sequence.Story) error {
	if !slices.Contains(sequence.StoryKinds(), story.Kind) || len(story.Cars) == 0 {
		return errors.New("a story needs a kind and a car; take one from the list")
	}
	for _, number := range story.Cars {
		if car := d.race.Car(number); car == nil {
			return fmt.Errorf("no car has the number %q", number)
		} else if car.Status == phase.Gone && story.Kind != sequence.StoryReplay && number == story.Subject() {
			return fmt.Errorf("car %s is not on the circuit", number)
		}
	}
	if story.Kind == sequence.StoryReplay {
		story.Event = cmp.Or(story.Event, phase.EventIncident)
	}
	decision, err := d.byRules(story)
	if err != nil && story.Kind == sequence.StoryReplay {
		return errors.New("no replay can be played: they are off, or a scene without a role is on program")
	} else if err != nil {
		return err
	}
	if d.current != nil && story.Kind != sequence.StoryReplay && !slices.Contains(d.onAir().Story.Cars, story.Subject()) {
		d.note(sequence.Override, story.Subject())
	}
	d.playForOperator(decision, "taken by the operator")
	return nil
}

func (d *Director) playForOperator(decision sequence.Decision, why string) {
	if decision.Reason != "" {
		why += ": " + decision.Reason
	}
	decision.By, decision.Reason = sequence.ByOperator, why
	d.heldUntil, d.yieldUntil = 0, 0
	d.play(decision, sequence.Overridden)
}

// note turns the operator's verdict on the sequence on air into feedback.
func (d *Director) note(kind sequence.FeedbackKind, wanted string) {
	a := d.onAir()
	if a.By == sequence.ByOperator && d.current.skipped == nil && kind != sequence.Like {
		return
	}
	f := sequence.Feedback{ID: d.nextID(), Kind: kind, TemplateID: a.Sequence.Metadata.TemplateID, Story: a.Story, Wanted: wanted}
	d.feedback = slices.Concat(d.feedback[max(0, len(d.feedback)-rememberedFeedback+1):], []sequence.Feedback{f})
	if len(d.unreported.Feedback) < maxUnreported {
		d.unreported.Feedback = append(d.unreported.Feedback, f)
	}
}

var errNothingOnAir = errors.New("nothing of the director's is on air")

// Hold keeps the shot on air until it is released, a caution comes or a minute has passed.
func (d *Director) Hold(on bool) error {
	return d.control(func() error {
		if d.heldUntil = 0; d.current == nil {
			return errNothingOnAir
		}
		if d.current.extended = on; on {
			d.heldUntil = d.now + holdFor
		}
		return nil
	})
}

// Skip leaves for the best story about other cars, and makes the like of this one rarer.
func (d *Director) Skip() error {
	return d.control(func() error {
		if d.current == nil {
			return errNothingOnAir
		}
		told := d.onAir().Story
		for _, story := range executor.Stories(d.request()) {
			if slices.Contains(told.Cars, story.Subject()) || story.Subject() == d.shot.Car {
				continue
			}
			if decision, err := d.byRules(story); err == nil {
				d.note(sequence.Skip, "")
				if d.current.silent {
					d.play(decision, sequence.Overridden)
				} else {
					d.playForOperator(decision, "the operator skipped")
				}
				d.current.skipped = append(slices.Clip(told.Cars), d.shot.Car)
				return nil
			}
		}
		return errors.New("there is nothing else to show")
	})
}

// Like makes the template and the story on air more likely.
func (d *Director) Like() error {
	return d.control(func() error {
		if d.current == nil {
			return errNothingOnAir
		}
		d.note(sequence.Like, "")
		return nil
	})
}

// Replay replays the latest pass or incident or, when there has been none
// lately, the last seconds of the car on air. [Director.TakeStory] replays any other moment.
func (d *Director) Replay() error {
	return d.control(func() error {
		now := d.pictureTime()
		story := sequence.Story{Kind: sequence.StoryReplay, Cars: []string{d.shot.CameraCar}, Time: now - 6}
		if e := d.race.Last(phase.EventPass, phase.EventIncident); e != nil && now-e.Time < recentSec {
			story.Cars, story.Event, story.Time = []string{e.Car}, e.Kind, e.Time
			if e.Other != "" {
				story.Cars = append(story.Cars, e.Other)
			}
		}
		return d.override(story)
	})
}

// Feature adds a car to the featured ones, or takes it out, for the rest of the broadcast.
func (d *Director) Feature(car string, on bool) error {
	return d.control(func() error {
		if d.race.Car(car) == nil {
			return fmt.Errorf("no car has the number %q", car)
		}
		isCar := func(number string) bool { return number == car }
		d.featured, d.unfeatured = slices.DeleteFunc(d.featured, isCar), slices.DeleteFunc(d.unfeatured, isCar)
		if on {
			d.featured = append(d.featured, car)
		} else {
			d.unfeatured = append(d.unfeatured, car)
		}
		d.refit()
		d.operatorChanged()
		return nil
	})
}

func (d *Director) isUnfeatured(car string) bool { return slices.Contains(d.unfeatured, car) }

// Fire plays a sequence of the library, or a template of the plan, cast from the story on air.
func (d *Director) Fire(id string) error {
	return d.control(func() error {
		err := fmt.Errorf("the library has no sequence %q", id)
		if at := slices.IndexFunc(d.plan.Templates, func(t Template) bool { return t.ID == id }); at >= 0 {
			err = d.fireTemplate(d.plan.Templates[at])
		}
		// One that names its own cars fits no story on air, and is played as written.
		at := slices.IndexFunc(d.library, func(s PortableSequence) bool { return s.ID == id })
		if at < 0 || err == nil {
			return err
		}
		s, _ := sequence.Resolve(d.library[at], sequence.Values{sequence.VarTarget: d.shot.CameraCar, sequence.VarDuration: 8000})
		return d.command(s, "fired by the operator")
	})
}

func (d *Director) fireTemplate(t Template) error {
	r := d.request()
	r.Story = sequence.Story{Kind: t.Stories()[0], Cars: []string{cmp.Or(d.shot.CameraCar, d.race.Cars[0].Number)}, Time: r.Race.Time - 8}
	if d.current != nil && len(d.onAir().Story.Cars) > 0 {
		r.Story.Cars = d.onAir().Story.Cars
	}
	t.Priority, t.Applicability.Conditions = sequence.PriorityNormal, sequence.Conditions{Stories: []sequence.StoryKind{r.Story.Kind}}
	r.Plan.Templates, r.ID = []Template{t}, d.nextID()
	decision, err := executor.Rules{}.Next(d.ctx, r)
	if err != nil || decision.Sequence.Metadata.TemplateID != t.ID {
		return fmt.Errorf("%q cannot be cast from the cars on air; take the cars that it is about first", t.Name)
	}
	decision.Reason = ""
	d.playForOperator(decision, "fired by the operator")
	return nil
}

// command plays a finished sequence from outside. One that changes no picture does not interrupt.
func (d *Director) command(s PortableSequence, why string) error {
	r := d.request()
	s, _, err := r.Gate(sequence.Story{}, sequence.DurationRange{}).Sanitize(s)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(s.Steps, sequence.Step.Picture) {
		d.playAside(s)
		return nil
	}
	s.ID = d.nextID()
	d.playForOperator(sequence.Decision{Sequence: s, Time: r.Race.Time, Phase: phase.Derive(r.Race)}, why)
	return nil
}

// SetMode changes the mode. Leaving Auto ends any replay, and leaves the shot as it is.
func (d *Director) SetMode(mode Mode) error {
	if mode != Auto && mode != Suggest && mode != Off {
		return fmt.Errorf("the mode cannot be %q; use auto, suggest or off", mode)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if mode != d.mode {
		d.end(sequence.Overridden)
		d.answer, d.wanted = nil, ""
	}
	d.mode, d.yieldUntil, d.heldUntil = mode, 0, 0
	d.operatorChanged()
	return nil
}

// yield stands back while a person works the scenes or cameras.
func (d *Director) yield() {
	if d.mode != Auto {
		return
	}
	if wanted := d.race.OnCamera; d.current != nil && wanted != "" && wanted != d.shot.CameraCar {
		d.note(sequence.Override, wanted)
	}
	d.end(sequence.Overridden)
	d.yieldUntil, d.heldUntil, d.ourScene = d.now+yieldFor, 0, ""
	d.answer, d.wanted = nil, ""
	d.watchScene()
}
