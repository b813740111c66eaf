package desk

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/director/director"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// An eveningSession is one session as the operator and the stewards see it.
type eveningSession struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Current marks the one in the picture. Void is set when it scores nothing, for being LeftOut or for another reason.
	Current bool `json:"current,omitempty"`
	Void    bool `json:"void,omitempty"`
	LeftOut bool `json:"leftOut,omitempty"`
	// Result allows for the Rulings. It is nil until the cars have started.
	Result  *phase.Result `json:"result,omitempty"`
	Rulings []toldRuling  `json:"rulings,omitempty"`
}

type toldRuling struct {
	phase.Ruling
	// Words say what was decided, and against whom.
	Words string `json:"words"`
}

func eveningOf(v *director.View) []eveningSession {
	all := make([]eveningSession, len(v.Evening))
	for at := range v.Evening {
		s := &v.Evening[at]
		all[at] = eveningSession{ID: s.ID, Name: v.Evening.Name(at), Current: s.ID == v.SessionID, Void: v.Evening.Void(at), LeftOut: s.LeftOut, Result: s.Result()}
		for _, r := range s.Rulings {
			all[at].Rulings = append(all[at].Rulings, toldRuling{r, rulingWords(v, s, r, englishLabels())})
		}
	}
	return all
}

// An eveningPart encodes the evening only when it has changed, which is seldom.
type eveningPart struct {
	first   *league.Session
	current int64
	encoded []byte
}

func (p *eveningPart) of(v *director.View) []byte {
	// A changed Evening is always a copy.
	if len(v.Evening) == 0 {
		return []byte("[]")
	} else if p.first != &v.Evening[0] || p.current != v.SessionID {
		*p = eveningPart{&v.Evening[0], v.SessionID, encode(eveningOf(v))}
	}
	return p.encoded
}

func (k *Desk) routeEvening(mux *http.ServeMux) {
	mux.Handle("GET /api/evening", k.guard.only(stewards, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(encode(eveningOf(new(k.director.Glance()))))
	}))
	mux.Handle("POST /api/ruling", k.guard.only(stewards, k.serveControl(control{k.rule, []string{"session", "car", "kind", "amount", "reason"}})))
	mux.Handle("POST /api/undo", k.guard.only(stewards, k.serveControl(control{k.undo, []string{"session", "ruling"}})))
	mux.Handle("POST /api/session", k.guard.only(operator, k.serveControl(control{k.editSession, []string{"session", "name", "counts"}})))
}

// id reads an argument that holds one. It is zero when the argument is not given.
func (a arguments) id(name string) (int64, error) {
	id, err := strconv.ParseInt(a.Get(name), 10, 64)
	if a.Has(name) && (err != nil || id <= 0) {
		return 0, usageError(name + " must be an id from /api/evening")
	}
	return id, nil
}

// amend makes an amendment to the session that the arguments name, or else to the one in the picture.
func (k *Desk) amend(a arguments, change league.Amendment) (err error) {
	if change.Session, err = a.id("session"); err != nil {
		return err
	}
	return k.director.Amend(change)
}

func (k *Desk) rule(a arguments) error {
	amount, err := strconv.ParseFloat(cmp.Or(a.Get("amount"), "0"), 64)
	if err != nil {
		return usageError("amount must be a number, such as 5 or 2.5")
	} else if len(a.cars()) != 1 || a.Get("kind") == "" {
		return usageError("name one car and a kind of ruling, as in ?car=7&kind=seconds&amount=5")
	}
	// Before the start a session has no result to find the car in.
	v, car := k.director.Glance(), a.cars()[0]
	if current := !a.Has("session") || a.Get("session") == fmt.Sprint(v.SessionID); current && v.Race.State.BeforeStart() && v.Race.Car(car) == nil {
		return fmt.Errorf("no car has the number %.20q", car)
	}
	return k.amend(a, league.Amendment{Ruling: &phase.Ruling{Car: car, Kind: phase.RulingKind(a.word("kind")), Amount: amount, Reason: a.Get("reason")}})
}

func (k *Desk) undo(a arguments) error {
	id, err := a.id("ruling")
	if id == 0 {
		return cmp.Or[error](err, usageError("name the ruling by its id from /api/evening, as in ?ruling=1798750000000"))
	}
	return k.amend(a, league.Amendment{Undo: id})
}

func (k *Desk) editSession(a arguments) error {
	var change league.Amendment
	if a.Has("name") {
		change.Name = new(a.Get("name"))
	}
	if counts, err := strconv.ParseBool(a.word("counts")); err == nil {
		change.LeftOut = new(!counts)
	} else if a.Has("counts") || change.Name == nil {
		return usageError("give a name, or say whether the session counts, as in ?name=Feature or ?counts=false")
	}
	return k.amend(a, change)
}

// rulingWords gives a line such as "#7 Ada Quill: 5 s penalty".
func rulingWords(v *director.View, s *league.Session, r phase.Ruling, labels words.Labels) string {
	var driver string
	if car := v.Race.Car(r.Car); car != nil && s.ID == v.SessionID {
		driver = car.Driver
	} else if s.Timed != nil {
		for _, p := range s.Timed.Cars {
			if p.Number == r.Car {
				driver = p.Driver
			}
		}
	}
	label := map[phase.RulingKind]string{
		phase.Investigation: "ruling-investigation", phase.NoAction: "ruling-no-action", phase.Disqualification: "ruling-disqualification",
		phase.SecondsAdded: "ruling-seconds", phase.PlacesDropped: "ruling-places", phase.PointsDocked: "ruling-points",
	}[r.Kind]
	return strings.TrimSpace("#"+r.Car+" "+driver) + ": " + labels.Text(label, r.Amount)
}

// sessionName returns "" for a name that tells the viewer nothing: most nights have no race after the first.
func sessionName(r *phase.RaceContext) string {
	if r.Session.Name == "Race 1" {
		return ""
	}
	return r.Session.Name
}
