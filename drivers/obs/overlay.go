package obs

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const browserKind = "browser_source"

var errNoBrowser = errors.New("this OBS has no browser source, so it cannot show the overlay; " +
	"some Linux packages leave it out, so install OBS from obsproject.com")

// AddOverlay shows a web page over the whole of each scene, through one browser
// source named [OverlaySource]. Called again, it loads the page afresh, from the
// address given, and adds nothing twice. It fails, having changed nothing, in an
// OBS that was built without browser sources.
func (o *OBS) AddOverlay(ctx context.Context, address string, scenes ...string) error {
	if len(scenes) == 0 {
		return errors.New("name a scene for the overlay")
	}
	return o.within(ctx, func(s *session) error {
		scenes, err := s.nestedFirst(scenes)
		if err != nil {
			return err
		}
		if err := s.ensureOverlaySource(address, scenes[0]); err != nil {
			return err
		}
		return s.showIn(scenes, OverlaySource)
	})
}

// ensureOverlaySource makes the source in a scene, or has the one that exists load the address.
func (s *session) ensureOverlaySource(address, scene string) error {
	var has struct{ InputKinds []string }
	if err := s.conn.call("GetInputKindList", fields{"unversioned": true}, &has); err != nil {
		return err
	}
	if !slices.Contains(has.InputKinds, browserKind) {
		return errNoBrowser
	}
	switch existing, err := s.readSource(OverlaySource); {
	case notFound(err):
	case err != nil:
		return err
	case existing.InputKind != browserKind:
		return fmt.Errorf("OBS has a source named %q that is not a browser source; rename it", OverlaySource)
	case existing.InputSettings.URL == address:
		return s.reload(OverlaySource)
	default:
		return s.conn.call("SetInputSettings", fields{"inputName": OverlaySource, "inputSettings": fields{"url": address}}, nil)
	}
	var canvas struct{ BaseWidth, BaseHeight float64 }
	if err := s.conn.call("GetVideoSettings", nil, &canvas); err != nil {
		return err
	}
	return s.conn.call("CreateInput", fields{
		"sceneName": scene, "inputName": OverlaySource, "inputKind": browserKind,
		"inputSettings": fields{"url": address, "width": canvas.BaseWidth, "height": canvas.BaseHeight},
	}, nil)
}

// ReloadOverlay loads again each browser source, whoever added it, that shows a
// page at one of these addresses. OBS never retries a page that failed, as one
// does when OBS starts before the page's server.
func (o *OBS) ReloadOverlay(ctx context.Context, addresses ...string) error {
	return o.within(ctx, func(s *session) error {
		var list struct{ Inputs []struct{ InputName string } }
		if err := s.conn.call("GetInputList", fields{"inputKind": browserKind}, &list); err != nil {
			return err
		}
		for _, input := range list.Inputs {
			source, err := s.readSource(input.InputName)
			if err == nil && slices.ContainsFunc(addresses, source.showsPage) {
				err = s.reload(input.InputName)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// A browserSource is what we read of an input that may be one.
type browserSource struct {
	InputKind     string
	InputSettings struct{ URL string }
}

func (s *session) readSource(name string) (source browserSource, err error) {
	err = s.conn.call("GetInputSettings", fields{"inputName": name}, &source)
	return source, err
}

// showsPage ignores the query, and takes localhost for 127.0.0.1.
func (b browserSource) showsPage(address string) bool {
	page := func(address string) string {
		u, err := url.Parse(strings.TrimSpace(address))
		if err != nil {
			return address
		}
		return strings.Replace(strings.ToLower(u.Host), "localhost", "127.0.0.1", 1) + u.Path
	}
	return page(b.InputSettings.URL) == page(address)
}

func (s *session) reload(source string) error {
	return s.conn.call("PressInputPropertiesButton", fields{"inputName": source, "propertyName": "refreshnocache"}, nil)
}
