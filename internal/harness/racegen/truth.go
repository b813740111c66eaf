package racegen

const (
	settledSec  = 3
	truthLength = 4096
)

// Truth is what really happened, for judging whatever reads the frames.
type Truth struct {
	Passes    []Pass
	Incidents []Incident
	Stops     []Stop
}

// A Stop is a car driving into its stall for service. A tow to the stall is not
// one, nor is parking there after the flag.
type Stop struct {
	// Time is the session time at which Car came to rest, and Seconds how long it stands there.
	Time, Seconds float64
	Car           string
}

// A Pass is a change of class position under green, between two cars at racing
// speed, that stood for three seconds.
type Pass struct {
	// Time is the session time at which Car drew ahead of Passed.
	Time        float64
	Car, Passed string
}

// An Incident is a spin.
type Incident struct {
	// Time is the session time at which Car had slowed to a crawl.
	Time float64
	Car  string
	// Towed is set when the car does not drive away.
	Towed bool
}

// Truth returns the passes, incidents and stops so far, oldest first. It keeps the
// latest 4096 of each, and a pass appears once it has stood.
func (r *Race) Truth() Truth {
	r.settlePasses()
	return Truth{Passes: r.truth.passes.list(), Incidents: r.truth.incidents.list(), Stops: r.truth.stops.list()}
}

type truthLog struct {
	passes    ring[Pass]
	incidents ring[Incident]
	stops     ring[Stop]
	unsettled []swap // oldest first
}

type swap struct {
	Pass
	counts bool
}

// notePass hears of every change in the running order.
func (r *Race) notePass(c, passed *car) {
	if c.class != passed.class || !r.opts.Type.IsRace() {
		return
	}
	r.settlePasses()
	log := &r.truth
	for i, s := range log.unsettled {
		if s.Car == passed.number && s.Passed == c.number {
			log.unsettled = append(log.unsettled[:i], log.unsettled[i+1:]...)
			return
		}
	}
	log.unsettled = append(log.unsettled, swap{Pass{r.now, c.number, passed.number}, r.racing(c) && r.racing(passed)})
}

func (r *Race) settlePasses() {
	log, n := &r.truth, 0
	for ; n < len(log.unsettled) && log.unsettled[n].Time+settledSec <= r.now; n++ {
		if log.unsettled[n].counts {
			log.passes.add(log.unsettled[n].Pass)
		}
	}
	log.unsettled = append(log.unsettled[:0], log.unsettled[n:]...)
}

func (r *Race) noteIncident(c *car) {
	r.truth.incidents.add(Incident{Time: r.now, Car: c.number, Towed: c.fate >= towed})
}

func (r *Race) noteStop(c *car) {
	if c.finished {
		return
	}
	c.served++
	r.truth.stops.add(Stop{Time: r.now, Seconds: c.until - r.now, Car: c.number})
}

// A ring keeps the latest truthLength items.
type ring[T any] struct {
	items  []T
	oldest int
}

func (r *ring[T]) add(item T) {
	if len(r.items) < truthLength {
		r.items = append(r.items, item)
		return
	}
	r.items[r.oldest] = item
	r.oldest = (r.oldest + 1) % truthLength
}

func (r *ring[T]) list() []T {
	return append(append([]T(nil), r.items[r.oldest:]...), r.items[:r.oldest]...)
}
