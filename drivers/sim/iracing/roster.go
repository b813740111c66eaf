package iracing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// iRacing has three integers for a car, and none can stand in for another.
type (
	// A slot is a car's index in the telemetry's arrays.
	slot int
	// A rawNumber encodes a car's number with its leading zeros: "007" is 3007.
	rawNumber int
	// A position is a car's official place, from 1, or 0 for none.
	position int
)

func (s slot) valid() bool { return s >= 0 && s < timing.MaxCars }

// A car is a competitor.
type car struct {
	timing.Entry
	slot slot
	raw  rawNumber
	// shared is set when another car, perhaps the pace car, has the same raw number.
	shared bool
	// tyresListed is set when the session text names this car's compounds.
	tyresListed bool
}

// roster returns the competitors in the order of their slots, each with a number of its own.
func (s *sessionInfo) roster() []car {
	var racers []driver
	var seated [timing.MaxCars]bool
	holders := map[rawNumber]int{}
	for _, d := range s.drivers {
		if d.spectator || !d.slot.valid() || seated[d.slot] {
			continue
		}
		seated[d.slot] = true
		holders[d.raw]++
		if !d.paceCar {
			racers = append(racers, d)
		}
	}
	slices.SortFunc(racers, func(a, b driver) int { return cmp.Compare(a.slot, b.slot) })

	classes, taken := classNames(racers), map[string]bool{"": true}
	tyreClass := s.tyreClass(classes)
	cars := make([]car, len(racers))
	for i, d := range racers {
		entry := timing.Entry{Number: d.number, Driver: d.name, Class: classes[d.class], Model: d.model}
		for taken[entry.Number] {
			entry.Number = fmt.Sprintf("%s-%d", entry.Number, d.slot)
		}
		taken[entry.Number] = true
		// Outside team events iRacing repeats the driver's name as the team's.
		if d.team != d.name {
			entry.Team = d.team
		}
		if d.account > 0 {
			entry.Account = strconv.Itoa(d.account)
		}
		cars[i] = car{Entry: entry, slot: d.slot, raw: d.raw, shared: holders[d.raw] > 1, tyresListed: len(s.tyres) > 0 && d.class == tyreClass}
	}
	return cars
}

// tyreClass is the class whose compounds the session text names. It lists those
// of the user's own car, and an index may mean another tyre in another class.
func (s *sessionInfo) tyreClass(classes map[int]string) int {
	if len(classes) == 1 {
		return slices.Collect(maps.Keys(classes))[0]
	}
	if at := slices.IndexFunc(s.drivers, func(d driver) bool { return d.slot == s.user }); at >= 0 {
		return s.drivers[at].class
	}
	return -1
}

func (s *sessionInfo) tyreName(index int) string {
	for _, t := range s.tyres {
		if t.index == index {
			return t.name
		}
	}
	return ""
}

// classNames gives each class id a name of its own: iRacing's may be missing or repeated.
func classNames(racers []driver) map[int]string {
	given := map[int]string{}
	for _, d := range racers {
		given[d.class] = cmp.Or(given[d.class], d.className)
	}
	uses := map[string]int{}
	for _, name := range given {
		uses[name]++
	}
	names := map[int]string{}
	for id, name := range given {
		if uses[name] > 1 || name == "" && len(given) > 1 {
			name = fmt.Sprintf("%s %d", cmp.Or(name, "Class"), id)
		}
		names[id] = name
	}
	return names
}

func (s *sessionInfo) cameras() []timing.CameraGroup {
	var cameras []timing.CameraGroup
	for _, g := range s.groups {
		cameras = append(cameras, g.CameraGroup)
	}
	return cameras
}

// groupNamed looks a camera up afresh, since the numbers differ from track to track.
func (s *sessionInfo) groupNamed(name string) (group, error) {
	for _, g := range s.groups {
		if strings.EqualFold(g.Name, name) {
			return g, nil
		}
	}
	var names []string
	for _, g := range s.groups {
		names = append(names, g.Name)
	}
	return group{}, fmt.Errorf("iRacing has no camera %q at this track%s", name, text.Suggest(name, names))
}

func (s *sessionInfo) scenic(number int) bool {
	return slices.ContainsFunc(s.groups, func(g group) bool { return g.Number == number && g.scenic })
}
