package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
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
	listen, db, speech, addCenter, backup string
	model                                 *rig.Settings
	handler                               racecontrol.Options
}

func parseFlags(args []string, stderr io.Writer) (*flags, error) {
	f, set := &flags{model: rig.NewSettings()}, flag.NewFlagSet("server", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.listen, "listen", "127.0.0.1:7071", "`address` to serve on")
	set.StringVar(&f.db, "db", "", "SQLite `file` or postgres:// URL (default DIRECTOR_DB, or else race-control.db)")
	set.StringVar(&f.handler.PublicURL, "public-url", "", "`URL` at which rigs reach this server, if it is behind a proxy")
	retention := set.Int("retention-days", 90, "`days` for which history is kept; 0 keeps it for ever")
	set.DurationVar(&f.handler.Lease, "lease", 2*time.Minute, "how long a silent director keeps its session")
	set.StringVar(&f.handler.OIDCIssuer, "oidc-issuer", "", "`URL` of an OIDC issuer whose tokens are admitted too")
	set.StringVar(&f.handler.OIDCAudience, "oidc-audience", "", "`audience` that those tokens must name")
	set.StringVar(&f.speech, "speech", "", "`kind` of voice for /api/tts: local or gemini (key in GEMINI_API_KEY)")
	set.StringVar(&f.addCenter, "add-center", "", "add a centre with this `name`, print its admin token and exit")
	set.StringVar(&f.backup, "backup", "", "copy the SQLite database to this new `file` and exit; safe while a server runs")
	f.model.AddFlags(set, "model")
	err := set.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "Usage: server [flags]\nDIRECTOR_ADMIN_TOKEN, if set, becomes an admin token of the first centre.")
		set.SetOutput(stderr)
		set.PrintDefaults()
	}
	f.db = cmp.Or(f.db, os.Getenv("DIRECTOR_DB"), "race-control.db")
	f.speech, f.handler.Retention = strings.ToLower(f.speech), time.Duration(*retention)*day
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
	case f.speech != "" && f.speech != "local" && f.speech != "gemini":
		return nil, fmt.Errorf("-speech cannot be %q; it is local or gemini", f.speech)
	}
	return f, nil
}
