package director

import "github.com/director/director/phase/league"

// Amend makes or undoes a stewards' ruling, renames a session of the [View]'s Evening, or leaves one out of
// the championship. A Session of zero is the one in the picture. It may be called at any time, also after Run.
func (d *Director) Amend(a league.Amendment) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.carryOut()
	return d.loop.Amend(a)
}
