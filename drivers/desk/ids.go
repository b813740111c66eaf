package desk

import (
	"github.com/director/director/internal/graphic"
	"github.com/director/director/sequence"
)

// The graphics that package sequence has no name for.
const (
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
		{sequence.OverlayDriver, sequence.OverlayBattle, sequence.OverlayPitStop},
		{overlayFastestLap, overlayPole},
		{overlayGrid, overlayResults, overlayChampionship},
	}
}
