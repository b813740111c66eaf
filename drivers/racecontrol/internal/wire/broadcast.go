package wire

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase/timing"
)

// Describe takes the track and the drivers from a simulator's session.
func Describe(b *api.Broadcast, s timing.Session) {
	// Sessions come and go on a rig that is left running, and their cars must not pile up.
	if b.Track = s.Track; b.Names == nil || len(b.Names) > timing.MaxCars {
		b.Names = map[string]string{}
	}
	if b.Accounts == nil || len(b.Accounts) > timing.MaxCars {
		b.Accounts = map[string]string{}
	}
	for _, car := range s.Cars {
		if car.Driver != "" {
			b.Names[car.Number] = car.Driver
		}
		if car.Account != "" {
			b.Accounts[car.Account] = car.Number
		}
	}
}

// The limits of an Upload's report page: as it is, and packed so that the whole fits in a request.
const maxPageBytes, maxPackedBytes = 24 << 20, 5 << 19

// An Upload adds to a session's history without a check-in.
type Upload struct {
	director.Report
	// Broadcast is the one that the rest belongs to. Scorecard and Page need it.
	Broadcast api.Broadcast        `json:"broadcast,omitzero"`
	Scorecard *scorecard.Scorecard `json:"scorecard,omitempty"`
	// Page is the rig's report, in HTML. One that is large travels as Packed, in gzip.
	Page   string `json:"page,omitempty"`
	Packed []byte `json:"packed,omitempty"`
}

var errLargePage = fmt.Errorf("the report is over Race Control's limit of %d MiB, or %.1f MiB in gzip, so only the rig has it", maxPageBytes>>20, float64(maxPackedBytes)/(1<<20))

// SetPage gives the upload a report, unless that is too large.
func (u *Upload) SetPage(page []byte) error {
	// JSON may spend six bytes on one of markup.
	if 6*len(page) <= maxPackedBytes {
		u.Page = string(page)
		return nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(page)
	if err = cmp.Or(err, w.Close()); err != nil || len(page) > maxPageBytes || packed.Len() > maxPackedBytes {
		return cmp.Or(err, errLargePage)
	}
	u.Packed = packed.Bytes()
	return nil
}

// Unpack turns Packed into Page.
func (u *Upload) Unpack() error {
	if len(u.Packed) == 0 {
		return nil
	}
	r, err := gzip.NewReader(bytes.NewReader(u.Packed))
	if err != nil {
		return fmt.Errorf("the packed report: %w", err)
	}
	page, err := io.ReadAll(io.LimitReader(r, maxPageBytes+1))
	if len(page) > maxPageBytes {
		return errLargePage
	}
	u.Page = string(page)
	return err
}
