package desk

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// contentPolicy admits data: addresses so that a league's stylesheet can carry its own fonts and pictures.
func contentPolicy(path string) string {
	const common = "default-src 'none'; script-src 'self'; img-src 'self' data:; font-src data:; connect-src 'self'; " +
		"frame-src 'self'; base-uri 'none'; form-action 'none'; "
	const strict = common + "style-src 'self'; require-trusted-types-for 'script'; "
	switch path {
	case viewers.path(), monitor.path():
		// OBS adds a source's Custom CSS as a style element, which many versions fill through innerHTML.
		return common + "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
	case preview.path():
		return strict + "frame-ancestors 'self'"
	}
	return strict + "frame-ancestors 'none'"
}

// A guard decides who is answered. It sets no cookie, so a browser lends no
// token to another site, and with one a rebound host name gains nothing.
type guard struct{ token string }

// protect keeps other sites out, and other computers unless there is a token.
func (g guard) protect(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy(r.URL.Path))
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		switch {
		case g.token == "" && !fromThisComputer(r):
			http.Error(w, "this desk answers only its own computer; give it a token to open it to others", http.StatusForbidden)
		case g.token == "" && !namesThisComputer(r.Host):
			http.Error(w, "open the desk at localhost or 127.0.0.1, or give it a token", http.StatusForbidden)
		case embeddedElsewhere(r):
			http.Error(w, "another site may link to the desk, but not load it", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// fromThisComputer is false too for what a local proxy says that it passed on.
func fromThisComputer(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().IsLoopback() && r.Header.Get("Forwarded") == "" && r.Header.Get("X-Forwarded-For") == ""
}

// namesThisComputer defeats DNS rebinding, where a stranger's name leads to loopback.
func namesThisComputer(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

// embeddedElsewhere stops another site from using up the streams, which it could open but not read.
func embeddedElsewhere(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
}

// tokenOf derives the other tokens from the operator's, so that their links outlast a restart.
func (g guard) tokenOf(a audience) string {
	if a = a.link(); a == operator {
		return g.token
	}
	mac := hmac.New(sha256.New, []byte(g.token))
	mac.Write([]byte(a))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// only admits the audience's own token and the operator's.
func (g guard) only(a audience, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := r.URL.Query().Get("token")
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			given = strings.TrimSpace(token)
		}
		if g.token != "" && !sameSecret(given, g.token) && !sameSecret(given, g.tokenOf(a)) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this needs the token of the "+string(a.link())+" link; ask the operator for that link", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func sameSecret(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }
