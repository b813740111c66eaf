package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/text"
)

const roleAdmin, roleDirector = "Admin", "RaceDirector"

// roleNamed returns the role with this name in any spelling, or "".
func roleNamed(name string) string {
	for _, role := range []string{roleAdmin, roleDirector} {
		if text.Squash(name) == text.Squash(role) {
			return role
		}
	}
	return ""
}

type user struct {
	UserID      string     `json:"userId"`
	DisplayName string     `json:"displayName"`
	Username    string     `json:"username,omitempty"`
	CenterID    string     `json:"centerId"`
	Roles       []string   `json:"roles"`
	Center      centerName `json:"center"`

	fromIssuer bool
}

type centerName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (u *user) has(role string) bool { return slices.Contains(u.Roles, role) }

func (h *Handler) getUser(_ context.Context, c *call, _ none) (user, error) {
	c.user.Center = centerName{c.center.ID, c.center.Name}
	if c.user.has(roleAdmin) && !c.user.has(roleDirector) {
		c.user.Roles = append(c.user.Roles, roleDirector)
	}
	return c.user, nil
}

func (h *Handler) authenticate(ctx context.Context, header string) (user, error) {
	scheme, secret, _ := strings.Cut(header, " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") || secret == "" {
		return user{}, refusef(http.StatusUnauthorized, "send a token as Authorization: Bearer TOKEN")
	}
	t, _, err := h.tokensByHash().Get(ctx, digest([]byte(secret)))
	switch {
	case err == nil && !t.Revoked:
		return user{UserID: t.ID, DisplayName: t.Name, CenterID: t.Center, Roles: []string{t.Role}}, nil
	case err == nil:
		return user{}, refusef(http.StatusUnauthorized, "the token was revoked; ask an admin for another")
	case !errors.Is(err, store.ErrNotFound):
		// The table's error would name the hash.
		return user{}, cmp.Or(errors.Unwrap(err), err)
	case h.opts.OIDCIssuer != "" && strings.Count(secret, ".") == 2:
		return h.authenticateOIDC(ctx, secret)
	}
	return user{}, refusef(http.StatusUnauthorized, "the token is not known here")
}

func (h *Handler) authenticateOIDC(ctx context.Context, secret string) (user, error) {
	verifier, err := h.issuer.discover(h.ctx, &h.opts)
	if err != nil {
		return user{}, refusef(http.StatusServiceUnavailable, "the OIDC issuer cannot be reached; the server's log says why")
	}
	var claims struct {
		Name     string   `json:"name"`
		Username string   `json:"preferred_username"`
		CenterID string   `json:"centerId"`
		Roles    []string `json:"roles"`
	}
	verified, err := verifier.Verify(ctx, secret)
	if err == nil {
		err = verified.Claims(&claims)
	}
	if err != nil {
		return user{}, refusef(http.StatusUnauthorized, "the token is refused: %s", text.Line(err.Error(), maxName))
	}
	u := user{UserID: verified.Subject, DisplayName: cmp.Or(claims.Name, claims.Username, verified.Subject), Username: claims.Username, CenterID: claims.CenterID, fromIssuer: true}
	for _, name := range claims.Roles {
		// An issuer may have roles for other programs, so these are matched exactly.
		if name == roleAdmin || name == roleDirector {
			u.Roles = append(u.Roles, name)
		}
	}
	if len(u.Roles) == 0 {
		return user{}, refusef(http.StatusForbidden, "the token's roles claim holds neither %s nor %s", roleAdmin, roleDirector)
	}
	if u.CenterID == "" {
		if u.CenterID, err = h.firstCenter(ctx); err != nil && !errors.Is(err, store.ErrNotFound) {
			return user{}, err
		}
	}
	return u, nil
}

// An issuer is discovered at first use, so that the server starts while it is down.
type issuer struct {
	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	err      error
	retryAt  time.Time
}

const issuerWithin = 5 * time.Second

func (i *issuer) discover(ctx context.Context, o *Options) (*oidc.IDTokenVerifier, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.verifier != nil || time.Now().Before(i.retryAt) {
		return i.verifier, i.err
	}
	// Keys are fetched seldom, and a kept connection would outlive Close.
	client := &http.Client{Timeout: issuerWithin, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, client), o.OIDCIssuer)
	if i.err = err; err != nil {
		i.retryAt = time.Now().Add(issuerWithin)
		o.Logger.Error("OIDC discovery failed", "cause", err)
		return nil, err
	}
	i.verifier = provider.Verifier(&oidc.Config{ClientID: o.OIDCAudience})
	return i.verifier, nil
}
