package words

import (
	"slices"
	"strconv"

	"github.com/director/director/phase"
)

// ruled tells a ruling from every other of the evening. The session in the picture counts as zero.
type ruled struct {
	session, id int64
	car         string
	undone      bool
}

// passOver counts the rulings that a session has when it is first seen as told. They are from before a restart, or were told while it ran.
func (a *Announcer) passOver(session int64, rulings []phase.Ruling) {
	if seen := (ruled{session: session}); !a.rulings[seen] {
		a.rulings[seen] = true
		for _, r := range rulings {
			a.rulings[ruled{session, r.ID, r.Car, r.Undone}] = true
		}
	}
}

// ruling calls each decision of the stewards, and the undoing of one that was called. One on an earlier session names that, and the driver of that time.
func (n *newsroom) ruling() Cue {
	if cue := n.newRuling(0, n.Race.Rulings); cue.Topic != "" {
		return cue
	}
	for at := range n.Earlier {
		s := &n.Earlier[at]
		cue := n.newRuling(s.ID, s.Rulings)
		if cue.Topic == "" {
			continue
		}
		car := phase.Car{Number: cue.Cars[0]}
		if s.Timed != nil {
			if i := slices.IndexFunc(s.Timed.Cars, func(p phase.Placing) bool { return p.Number == car.Number }); i >= 0 {
				car.Driver = s.Timed.Cars[i].Driver
			}
		}
		cue.Facts["target.name"], cue.Facts["target.number"] = n.Name(&car), car.Number
		cue.Opening = n.part("ruling-earlier", "${detail}", Plain(n.Earlier.Name(at), 60))
		return cue
	}
	return Cue{}
}

func (n *newsroom) newRuling(session int64, rulings []phase.Ruling) Cue {
	for _, r := range rulings {
		key := ruled{session, r.ID, r.Car, r.Undone}
		if n.rulings[key] || r.Undone && !n.rulings[ruled{session, r.ID, r.Car, false}] {
			continue
		}
		if n.rulings[key] = true; r.Undone {
			return detailed("ruling-undone", "", r.Car)
		}
		cue := detailed("ruling-"+string(r.Kind), r.Reason, r.Car)
		cue.Facts["margin"], cue.InOrder = strconv.FormatFloat(r.Amount, 'f', -1, 64), true
		return cue
	}
	return Cue{}
}
