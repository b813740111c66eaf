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

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/text"
)

var roles = []string{api.Admin, api.RaceDirector, api.Steward}

// directs reports whether a user may do more than a steward.
func directs(u *api.User) bool {
	return slices.Contains(u.Roles, api.Admin) || slices.Contains(u.Roles, api.RaceDirector)
}

// roleNamed returns the role with this name in any spelling, or "".
func roleNamed(name string) string {
	for _, role := range roles {
		if text.Squash(name) == text.Squash(role) {
			return role
		}
	}
	return ""
}

func (h *Handler) getUser(_ context.Context, c *call, _ none) (api.User, error) {
	c.user.Center = api.CenterName{ID: c.center.ID, Name: c.center.Name}
	if slices.Contains(c.user.Roles, api.Admin) && !slices.Contains(c.user.Roles, api.RaceDirector) {
		c.user.Roles = append(c.user.Roles, api.RaceDirector)
	}
	return c.user, nil
}

// authenticate tries the server's own tokens, then the host's users, then the issuer's tokens.
func (h *Handler) authenticate(req *http.Request) (u api.User, ownToken bool, err error) {
	scheme, secret, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") {
		secret = ""
	}
	if secret != "" {
		switch t, _, err := h.tokensByHash().Get(req.Context(), digest([]byte(secret))); {
		case err == nil && !t.Revoked:
			return api.User{UserID: t.ID, DisplayName: t.Name, CenterID: t.Center, Roles: []string{t.Role}}, true, nil
		case err == nil:
			return u, false, refusef(http.StatusUnauthorized, "the token was revoked; ask an admin for another")
		case !errors.Is(err, store.ErrNotFound):
			// The table's error would name the hash.
			return u, false, cmp.Or(errors.Unwrap(err), err)
		}
	}
	if h.opts.Authenticate != nil {
		u, err = h.opts.Authenticate(req)
	}
	switch {
	case err != nil:
	case u.UserID != "":
		// A browser sends a cookie whichever site asks it to.
		if new(http.CrossOriginProtection).Check(req) != nil {
			err = refusef(http.StatusForbidden, "a page of another site may change nothing here")
		}
	case secret == "":
		err = refusef(http.StatusUnauthorized, "send a token as Authorization: Bearer TOKEN")
	case h.opts.OIDCIssuer != "" && strings.Count(secret, ".") == 2:
		u, err = h.authenticateOIDC(req.Context(), secret)
	default:
		err = refusef(http.StatusUnauthorized, "the token is not known here")
	}
	if err == nil {
		err = h.welcome(req.Context(), &u)
	}
	return u, false, err
}

// welcome completes a user whom a host or an issuer vouches for.
func (h *Handler) welcome(ctx context.Context, u *api.User) (err error) {
	u.DisplayName = cmp.Or(u.DisplayName, u.Username, u.UserID)
	// They may have roles for other programs, so these are matched exactly.
	u.Roles = slices.DeleteFunc(slices.Clone(u.Roles), func(role string) bool { return !slices.Contains(roles, role) })
	if len(u.Roles) == 0 {
		return refusef(http.StatusForbidden, "the user's roles, or the token's roles claim, hold none of %s", strings.Join(roles, ", "))
	}
	if u.CenterID == "" {
		if u.CenterID, err = h.firstCenter(ctx); errors.Is(err, store.ErrNotFound) {
			return nil
		}
	}
	return err
}

func (h *Handler) authenticateOIDC(ctx context.Context, secret string) (api.User, error) {
	verifier, err := h.issuer.discover(h.ctx, &h.opts)
	if err != nil {
		return api.User{}, refusef(http.StatusServiceUnavailable, "the OIDC issuer cannot be reached; the server's log says why")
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
		return api.User{}, refusef(http.StatusUnauthorized, "the token is refused: %s", text.Line(err.Error(), maxName))
	}
	return api.User{UserID: verified.Subject, DisplayName: claims.Name, Username: claims.Username, CenterID: claims.CenterID, Roles: claims.Roles}, nil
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
