package corners

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/director/director/internal/loose"
	"github.com/director/director/internal/text"
)

const maxFileBytes = 8 << 20

// Load reads Crew Chief's trackLandmarksData.json, or one track's file of Lovely Sim Racing's track data.
// It leaves out a corner that has no name, or no sensible place.
func Load(path string) ([]Track, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads at most 8 MiB as [Load] does, and calls it name in errors.
func Read(r io.Reader, name string) ([]Track, error) {
	data, err := text.ReadAll(r, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var file struct {
		CrewChief []crewChiefTrack `json:"trackLandmarksData"`
		Name      string           `json:"name"`
		TrackID   string           `json:"trackId"`
		Length    float64          `json:"length"`
		Turns     []lovelyTurn     `json:"turn"`
	}
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s:%d: this is not JSON: %w", name, loose.LineAt(data, broken.Offset), broken)
	}
	if err := loose.DecodeJSON(data, &file, false); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	tracks := []Track{{Names: given(file.TrackID, file.Name), LengthM: file.Length}}
	for _, turn := range file.Turns {
		tracks[0].add(turn.corner())
	}
	for i := range file.CrewChief {
		tracks = append(tracks, file.CrewChief[i].track())
	}
	// A track with no name would be taken for every track.
	if tracks = slices.DeleteFunc(tracks, func(t Track) bool { return len(t.Corners) == 0 || len(t.Names) == 0 }); len(tracks) == 0 {
		return nil, fmt.Errorf("%s names no track with corners; give Crew Chief's trackLandmarksData.json, or a track's file from lovely-track-data", name)
	}
	if err := Validate(tracks); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return tracks, nil
}

func given(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return text.Squash(name) == "" })
}

// add keeps a corner if it is valid. One that has only a number is called by it.
func (t *Track) add(c Corner) {
	if n := number(c.Name); n > 0 {
		c.Name, c.Number = "", n
	}
	if c.Name = text.Line(c.Name, maxNameBytes); c.Name == "" && c.Number > 0 {
		c.Name = "Turn " + strconv.Itoa(c.Number)
	}
	if one := (Track{Metres: t.Metres, Corners: []Corner{c}}); one.validate() == nil {
		t.Corners = append(t.Corners, c)
	}
}

type lovelyTurn struct {
	Name   string   `json:"name"`
	Number int      `json:"number"`
	Start  *float64 `json:"start"`
	End    *float64 `json:"end"`
	Marker *float64 `json:"marker"`
}

func (l lovelyTurn) corner() Corner {
	var unknown float64
	return Corner{Name: l.Name, Number: l.Number, From: *cmp.Or(l.Start, l.Marker, l.End, &unknown), To: *cmp.Or(l.End, l.Marker, l.Start, &unknown)}
}

type crewChiefTrack struct {
	IRacing   string  `json:"irTrackName"`
	ACC       string  `json:"accTrackName"`
	LMU       string  `json:"lmuTrackName"`
	LengthM   float64 `json:"approximateTrackLength"`
	Landmarks []struct {
		Names []string `json:"landmarkNames"`
		Name  string   `json:"landmarkName"`
		Start *float64 `json:"distanceRoundLapStart"`
		End   float64  `json:"distanceRoundLapEnd"`
	} `json:"trackLandmarks"`
}

func (c *crewChiefTrack) track() Track {
	acc, _, _ := strings.Cut(c.ACC, ":")
	t := Track{Names: given(c.IRacing, acc, c.LMU), LengthM: c.LengthM, Metres: true}
	for _, l := range c.Landmarks {
		corner := Corner{From: *cmp.Or(l.Start, &l.End), To: l.End}
		for _, slug := range append(l.Names, l.Name) {
			if n := number(slug); n > 0 {
				corner.Number = n
			} else if corner.Name == "" {
				corner.Name = spelt(slug)
			}
		}
		t.add(corner)
	}
	return t
}

// spelt turns "the_first_chicane" into "the First Chicane".
func spelt(slug string) string {
	words := strings.Fields(strings.ReplaceAll(slug, "_", " "))
	for i, word := range words {
		if letters := []rune(word); word != "the" {
			words[i] = string(unicode.ToUpper(letters[0])) + string(letters[1:])
		}
	}
	return strings.Join(words, " ")
}
