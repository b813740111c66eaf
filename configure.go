package director

import (
	"fmt"
	"slices"
	"time"

	"github.com/director/director/internal/stage"
)

// configs are the layers of a Director's configuration.
type configs struct {
	// ordered is the Control's, which outranks the Director's own.
	own, ordered Config
	// misfits name what the two ask for and the rig lacks.
	misfits []string
}

func (c *configs) inForce() Config { return c.ordered.Over(c.own) }

// Configure replaces Options.Config. It may be called at any time.
func (d *Director) Configure(c Config) error {
	if err := c.Validate(); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.config.own = c
	d.reconfigure()
	d.carryOut()
	return nil
}

// SetHighlights replaces Options.Highlights. The edit is of the whole race, however late it is asked for.
func (d *Director) SetHighlights(length time.Duration) error {
	if err := checkHighlights(length); length != 0 && err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.loop.SetHighlights(length)
	return nil
}

func (d *Director) reconfigure() {
	c := d.config.inForce()
	d.loop.Configure(c.Setup, c.Style)
	d.loop.Refit()
}

// findMisfits warns of each new misfit once.
func (d *Director) findMisfits() {
	rig := d.loop.Rig()
	misfits := append(d.config.inForce().Misfits(rig), stage.Ownerless(&rig, d.loop.Library())...)
	for _, segment := range rig.Setup.Segments {
		if library := d.loop.Library(); !slices.ContainsFunc(library, func(s PortableSequence) bool { return s.ID == segment.Sequence }) {
			misfits = append(misfits, fmt.Sprintf("the segment %q is not in the library; give the id of one of its sequences", segment.Sequence))
		}
	}
	for _, misfit := range misfits {
		if !slices.Contains(d.config.misfits, misfit) {
			d.opts.Logger.Warn(misfit)
		}
	}
	d.config.misfits = misfits
}
