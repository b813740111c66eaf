package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/executor/scorecard"
)

// openControl chooses who plans, decides and remembers. It asks no server or model anything.
func (r *parts) openControl(ctx context.Context) error {
	set := r.settings
	if set.Server != "" {
		return r.openRemote()
	}
	models, err := set.OpenModels(ctx, r.log)
	if err != nil {
		return err
	}
	opts := &director.LocalOptions{Planner: models.Planner, NewExecutor: models.NewExecutor}
	if set.DB != "" {
		db, err := sqlite.Open(ctx, set.DB)
		if err != nil {
			return fmt.Errorf("the database: %w", err)
		}
		r.closers = append(r.closers, db)
		opts.Store, opts.Session = db, time.Now().UTC().Format("20060102-150405-")+rand.Text()[:8]
	}
	r.local = director.NewLocal(opts)
	r.options.Control = r.local
	if models.Planner == nil && set.Notes+set.Summary != "" {
		r.log.Warn("only a model reads the notes and the summary; choose one, or set the style in the config file")
	}
	return set.brief(r.local)
}

func (r *parts) openRemote() error {
	set := r.settings
	if set.Secrets.ServerToken == "" {
		return errors.New("a server needs a token in DIRECTOR_TOKEN; an admin makes one in Race Control")
	}
	opts := client.Options{Force: set.Force, Demo: set.demo(), Logger: r.log}
	if set.demo() && !r.launch.WatchOnly && !r.launch.SelfTest {
		r.log.Warn("this is a demo, so Race Control keeps it out of the session's history; for a race, choose a simulator")
	} else if set.Home != "" {
		opts.Outbox = filepath.Join(set.Home, "unsent")
	}
	remote, err := client.New(set.Server, set.Session, set.Secrets.ServerToken, &opts)
	r.options.Control = remote
	return err
}

// shareScorecard gives Race Control, if the rig has joined it, the result and the figures of the broadcast.
func (r *parts) shareScorecard(score *scorecard.Recorder) {
	if remote, joined := r.options.Control.(*client.Client); joined {
		remote.ShareScorecard(score)
	}
}

// probeServer reads the session. Checking in would lock out the rig that is to direct it.
func probeServer(ctx context.Context, server, session, token string) error {
	ctx, cancel := context.WithTimeout(ctx, surveyFor)
	defer cancel()
	address := strings.TrimRight(strings.TrimSpace(server), "/") + "/api/sessions/" + url.PathEscape(strings.TrimSpace(session))
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("no answer (%w); start the server or correct -server, or the rig directs by itself", err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusUnauthorized, http.StatusForbidden:
		return errors.New("the token was refused; copy it into DIRECTOR_TOKEN again, or ask an admin for a new one")
	case http.StatusNotFound:
		return fmt.Errorf("there is no session %q; copy -server and -session from the session's page", session)
	}
	return fmt.Errorf("it answered %s; check -server and the server's log", response.Status)
}
