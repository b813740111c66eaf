package racecontrol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/original"
	"github.com/director/director/internal/text"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

type library = []sequence.PortableSequence

func readSequence(data []byte, name string) (sequence.PortableSequence, error) {
	s, err := sequence.ReadSequence(bytes.NewReader(data), name)
	if err == nil {
		err = fits("the id of "+name, s.ID, maxName)
	}
	return s, err
}

// vet refuses sequences with mistakes, and returns what else was found. If unchecked, mistakes are only returned.
func vet(sequences, within library, unchecked bool) (warnings []string, err error) {
	const mostListed = 20
	var mistakes []error
	for _, s := range sequences {
		s.File = ""
		for _, f := range planner.Check(s, within, nil) {
			if line := text.Line(f.String(), 500); f.Mistake && !unchecked {
				mistakes = append(mistakes, errors.New(line))
			} else {
				warnings = append(warnings, line)
			}
		}
		if len(mistakes) >= mostListed {
			break
		}
	}
	return warnings[:min(len(warnings), mostListed)], invalid(mistakes[:min(len(mistakes), mostListed)]...)
}

// joinLibraries returns first, then the sequences of second that have other ids.
func joinLibraries(first, second library) library {
	var joined library
	have := map[string]bool{}
	for _, s := range slices.Concat(first, second) {
		if !have[s.ID] {
			joined, have[s.ID] = append(joined, s), true
		}
	}
	return joined
}

// editLibrary keeps the library small enough to be exported and imported whole.
func (b *scope) editLibrary(ctx context.Context, edit func(library) (library, error)) error {
	return retrying(func() error {
		center, centerVersion, err := b.h.centers().Get(ctx, b.center.ID)
		if err != nil {
			return err
		}
		sequences, version, err := getOrZero(ctx, b.libraries(), center.ID)
		if err == nil {
			sequences, err = edit(sequences)
		}
		if err != nil {
			return err
		}
		slices.SortFunc(sequences, func(a, b sequence.PortableSequence) int { return cmp.Compare(a.ID, b.ID) })
		center.LibraryRevision++
		w := b.h.writes()
		write(w, b.h.centers(), center.ID, centerVersion, center)
		doc := write(w, b.libraries(), center.ID, version, sequences)
		if len(sequences) > sequence.MaxLibrary || len(doc.Body) >= maxLargeBody || checkShape(doc.Body) != nil {
			return refusef(http.StatusRequestEntityTooLarge, "a library holds at most %d sequences, %d values and %d MiB; delete some",
				sequence.MaxLibrary, maxValues, maxLargeBody>>20)
		}
		return w.commit(ctx)
	})
}

func (h *Handler) exportLibrary(ctx context.Context, c *call, _ none) (library, error) {
	sequences, _, err := getOrZero(ctx, c.libraries(), c.center.ID)
	return orEmpty(sequences), err
}

// sequenceFiles is one sequence or a list of them.
type sequenceFiles []json.RawMessage

func (f *sequenceFiles) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		*f = sequenceFiles{slices.Clone(data)}
		return nil
	}
	return json.Unmarshal(data, (*[]json.RawMessage)(f))
}

func (sequenceFiles) Schema(r huma.Registry) *huma.Schema {
	one := rawJSON[sequence.PortableSequence]{}.Schema(r)
	return &huma.Schema{OneOf: []*huma.Schema{one, {Type: huma.TypeArray, Items: one}}}
}

// importLibrary takes all or none. A dry run answers as an import would, and changes nothing.
func (h *Handler) importLibrary(ctx context.Context, c *call, in sequenceFiles) (api.ImportReply, error) {
	var imported library
	for i, data := range in {
		s, err := readSequence(data, fmt.Sprint("sequence ", i+1))
		if err == nil && indexOf(imported, s.ID) >= 0 {
			err = fmt.Errorf("two sequences have the id %q; give each its own", s.ID)
		}
		if err != nil {
			return api.ImportReply{}, invalid(err)
		}
		imported = append(imported, s)
	}
	var reply api.ImportReply
	err := c.editLibrary(ctx, func(sequences library) (library, error) {
		joined := joinLibraries(imported, sequences)
		warnings, err := vet(imported, joined, c.flag("unchecked"))
		if err != nil {
			return nil, err
		}
		reply = api.ImportReply{Imported: len(imported), Total: len(joined), Warnings: warnings}
		for _, old := range sequences {
			if at := indexOf(imported, old.ID); at >= 0 && fingerprint(old) != fingerprint(imported[at]) {
				reply.Replaced = append(reply.Replaced, old.ID)
			}
		}
		if c.flag("dryRun") {
			return nil, errUnchanged
		}
		return joined, nil
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return reply, err
}

func indexOf(sequences library, id string) int {
	return slices.IndexFunc(sequences, func(s sequence.PortableSequence) bool { return s.ID == id })
}

func (c *call) findSequence(sequences library) (int, error) {
	at := indexOf(sequences, c.PathValue("sequenceId"))
	if at < 0 {
		return 0, refusef(http.StatusNotFound, "the library has no sequence %q", text.Line(c.PathValue("sequenceId"), maxName))
	}
	return at, nil
}

func (h *Handler) getSequence(ctx context.Context, c *call, _ none) (sequence.PortableSequence, error) {
	sequences, err := h.exportLibrary(ctx, c, none{})
	at, missing := c.findSequence(sequences)
	if err = cmp.Or(err, missing); err != nil {
		return sequence.PortableSequence{}, err
	}
	return sequences[at], nil
}

func (h *Handler) putSequence(ctx context.Context, c *call, in rawJSON[sequence.PortableSequence]) (sequence.PortableSequence, error) {
	s, err := readSequence(in.RawMessage, "sequence")
	if err == nil && s.ID != c.PathValue("sequenceId") {
		err = fmt.Errorf("the sequence's id is %q, and the path must end with that", s.ID)
	}
	if err != nil {
		return s, invalid(err)
	}
	return s, c.editLibrary(ctx, func(sequences library) (library, error) {
		joined := joinLibraries(library{s}, sequences)
		_, err := vet(library{s}, joined, c.flag("unchecked"))
		return joined, err
	})
}

func (h *Handler) deleteSequence(ctx context.Context, c *call, _ none) (none, error) {
	return none{}, c.editLibrary(ctx, func(sequences library) (library, error) {
		at, err := c.findSequence(sequences)
		if err != nil {
			return nil, err
		}
		id := sequences[at].ID
		sequences = slices.Delete(sequences, at, at+1)
		for _, s := range sequences {
			if !c.flag("unchecked") && slices.ContainsFunc(s.Steps, func(step sequence.Step) bool { return step.Payload.Text("sequenceId") == id }) {
				return nil, refusef(http.StatusConflict, "%q calls this sequence; change or delete that first", s.ID)
			}
		}
		return sequences, nil
	})
}

func (h *Handler) originalLibrary(ctx context.Context, c *call, _ none) (library, error) {
	sequences, err := h.exportLibrary(ctx, c, none{})
	category := c.URL.Query().Get("category")
	sequences = slices.DeleteFunc(sequences, func(s sequence.PortableSequence) bool {
		return category != "" && !strings.EqualFold(s.Category, category)
	})
	for i := range sequences {
		s := &sequences[i]
		s.Steps, s.Variables = original.Fillable(s.Steps, s.Variables)
	}
	return sequences, err
}

// originalSequence fills what it can, since the client runs the sequence with no values.
func (h *Handler) originalSequence(ctx context.Context, c *call, _ none) (sequence.PortableSequence, error) {
	stored, err := h.getSequence(ctx, c, none{})
	s, _ := sequence.Resolve(stored, nil)
	s.Steps, s.Variables = original.Fillable(original.Steps(s.Steps, nil), stored.Variables)
	return s, err
}
