package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/store/sqlite"
)

// openControl chooses who plans, decides and remembers. It asks no server or model anything.
func (r *rig) openControl(ctx context.Context) error {
	f := r.flags
	models, err := f.model.Open(ctx, r.log)
	if err != nil {
		return err
	}
	opts := models.LocalOptions()
	if f.db != "" {
		db, err := sqlite.Open(ctx, f.db)
		if err != nil {
			return fmt.Errorf("-db: %w", err)
		}
		r.closers = append(r.closers, db)
		opts.Store, opts.Session = db, time.Now().UTC().Format("20060102-150405-")+rand.Text()[:8]
	}
	r.local = director.NewLocal(opts)
	r.options.Control = r.local
	return f.briefing.Load(r.local, models, r.log)
}
