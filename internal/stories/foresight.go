package stories

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A pass is seen whole from passLeadSec before the cars change places to passClearSec after.
const passLeadSec, passClearSec = 1.2, 1.4

// addComingPasses uses foresight. A pass that is known to be coming is worth its
// own stake and that of the best run of later ones that could be seen after it.
func (m *Ranking) addComingPasses() {
	var coming []phase.Event
	for _, e := range m.Ahead {
		if e.Kind == phase.EventPass && e.Time > m.Now-passClearSec && m.Car(e.Car) != nil && m.Car(e.Other) != nil {
			coming = append(coming, e)
		}
	}
	slices.SortStableFunc(coming, func(a, b phase.Event) int { return cmp.Compare(a.Time, b.Time) })
	worth := make([]float64, len(coming))
	for i, e := range slices.Backward(coming) {
		cars, fromHere := []string{e.Car, e.Other}, m.MetresApart(m.Shot().Car, e.Car)
		freeAt := m.Now + minStorySec
		if m.Last != nil && fromHere < nearM {
			freeAt -= m.PlaceSec()
		}
		for j, later := range coming[i+1:] {
			apart, cutAt := m.MetresApart(e.Car, later.Car), later.Time-passLeadSec
			if apart < inFrameM || cutAt > e.Time+passClearSec && (apart < nearM || cutAt > freeAt) {
				worth[i] = max(worth[i], worth[i+1+j])
			}
		}
		worth[i] += stake(e.Place)
		if e.Time-m.Now >= passLeadSec || m.OnAir(cars) || fromHere <= inFrameM {
			story := m.add(sequence.StoryBattle, 2*passScore*worth[i], cars...)
			story.Event, story.Time = phase.EventPass, e.Time
		}
	}
}
