package desk

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/director/director/internal/graphic"
	"github.com/director/director/internal/text"
)

// A Look is a league's own dress for the overlay. The zero Look shows every
// graphic in the standard colours.
type Look struct {
	// Graphics turns a graphic off with false. Its keys are those of [OverlayIDs]; one left out is on.
	Graphics map[string]bool `json:"graphics,omitempty"`
	// Title names the league or the event above the grid, the results and the championship.
	Title string `json:"title,omitempty"`
	// Logo is the path of a PNG, JPEG, GIF, WebP or SVG file of at most 2 MiB.
	Logo string `json:"logo,omitempty"`
	// Accent, Background and Text are colours such as "#ff8000".
	Accent     string `json:"accent,omitempty"`
	Background string `json:"background,omitempty"`
	Text       string `json:"text,omitempty"`
	// Classes gives a colour to each class that it names.
	Classes map[string]string `json:"classes,omitempty"`
	// Stylesheet is the path of a CSS file of at most 1 MiB, which applies after the overlay's own styles.
	Stylesheet string `json:"stylesheet,omitempty"`
}

// Validate names each value that is wrong. It opens no file: see [Look.CheckFiles].
func (l Look) Validate() error {
	var faults []error
	for _, id := range slices.Sorted(maps.Keys(l.Graphics)) {
		_, err := graphic.Find(id)
		faults = append(faults, err)
	}
	checkColour := func(of, value string) {
		if strings.TrimSpace(value) != "" && colour(value) == "" {
			faults = append(faults, fmt.Errorf(`the colour of %s is %q; write it as "#ff8000"`, of, text.Line(value, 40)))
		}
	}
	checkColour("accent", l.Accent)
	checkColour("background", l.Background)
	checkColour("text", l.Text)
	for _, class := range slices.Sorted(maps.Keys(l.Classes)) {
		checkColour("class "+text.Line(class, 40), l.Classes[class])
	}
	if l.Logo != "" && logoType(l.Logo) == "" {
		faults = append(faults, fmt.Errorf("the logo %q must be a .png, .jpg, .gif, .webp or .svg file", text.Line(l.Logo, 200)))
	}
	if l.Stylesheet != "" && stylesheetType(l.Stylesheet) == "" {
		faults = append(faults, fmt.Errorf("the stylesheet %q must be a .css file", text.Line(l.Stylesheet, 200)))
	}
	return errors.Join(faults...)
}

// CheckFiles reports a logo or a stylesheet that cannot be used.
func (l Look) CheckFiles() error { return loadTheme(l).fault }

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// colour returns a colour as "#rrggbb", or "" if it is none.
func colour(value string) string {
	match := hexColour.FindStringSubmatch(strings.ToLower(strings.TrimSpace(value)))
	if match == nil {
		return ""
	}
	digits := match[1]
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	return "#" + digits
}

// logoType returns the media type of an image file, or "" for any other file.
func logoType(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".png", ".jpeg", ".gif", ".webp":
		return "image/" + extension[1:]
	case ".jpg":
		return "image/jpeg"
	case ".svg":
		return "image/svg+xml"
	}
	return ""
}

// stylesheetType returns the media type of a CSS file, or "" for any other file.
func stylesheetType(path string) string {
	if strings.EqualFold(filepath.Ext(path), ".css") {
		return "text/css; charset=utf-8"
	}
	return ""
}
