package rig

import (
	"context"
	"errors"
	"io"

	"github.com/director/director"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// A Rehearsal is a rig's race and files without its devices, for director.Rehearse or director.Edits.
type Rehearsal struct {
	// Race is read as fast as it is asked for, and is recorded if the settings say so.
	Race    sim.Source
	Options *director.Options

	parts   *parts
	claims  files.Claims
	results files.Results
	created []string
}

// Rehearsal reads the files that the settings name, and claims those to be written. Close it afterwards.
func (r *Rig) Rehearsal(ctx context.Context) (*Rehearsal, error) {
	set := *r.settings.Load()
	set.OBS, set.Speech, set.Discord, set.Server, set.DB = "", "", false, "", ""
	p, err := r.openParts(ctx, &set, Launch{WatchOnly: true, Logger: r.log})
	if err != nil {
		return nil, err
	}
	h := &Rehearsal{Race: p.unpaced, Options: p.options, parts: p, claims: files.Claims{Log: r.log}}
	o, err := p.claim(&h.claims)
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	if h.results = o.results; o.record != nil {
		recording := files.Record(h.Race, o.record)
		recording.Patient, h.Race, p.closers = true, recording, append(p.closers, recording)
	}
	return h, nil
}

// Follow keeps the cut list and the report a few seconds behind score. Call
// finish at the end, with true to write them once more. While nothing has aired, they are left alone.
func (h *Rehearsal) Follow(score *scorecard.Recorder) (finish func(write bool) error) {
	return h.results.Follow(score, nil)
}

// WriteEdit makes the cut list that of some edits, each as a session of its own.
func (h *Rehearsal) WriteEdit(edits ...sequence.Edit) error { return h.results.WriteEdit(edits...) }

// Create claims one more file, which errors call what, on the terms of the others: it overwrites no
// input, and an earlier file is kept beside it. write makes what render gives the whole of it. With no path, write does nothing.
func (h *Rehearsal) Create(what, path string) (write func(render func(io.Writer) error) error, err error) {
	file, err := h.claims.Claim(what, path, append(h.parts.inUse(""), h.created...)...)
	h.created = append(h.created, path)
	return file.Replace, err
}

// Close finishes the recording, and gives the files up. It may be called again.
func (h *Rehearsal) Close() error {
	defer h.claims.Close()
	return h.parts.close()
}
