package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/rig"
)

const (
	day              = 24 * time.Hour
	maxRetentionDays = 36_500
)

type flags struct {
	listen, db, addCenter, backup string
	// services holds the settings of the models and the voice, which are those of a rig.
	services *rig.Settings
	handler  racecontrol.Options
}

func parseFlags(args []string, stderr io.Writer) (*flags, error) {
	f, set := &flags{services: rig.NewSettings()}, flag.NewFlagSet("server", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.listen, "listen", "127.0.0.1:7071", "`address` to serve on")
	set.StringVar(&f.db, "db", "", "SQLite `file` or postgres:// URL (default DIRECTOR_DB, or else race-control.db)")
	set.StringVar(&f.handler.PublicURL, "public-url", "", "`URL` at which rigs reach this server, if it is behind a proxy")
	retention := set.Int("retention-days", 90, "`days` for which history is kept; 0 keeps it for ever")
	set.DurationVar(&f.handler.Lease, "lease", 2*time.Minute, "how long a silent director keeps its session")
	set.StringVar(&f.handler.OIDCIssuer, "oidc-issuer", "", "`URL` of an OIDC issuer whose tokens are admitted too")
	set.StringVar(&f.handler.OIDCAudience, "oidc-audience", "", "`audience` that those tokens must name")
	set.StringVar(&f.services.Speech, "speech", "",
		"`kind` of voice for /api/tts: local, gemini (key in GEMINI_API_KEY) or openai (any compatible server; key in SPEECH_API_KEY)")
	set.StringVar(&f.addCenter, "add-center", "", "add a centre with this `name`, print its admin token and exit")
	set.StringVar(&f.backup, "backup", "", "copy the SQLite database to this new `file` and exit; safe while a server runs")
	f.services.AddFlags(set, "model", "speech-url", "speech-model")
	err := set.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "Usage: server [flags]\nDIRECTOR_ADMIN_TOKEN, if set, becomes an admin token of the first centre.")
		set.SetOutput(stderr)
		set.PrintDefaults()
	}
	f.db = cmp.Or(f.db, os.Getenv("DIRECTOR_DB"), "race-control.db")
	f.handler.Retention = time.Duration(*retention) * day
	speech := strings.ToLower(f.services.Speech)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; -h lists the flags", err)
	case set.NArg() > 0:
		return nil, errors.New("the server takes only flags; -h lists them")
	case f.listen == "":
		return nil, errors.New("-listen needs an address, such as 127.0.0.1:7071")
	case f.backup != "" && f.addCenter != "":
		return nil, errors.New("run -backup and -add-center one at a time")
	case *retention < 0 || *retention > maxRetentionDays:
		return nil, fmt.Errorf("-retention-days must be from 0 to %d", maxRetentionDays)
	case f.handler.Lease < time.Second:
		return nil, errors.New("-lease must be at least 1s")
	case (f.handler.OIDCIssuer == "") != (f.handler.OIDCAudience == ""):
		return nil, errors.New("-oidc-issuer and -oidc-audience go together")
	case !slices.Contains([]string{"", "local", "gemini", "openai"}, speech):
		return nil, fmt.Errorf("-speech cannot be %q; it is local, gemini or openai", speech)
	case f.services.SpeechURL != "" && speech != "openai":
		return nil, errors.New("-speech-url goes with -speech openai")
	case f.services.SpeechModel != "" && (speech == "" || speech == "local"):
		return nil, errors.New("-speech-model goes with -speech gemini or openai")
	}
	return f, nil
}
