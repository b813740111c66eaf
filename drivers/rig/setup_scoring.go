package rig

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/director/director"
	"github.com/director/director/phase/league"
)

// A scoringChange holds the page's fields of the championship, as they were typed.
type scoringChange struct {
	Points *string `json:"points"`
	// Races has a line such as "Heat: 10, 6, 4" for each race with a table of its own.
	Races              *string `json:"races"`
	PoleBonus          *string `json:"poleBonus"`
	FastestLapBonus    *string `json:"fastestLapBonus"`
	MinDistancePercent *string `json:"minDistancePercent"`
}

func (c scoringChange) applyToLeague(config *director.Config) (err error) {
	l := cmp.Or(config.League, &league.League{})
	if c.Points != nil {
		l.Points, err = league.ParsePoints(*c.Points)
	}
	if c.Races != nil && err == nil {
		l.Races, err = parseRaces(*c.Races)
	}
	err = cmp.Or(err, parseAmount(&l.PoleBonus, c.PoleBonus), parseAmount(&l.FastestLapBonus, c.FastestLapBonus), parseAmount(&l.MinDistancePercent, c.MinDistancePercent))
	if config.League = l; reflect.ValueOf(*l).IsZero() {
		config.League = nil
	}
	return err
}

func parseAmount(amount *float64, typed *string) (err error) {
	if typed == nil {
		return nil
	}
	if *amount, err = strconv.ParseFloat(cmp.Or(strings.TrimSpace(*typed), "0"), 64); err != nil {
		return fmt.Errorf("%.20q is not a number; write one such as 1 or 0.5", *typed)
	}
	return nil
}

func parseRaces(typed string) (races map[string]league.PointsTable, err error) {
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		at := strings.LastIndexAny(line, ":=")
		name := strings.TrimSpace(line[:max(0, at)])
		if name == "" || at == len(line)-1 {
			return nil, fmt.Errorf("%.40q needs a race's name, a colon and its points, as in Heat: 10, 6, 4", line)
		} else if races[name] != nil {
			return nil, fmt.Errorf("%.40q has two tables; keep one", name)
		} else if races == nil {
			races = map[string]league.PointsTable{}
		}
		if races[name], err = league.ParsePoints(line[at+1:]); err != nil {
			return nil, fmt.Errorf("for %.40q, %w", name, err)
		}
	}
	return races, nil
}
