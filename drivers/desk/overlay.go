package desk

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

// An Overlay is the sequence.Device that serves overlay.show and overlay.hide.
// Put it among the Director's devices and in the Desk's [Options].
type Overlay struct {
	// pages counts the open overlay pages.
	pages atomic.Int32
	theme atomic.Pointer[theme]

	mu sync.Mutex
	up map[string]sequence.ShowOverlay
}

// NewOverlay returns an Overlay with every graphic down.
func NewOverlay() *Overlay { return &Overlay{} }

// Intents implements sequence.Device.
func (*Overlay) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowOverlay, sequence.IntentHideOverlay)
}

// Do raises or lowers a graphic. The battle, driver and pit-stop graphics share
// a place on the screen, so that raising one lowers the others.
func (o *Overlay) Do(_ context.Context, step sequence.Step) error {
	if step.Intent != sequence.IntentShowOverlay && step.Intent != sequence.IntentHideOverlay {
		return fmt.Errorf("the overlay does not serve %s", text.Line(step.Intent, 60))
	}
	captions := []string{sequence.OverlayBattle, sequence.OverlayDriver, sequence.OverlayPitStop}
	known := append([]string{sequence.OverlayStandings, sequence.OverlayFlag}, captions...)
	asked := step.Payload.Text("overlayId")
	at := slices.IndexFunc(known, func(id string) bool { return text.Squash(id) == text.Squash(asked) })
	if at < 0 {
		return fmt.Errorf("the overlay has no graphic %q; use one of %s", text.Line(asked, 40), strings.Join(known, ", "))
	}
	id := known[at]

	o.mu.Lock()
	defer o.mu.Unlock()
	if step.Intent == sequence.IntentHideOverlay {
		delete(o.up, id)
		return nil
	}
	if o.up == nil {
		o.up = map[string]sequence.ShowOverlay{}
	}
	if slices.Contains(captions, id) {
		for _, caption := range captions {
			delete(o.up, caption)
		}
	}
	o.up[id] = sequence.ShowOverlay{CarNum: step.Payload.Text("carNum"), OtherCarNum: step.Payload.Text("otherCarNum")}
	return nil
}

// Status is always connected, since a page that opens later shows what is up.
func (o *Overlay) Status() sequence.Status {
	status := sequence.Status{Name: "overlay", Connected: true}
	if o.pages.Load() == 0 {
		status.Problem = "no overlay page is open; add the overlay link to OBS as a browser source"
	}
	return status
}

func (o *Overlay) raised() map[string]sequence.ShowOverlay {
	o.mu.Lock()
	defer o.mu.Unlock()
	return maps.Clone(o.up)
}
