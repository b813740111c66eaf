package desk

import (
	"fmt"
	"strings"

	"github.com/director/director/internal/text"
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
func OverlayIDs() []string {
	return []string{
		sequence.OverlayStandings, sequence.OverlayFlag, sequence.OverlayDriver, sequence.OverlayBattle, sequence.OverlayPitStop,
		overlayGrid, overlayFastestLap, overlayPole, overlayWinner, overlayResults, overlayChampionship,
		overlayCaption, overlayReplay, overlayWipe,
	}
}

// CheckOverlayID returns an error unless id is one of [OverlayIDs]. Letter case and punctuation do not matter.
func CheckOverlayID(id string) error {
	_, err := overlayID(id)
	return err
}

// overlayID returns the proper spelling of a graphic's id.
func overlayID(asked string) (string, error) {
	for _, id := range OverlayIDs() {
		if text.Squash(id) == text.Squash(asked) {
			return id, nil
		}
	}
	return "", fmt.Errorf("the overlay has no graphic %q; use one of %s", text.Line(asked, 40), strings.Join(OverlayIDs(), ", "))
}

// sharedPlaces groups the graphics that have the same place on the screen.
func sharedPlaces() [][]string {
	return [][]string{
		{sequence.OverlayDriver, sequence.OverlayBattle, sequence.OverlayPitStop},
		{overlayFastestLap, overlayPole},
		{overlayGrid, overlayResults, overlayChampionship},
	}
}
