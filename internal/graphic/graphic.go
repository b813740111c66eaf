// Package graphic names the overlay's graphics, for the desk that draws them and the check of a library.
package graphic

import (
	"fmt"
	"strings"

	"github.com/director/director/internal/text"
)

// IDs lists the graphics.
func IDs() []string {
	return strings.Fields("standings intervals places-gained stops flag driver battle chase pit-stop rejoin flying-lap grid up-next " +
		"fastest-lap pole winner results championship title-fight caption replay wipe")
}

// Find returns the proper spelling of a graphic's id. Letter case and punctuation do not matter.
func Find(asked string) (string, error) {
	for _, id := range IDs() {
		if text.Squash(id) == text.Squash(asked) {
			return id, nil
		}
	}
	return "", fmt.Errorf("the overlay has no graphic %q; use one of %s", text.Line(asked, 40), strings.Join(IDs(), ", "))
}
