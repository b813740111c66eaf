package desk

import (
	"github.com/director/director/internal/graphic"
	"github.com/director/director/sequence"
)

// The graphics that package sequence has no name for.
const (
	overlayIntervals    = "intervals"
	overlayGained       = "places-gained"
	overlayStops        = "stops"
	overlayRejoin       = "rejoin"
	overlayFlyingLap    = "flying-lap"
	overlayTitleFight   = "title-fight"
	overlayUpNext       = "up-next"
	overlayGrid         = "grid"
	overlayFastestLap   = "fastest-lap"
	overlayPole         = "pole"
	overlayWinner       = "winner"
	overlayResults      = "results"
	overlayChampionship = "championship"
	overlayCaption      = "caption"
	overlayReplay       = "replay"
	overlayWipe         = "wipe"
)

// OverlayIDs lists the overlay's graphics, as an overlay.show step and a [Look] name them.
func OverlayIDs() []string { return graphic.IDs() }

// sharedPlaces groups the graphics that have the same place on the screen.
func sharedPlaces() [][]string {
	return [][]string{
		lowerThirds(),
		{overlayIntervals, overlayGained, overlayStops},
		{overlayFastestLap, overlayPole},
		{overlayGrid, overlayResults, overlayChampionship},
	}
}

// lowerThirds lists the plates of the car on air.
func lowerThirds() []string {
	return []string{sequence.OverlayDriver, sequence.OverlayBattle, sequence.OverlayChase, sequence.OverlayPitStop, overlayFlyingLap}
}
