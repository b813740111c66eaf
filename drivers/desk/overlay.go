package desk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director/internal/graphic"
	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

const (
	maxCaptionLength = 200
	// faultLasts is how long a step that could not be obeyed stays in the Status.
	faultLasts = 10 * time.Minute
)

// An Overlay is the sequence.Device that serves overlay.show and overlay.hide.
// Put it among the Director's devices and in the Desk's [Options].
type Overlay struct {
	// pages and monitors count the open pages of each kind.
	pages, monitors atomic.Int32
	theme           atomic.Pointer[theme]

	mu      sync.Mutex
	asked   map[string]request
	fault   error
	faultAt time.Time
}

// A request is what a step has asked of one graphic.
type request struct {
	car, otherCar string
	text, detail  string
}

// NewOverlay returns an Overlay that has been asked for no graphic.
func NewOverlay() *Overlay { return &Overlay{} }

// Intents implements sequence.Device.
func (*Overlay) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowOverlay, sequence.IntentHideOverlay)
}

// Do asks for a graphic, or withdraws the request. Most graphics also come up
// by themselves, which overlay.hide does not prevent: a [Look] turns them off.
// Asking for one withdraws any other that has the same place on the screen.
func (o *Overlay) Do(_ context.Context, step sequence.Step) error {
	if step.Intent != sequence.IntentShowOverlay && step.Intent != sequence.IntentHideOverlay {
		return fmt.Errorf("the overlay does not serve %s", text.Line(step.Intent, 60))
	}
	p := step.Payload
	id, err := graphic.Find(p.Text("overlayId"))
	if err == nil && step.Intent == sequence.IntentHideOverlay {
		o.withdraw(id)
	} else if err == nil {
		err = o.ask(id, request{p.Text("carNum"), p.Text("otherCarNum"), p.Text("text"), p.Text("detail")})
	}
	if err != nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.fault, o.faultAt = err, time.Now()
	}
	return err
}

func (o *Overlay) ask(id string, r request) error {
	r.text, r.detail = text.Line(r.text, maxCaptionLength), text.Line(r.detail, maxCaptionLength)
	if id == overlayCaption && r.text == "" {
		return errors.New(`a caption needs its words in "text"`)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.asked == nil {
		o.asked = map[string]request{}
	}
	for _, place := range sharedPlaces() {
		if slices.Contains(place, id) {
			maps.DeleteFunc(o.asked, func(other string, _ request) bool { return slices.Contains(place, other) })
		}
	}
	o.asked[id] = r
	return nil
}

func (o *Overlay) withdraw(id string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.asked, id)
}

func (o *Overlay) requests() map[string]request {
	o.mu.Lock()
	defer o.mu.Unlock()
	return maps.Clone(o.asked)
}

// Listening reports whether an overlay page is open, in OBS or elsewhere. A monitor does not count.
func (o *Overlay) Listening() bool { return o.pages.Load() > 0 }

// Status is always connected, since a page that opens later shows what is up. Its Problem tells of
// a step that named no graphic, of a Look that cannot be used, and of there being no overlay page open.
func (o *Overlay) Status() sequence.Status {
	var problems []string
	o.mu.Lock()
	if o.fault != nil && time.Since(o.faultAt) < faultLasts {
		problems = append(problems, o.fault.Error())
	}
	o.mu.Unlock()
	if t := o.theme.Load(); t != nil && t.fault != nil {
		problems = append(problems, t.fault.Error())
	}
	if !o.Listening() && o.monitors.Load() == 0 {
		problems = append(problems, "no overlay page is open; add the overlay link to OBS as a browser source")
	}
	return sequence.Status{Name: "overlay", Connected: true, Problem: strings.Join(problems, "\n")}
}
