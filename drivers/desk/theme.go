package desk

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/director/director/internal/graphic"
	"github.com/director/director/internal/text"
)

const maxLogoBytes, maxStylesheetBytes = 2 << 20, 1 << 20

// A theme is a Look made ready to serve, with its files read. It never changes.
type theme struct {
	off map[string]bool
	// classColours is keyed by the class's letters and digits in lower case.
	classColours     map[string]string
	logo, stylesheet asset
	page             pageLook
	// fault says what could not be used.
	fault error
}

// pageLook is the part of a Look that the pages are sent.
type pageLook struct {
	Title      string `json:"title,omitempty"`
	Accent     string `json:"accent,omitempty"`
	Background string `json:"background,omitempty"`
	Text       string `json:"text,omitempty"`
	// Logo and Stylesheet are the files' checksums, by which a page knows to load them again.
	Logo       uint32 `json:"logo,omitempty"`
	Stylesheet uint32 `json:"stylesheet,omitempty"`
}

// An asset is one of the league's files.
type asset struct {
	mediaType string
	data      []byte
}

func (a asset) serve(w http.ResponseWriter, r *http.Request) {
	if a.data == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", a.mediaType)
	_, _ = w.Write(a.data) // a page that has gone needs no answer
}

// loadTheme does without any value or file that it cannot use.
func loadTheme(l Look) *theme {
	t := &theme{off: map[string]bool{}, classColours: map[string]string{}}
	for name, on := range l.Graphics {
		if id, err := graphic.Find(name); err == nil && !on {
			t.off[id] = true
		}
	}
	var logoFault, stylesheetFault error
	if l.Logo != "" {
		t.logo, logoFault = loadAsset("logo", l.Logo, logoType(l.Logo), readLogo)
	}
	if l.Stylesheet != "" {
		t.stylesheet, stylesheetFault = loadAsset("stylesheet", l.Stylesheet, stylesheetType(l.Stylesheet), readStylesheet)
	}
	t.fault = errors.Join(logoFault, stylesheetFault)
	t.page = pageLook{
		Title: text.Line(l.Title, 80), Accent: colour(l.Accent), Background: colour(l.Background), Text: colour(l.Text),
		Logo: crc32.ChecksumIEEE(t.logo.data), Stylesheet: crc32.ChecksumIEEE(t.stylesheet.data),
	}
	for class, value := range l.Classes {
		t.classColours[text.Squash(class)] = colour(value)
	}
	return t
}

func loadAsset(what, path, mediaType string, read func(io.Reader) ([]byte, error)) (asset, error) {
	unusable := func(cause error) error {
		if inPath, ok := errors.AsType[*os.PathError](cause); ok {
			cause = inPath.Err
		}
		return fmt.Errorf("the %s %s cannot be used: %w; choose another file", what, text.Line(path, 200), cause)
	}
	if mediaType == "" {
		return asset{}, unusable(errors.New("it is the wrong kind of file"))
	}
	file, err := os.Open(path)
	if err != nil {
		return asset{}, unusable(err)
	}
	defer file.Close()
	data, err := read(file)
	if err != nil {
		return asset{}, unusable(err)
	}
	return asset{mediaType, data}, nil
}

func readLogo(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxLogoBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxLogoBytes:
		return nil, fmt.Errorf("larger than the limit of %d KiB", maxLogoBytes>>10)
	case !strings.HasPrefix(http.DetectContentType(data), "image/") && !bytes.Contains(data, []byte("<svg")):
		return nil, errors.New("it is not a picture")
	}
	return data, nil
}

func readStylesheet(r io.Reader) ([]byte, error) { return text.ReadAll(r, maxStylesheetBytes) }
