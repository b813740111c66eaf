package racecontrol

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

const maxDrivers = 100

func driverID(d *api.SessionDriver) string {
	return cmp.Or(d.DriverID, d.Account, text.Squash(d.DisplayName), d.RigID, d.CarNumber)
}

func tidyDrivers(drivers []api.SessionDriver) error {
	if err := atMost("drivers", len(drivers), maxDrivers); err != nil {
		return err
	}
	for i := range drivers {
		d := &drivers[i]
		d.CarNumber = carNumber(d.CarNumber)
		for _, field := range []*string{&d.DriverID, &d.CarNumber, &d.Account, &d.RigID, &d.OBSSceneID, &d.DisplayName, &d.ShownName} {
			*field = strings.TrimSpace(*field)
			if err := fits(fmt.Sprintf("a field of driver %d", i+1), *field, maxName); err != nil {
				return err
			}
		}
		if d.CarNumber == "" && d.Account == "" && d.RigID == "" {
			return fmt.Errorf("driver %d needs a car number, a rig or an account id", i+1)
		}
		if d.CarNumber != "" && slices.ContainsFunc(drivers[:i], func(o api.SessionDriver) bool { return o.CarNumber == d.CarNumber }) {
			return fmt.Errorf("two drivers have car %q; keep one", d.CarNumber)
		}
	}
	return nil
}

// config is all that the centre and the session set, with scenes by name, but for the league.
func (b *scope) config() director.Config {
	c := director.Config{Style: b.session.Style.Over(b.center.Style)}
	c.Segments = b.session.Segments
	for role, scene := range b.center.SceneRoles {
		if c.Scenes == nil {
			c.Scenes = map[string]string{}
		}
		if name := sceneName(&b.center.Center, scene); name != "" {
			c.Scenes[role] = name
		}
	}
	for _, d := range b.session.Drivers {
		if d.CarNumber != "" || d.Account != "" {
			c.Drivers = append(c.Drivers, sequence.Driver{
				Number: d.CarNumber, Account: d.Account, Name: d.DisplayName, Shown: d.ShownName, Rig: d.RigID,
				Onboard: sceneName(&b.center.Center, d.OBSSceneID), OnboardDelayed: d.OnboardDelayed, Background: d.Background,
			})
		}
	}
	return c
}

type knownDriver struct {
	DriverID    string `json:"driverId"`
	DisplayName string `json:"displayName"`
	Nickname    string `json:"nickname"`
}

func (h *Handler) listDrivers(ctx context.Context, c *call, _ none) ([]knownDriver, error) {
	sessions, err := c.sessions().List(ctx, store.Query{Descending: true, Limit: maxItems})
	known, listed := []knownDriver{}, map[string]bool{}
	for _, s := range sessions {
		for _, d := range s.Drivers {
			if id := driverID(&d); d.DisplayName != "" && !listed[id] {
				known, listed[id] = append(known, knownDriver{id, d.DisplayName, d.DisplayName}), true
			}
		}
	}
	slices.SortFunc(known, func(a, b knownDriver) int { return cmp.Compare(a.DisplayName, b.DisplayName) })
	return known, err
}

type registration struct {
	RigID      string `json:"rigId"`
	DriverName string `json:"driverName"`
}

// registerDriver names the driver in a rig. A rig that has no car yet gets the one that the roster lists under that name.
func (h *Handler) registerDriver(ctx context.Context, c *call, in registration) (api.SessionDriver, error) {
	var seated api.SessionDriver
	rig, name := strings.TrimSpace(in.RigID), strings.TrimSpace(in.DriverName)
	if err := cmp.Or(invalid(required("rigId", rig, maxName), required("driverName", name, maxName)), c.errOver(http.StatusConflict)); err != nil {
		return seated, err
	}
	brief, _, err := getOrZero(ctx, c.briefs(), c.session.ID)
	if err != nil {
		return seated, err
	}
	err = c.edit(ctx, func(s *api.Session, _ *writes) error {
		at := slices.IndexFunc(s.Drivers, func(d api.SessionDriver) bool { return strings.EqualFold(d.RigID, rig) })
		if at < 0 {
			at, s.Drivers = len(s.Drivers), append(s.Drivers, api.SessionDriver{RigID: rig})
		}
		d, before := &s.Drivers[at], s.Drivers[at]
		for _, entry := range brief.Rig.Capabilities.Drivers {
			taken := slices.ContainsFunc(s.Drivers, func(o api.SessionDriver) bool { return o.CarNumber == entry.CarNumber })
			if d.CarNumber == "" && !taken && strings.EqualFold(entry.UserName, name) {
				d.CarNumber = entry.CarNumber
			}
		}
		d.DisplayName, d.ShownName = name, name
		if seated = *d; seated == before {
			return errUnchanged
		}
		s.Version++
		return invalid(tidyDrivers(s.Drivers))
	})
	return seated, err
}
