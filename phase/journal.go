package phase

import "slices"

// A Journal is the record of one session. Treat it as immutable.
type Journal struct {
	// Number counts the sessions of one source from 1. It is zero in a journal that is taken from a single snapshot.
	Number  int     `json:"number,omitempty"`
	Session Session `json:"session"`
	// From and To are the session times that it covers.
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Result is nil before the start.
	Result *Result `json:"result,omitempty"`
	// Events and Laps are in the order that they became certain. Stops and Stints are in the order that they began.
	Events []Event `json:"events"`
	Laps   []Lap   `json:"laps"`
	Stops  []Stop  `json:"stops"`
	Stints []Stint `json:"stints"`
}

// A Lap is one that a car has completed.
type Lap struct {
	// ID counts the session's laps from 1.
	ID      int    `json:"id"`
	Car     string `json:"car"`
	Driver  string `json:"driver,omitempty"`
	Account string `json:"account,omitempty"`
	// Lap is its number, and Time when it ended.
	Lap  int     `json:"lap"`
	Time float64 `json:"time"`
	// Seconds is zero for a lap that nobody timed. Official is set when the simulator did.
	Seconds  float64 `json:"seconds,omitempty"`
	Official bool    `json:"official,omitempty"`
	// Pit and Caution are set when some of it was run on pit road, or with racing suspended.
	Pit     bool `json:"pit,omitempty"`
	Caution bool `json:"caution,omitempty"`
	// Invalid is set when the simulator does not count its time.
	Invalid bool `json:"invalid,omitempty"`
	// Place and Position are the car's in class and overall as the lap ended.
	Place    int    `json:"place,omitempty"`
	Position int    `json:"position,omitempty"`
	Tyres    string `json:"tyres,omitempty"`
}

// A Stop is one visit to pit road.
type Stop struct {
	// ID is that of its pit-entry event.
	ID  int    `json:"id"`
	Car string `json:"car"`
	// Driver brought the car in, on this Lap and from this Place in class.
	Driver  string `json:"driver,omitempty"`
	Account string `json:"account,omitempty"`
	Lap     int    `json:"lap"`
	Place   int    `json:"place,omitempty"`
	// In and Out are when it entered the lane and left it. Out is zero until it has.
	In  float64 `json:"in"`
	Out float64 `json:"out,omitempty"`
	// StoodSec is zero for a drive-through.
	StoodSec float64 `json:"stoodSec,omitempty"`
	// Tyres are those that it left on.
	Tyres string `json:"tyres,omitempty"`
}

// A Stint is a run of laps by one driver with no stop between them.
type Stint struct {
	// ID is that of its first lap.
	ID      int    `json:"id"`
	Car     string `json:"car"`
	Driver  string `json:"driver,omitempty"`
	Account string `json:"account,omitempty"`
	FromLap int    `json:"fromLap"`
	ToLap   int    `json:"toLap"`
	Tyres   string `json:"tyres,omitempty"`
}

// Journal returns the record of the session so far. It takes time in proportion to the session's length.
func (r *RaceContext) Journal() Journal {
	j := Journal{
		Session: r.Session, From: r.Began, To: r.Time, Result: r.Result(),
		Events: append([]Event{}, r.Events...), Laps: append([]Lap{}, r.Laps...), Stops: r.Stops(),
	}
	best := make(map[string]float64, len(r.Cars))
	for i := range r.Cars {
		best[r.Cars[i].Number] = r.Cars[i].BestLapSec
	}
	for i := range j.Laps {
		l := &j.Laps[i]
		l.Invalid = l.Invalid || l.wasDeleted(best[l.Car], r.Session.Type)
	}
	j.Stints = stintsOf(j.Laps, j.Stops)
	return j
}

// wasDeleted reports whether a lap would be its car's best, had it counted.
func (l *Lap) wasDeleted(bestSec float64, session SessionType) bool {
	errorSec := 0.15
	if l.Official {
		errorSec = 0.002
	} else if session.IsRace() {
		// Our own best lap leaves out the first, and any that was not seen whole.
		return false
	}
	return l.Seconds > 0 && !l.Pit && !l.Caution && (l.Seconds < bestSec-errorSec || bestSec == 0 && !session.IsRace())
}

// Stops returns the visits to pit road so far, in the order that they began.
func (r *RaceContext) Stops() []Stop {
	stops, open := []Stop{}, map[string]int{}
	for i := range r.Events {
		e := &r.Events[i]
		switch at, visiting := open[e.Car]; {
		case e.Kind == EventPitEntry:
			open[e.Car] = len(stops)
			stops = append(stops, Stop{ID: e.ID, Car: e.Car, Driver: e.Driver, Account: e.Account, Lap: e.Lap, Place: e.Place, In: e.Time})
		case e.Kind == EventPitStop && visiting:
			stops[at].StoodSec += e.Seconds
		case e.Kind == EventPitExit && visiting:
			stops[at].Out, stops[at].Tyres = e.Time, e.Detail
			delete(open, e.Car)
		}
	}
	return stops
}

// stintsOf begins a stint with the first lap that ends after a stop does, or that has a new driver.
func stintsOf(laps []Lap, stops []Stop) []Stint {
	leftAt := map[string][]float64{}
	for _, s := range stops {
		if s.StoodSec > 0 && s.Out > 0 {
			leftAt[s.Car] = append(leftAt[s.Car], s.Out)
		}
	}
	stints, open := []Stint{}, map[string]int{}
	for i := range laps {
		l := &laps[i]
		stopped, _ := slices.BinarySearch(leftAt[l.Car], l.Time)
		leftAt[l.Car] = leftAt[l.Car][stopped:]
		at, begun := open[l.Car]
		if !begun || stopped > 0 || stints[at].Driver != l.Driver {
			at, open[l.Car] = len(stints), len(stints)
			stints = append(stints, Stint{ID: l.ID, Car: l.Car, Driver: l.Driver, Account: l.Account, FromLap: l.Lap, Tyres: l.Tyres})
		}
		stints[at].ToLap = l.Lap
	}
	return stints
}
