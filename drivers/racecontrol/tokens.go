package racecontrol

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
)

// A storedToken is kept twice: by its hash, for signing in, and in its centre's list.
type storedToken struct {
	api.Token
	Center  string `json:"center"`
	Hash    string `json:"hash"`
	Revoked bool   `json:"revoked,omitempty"`
}

func (h *Handler) tokensByHash() docstore.Table[storedToken] {
	return docstore.Table[storedToken]{Store: h.store, Kind: kindToken}
}

func (h *Handler) tokens(center string) docstore.Table[storedToken] {
	return docstore.Table[storedToken]{Store: h.store, Kind: "token", Center: center}
}

func newSecret() string { return "dir_" + rand.Text() }

// issue adds the writes that make a token.
func (h *Handler) issue(w *writes, center, name, role, secret string) api.Token {
	t := storedToken{Token: api.Token{ID: h.newID("tok"), Name: name, Role: role, CreatedAt: time.Now().UTC()}, Center: center, Hash: digest([]byte(secret))}
	write(w, h.tokensByHash(), t.Hash, 0, t)
	write(w, h.tokens(center), t.ID, 0, t)
	return t.Token
}

func (h *Handler) createToken(ctx context.Context, c *call, in api.TokenRequest) (api.NewToken, error) {
	role := roleNamed(cmp.Or(in.Role, api.RaceDirector))
	if role == "" {
		return api.NewToken{}, refusef(http.StatusBadRequest, "role must be %s, %s or %s", api.Steward, api.Admin, api.RaceDirector)
	}
	if err := invalid(required("name", in.Name, maxName)); err != nil {
		return api.NewToken{}, err
	}
	w, secret := h.writes(), newSecret()
	t := h.issue(w, c.center.ID, strings.TrimSpace(in.Name), role, secret)
	return api.NewToken{Token: t, Secret: secret}, w.commit(ctx)
}

func (h *Handler) listTokens(ctx context.Context, c *call, _ none) ([]api.Token, error) {
	stored, err := h.tokens(c.center.ID).List(ctx, store.Query{})
	list := []api.Token{}
	for _, t := range stored {
		if !t.Revoked {
			list = append(list, t.Token)
		}
	}
	return list, err
}

func (h *Handler) revokeToken(ctx context.Context, c *call, _ none) (none, error) {
	return none{}, retrying(func() error {
		// Writing the centre makes two admins who revoke each other take turns.
		center, version, err := h.centers().Get(ctx, c.center.ID)
		if err != nil {
			return err
		}
		all, err := h.tokens(center.ID).List(ctx, store.Query{})
		if err != nil {
			return err
		}
		at := slices.IndexFunc(all, func(t storedToken) bool { return t.ID == c.PathValue("tokenId") && !t.Revoked })
		if at < 0 {
			return refusef(http.StatusNotFound, "the centre has no such token")
		}
		t := &all[at]
		t.Revoked = true
		if !slices.ContainsFunc(all, func(t storedToken) bool { return t.Role == api.Admin && !t.Revoked }) {
			return refusef(http.StatusConflict, "this is the last %s token; make another first", api.Admin)
		}
		w := h.writes()
		write(w, h.centers(), center.ID, version, center)
		write(w, h.tokensByHash(), t.Hash, store.AnyVersion, *t)
		write(w, h.tokens(center.ID), t.ID, store.AnyVersion, *t)
		return w.commit(ctx)
	})
}

// firstCenterID names the one document of the table "server".
const firstCenterID = "first-center"

func (h *Handler) server() docstore.Table[string] {
	return docstore.Table[string]{Store: h.store, Kind: "server"}
}

func (h *Handler) firstCenter(ctx context.Context) (string, error) {
	id, _, err := h.server().Get(ctx, firstCenterID)
	return id, err
}

// Bootstrap makes the first centre, unless the store has it. Given an
// adminToken that was never used before, it makes that an Admin token of the
// first centre, which is also the way back in when the others are lost. Given
// none, it returns a new one if it made the centre, and otherwise "".
func (h *Handler) Bootstrap(ctx context.Context, adminToken string) (generated string, err error) {
	adminToken = strings.TrimSpace(adminToken)
	if strings.ContainsFunc(adminToken, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errors.New("the admin token must be printable ASCII, as it travels in a header")
	}
	if adminToken != "" && len(adminToken) < 16 {
		h.opts.Logger.Warn("the admin token is short enough to guess; use at least 16 random characters")
	}
	err = retrying(func() error {
		w := h.writes()
		id, err := h.firstCenter(ctx)
		if generated = ""; errors.Is(err, store.ErrNotFound) {
			id = h.found(w, "Race Control")
			if write(w, h.server(), firstCenterID, 0, id); adminToken == "" {
				generated = newSecret()
			}
		} else if err != nil || adminToken == "" {
			return err
		}
		secret := cmp.Or(adminToken, generated)
		if _, err := h.store.Get(ctx, h.tokensByHash().Key(digest([]byte(secret)))); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		h.issue(w, id, "First admin", api.Admin, secret)
		return w.commit(ctx)
	})
	if err != nil {
		return "", fmt.Errorf("making the first centre: %w", err)
	}
	return generated, nil
}

// AddCenter makes another centre, which sees nothing of the others, and returns its id and its first Admin token.
func (h *Handler) AddCenter(ctx context.Context, name string) (id, adminToken string, err error) {
	if err := required("the centre's name", name, maxName); err != nil {
		return "", "", err
	}
	w, adminToken := h.writes(), newSecret()
	id = h.found(w, strings.TrimSpace(name))
	h.issue(w, id, "First admin", api.Admin, adminToken)
	if err := w.commit(ctx); err != nil {
		return "", "", fmt.Errorf("adding a centre: %w", err)
	}
	return id, adminToken, nil
}

func (h *Handler) found(w *writes, name string) (id string) {
	id = h.newID("ctr")
	write(w, h.centers(), id, 0, storedCenter{Center: api.Center{ID: id, Name: name, Version: 1}})
	return id
}
