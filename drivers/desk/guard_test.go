package desk

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
)

// idle returns a Director that is not running, and its Desk.
func idle(t *testing.T, opts *Options) (*director.Director, *Desk) {
	t.Helper()
	race, err := synthetic.New("sprint", 1)
	if err != nil {
		t.Fatal(err)
	}
	d, err := director.New(race, nil)
	if err != nil {
		t.Fatal(err)
	}
	k := New(d, opts)
	t.Cleanup(func() { k.Close() })
	return d, k
}

func TestWithoutATokenOnlyThisComputerHasControl(t *testing.T) {
	for name, c := range map[string]struct {
		method  string
		headers []string
		want    int
	}{
		"a Stream Deck":      {"POST", nil, 200},
		"the desk's page":    {"POST", []string{"Sec-Fetch-Site", "same-origin", "Origin", "http://127.0.0.1:8080"}, 200},
		"localhost":          {"POST", []string{"Host", "LocalHost:8080"}, 200},
		"IPv6":               {"POST", []string{"Host", "[::1]:8080", "Peer", "[::1]:50000"}, 200},
		"a GET":              {"GET", nil, 405},
		"another computer":   {"POST", []string{"Peer", "192.0.2.7:50000"}, 403},
		"a local proxy":      {"POST", []string{"X-Forwarded-For", "192.0.2.7"}, 403},
		"a rebound name":     {"POST", []string{"Host", "localhost.example.com:8080", "Sec-Fetch-Site", "same-origin"}, 403},
		"another site":       {"POST", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		"a form on a site":   {"POST", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 403},
		"another local port": {"POST", []string{"Origin", "http://127.0.0.1:3000"}, 403},
	} {
		t.Run(name, func(t *testing.T) {
			d, k := idle(t, nil)
			status, body := ask(k, c.method, "/api/mode?to=off", "", c.headers...)
			if acted := d.View().Mode == director.Off; status != c.want || acted != (c.want == 200) {
				t.Errorf("status %d (%s), acted %t; want %d", status, body, acted, c.want)
			}
		})
	}
}

func TestAnotherSiteMayLinkButNotLoad(t *testing.T) {
	_, k := idle(t, nil)
	if status, _ := ask(k, "GET", "/", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"); status != 200 {
		t.Errorf("a link gives %d", status)
	}
	if status, _ := ask(k, "HEAD", "/events/desk", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "empty"); status != 403 {
		t.Errorf("a stream gives %d", status)
	}
}

func TestEachLinkOpensOnlyItsOwnPage(t *testing.T) {
	const secret = "s3cret & more"
	d, k := idle(t, &Options{Token: secret + "\r\n"})
	links := k.Links("http://rig.example:8080/")
	query := func(link string) string {
		u, err := url.Parse(link)
		if err != nil {
			t.Fatal(err)
		}
		return "?" + u.RawQuery
	}
	remote := []string{"Peer", "192.0.2.7:50000", "Host", "rig.example:8080"}
	for name, c := range map[string]struct{ query, opens string }{
		"none":       {"?", ""},
		"wrong":      {"?token=s3cret", ""},
		"desk":       {query(links.Desk), "desk commentary stewards overlay monitor preview"},
		"commentary": {query(links.Commentary), "commentary"},
		"stewards":   {query(links.Stewards), "stewards"},
		"overlay":    {query(links.Overlay), "overlay monitor"},
		"monitor":    {query(links.Monitor), "overlay monitor"},
	} {
		check := func(a audience, method, path, more string) {
			status, body := ask(k, method, path+c.query+more, "", remote...)
			want := http.StatusUnauthorized
			if strings.Contains(c.opens, string(a)) {
				want = http.StatusOK
			}
			if status != want || want != http.StatusOK && strings.Contains(body, "s3cret") {
				t.Errorf("token %s: %s %s gives %d %.60q; want %d", name, method, path, status, body, want)
			}
		}
		for _, a := range audiences() {
			check(a, "GET", a.path(), "")
			check(a, "HEAD", "/events/"+string(a), "")
		}
		check(operator, "GET", "/api/links", "")
		check(operator, "POST", "/api/mode", "&to=auto")
		if name != "desk" {
			for control := range k.controls() {
				check(operator, "POST", "/api/"+control, "")
			}
		}
	}
	if status, _ := ask(k, "POST", "/api/mode?to=off", ""); status != http.StatusUnauthorized {
		t.Errorf("this computer gets %d without the token", status)
	}
	if status, _ := ask(k, "POST", "/api/mode?to=off", "", "Authorization", "bearer "+secret); status != 200 || d.View().Mode != director.Off {
		t.Errorf("a bearer token gives %d", status)
	}
}

func TestFilesHaveAStrictPolicy(t *testing.T) {
	_, k := idle(t, nil)
	for path, kind := range map[string]string{"/": "text/html", "/overlay": "text/html", "/web/desk.js": "javascript", "/web/desk.css": "text/css"} {
		r, w := httptest.NewRequest("GET", "http://localhost"+path, nil), httptest.NewRecorder()
		r.RemoteAddr = "127.0.0.1:50000"
		k.ServeHTTP(w, r)
		policy := w.Header().Get("Content-Security-Policy")
		if !strings.Contains(w.Header().Get("Content-Type"), kind) || !strings.Contains(policy, "frame-ancestors 'none'") || !strings.Contains(policy, "script-src 'self';") ||
			strings.Contains(policy, "unsafe") != (path == "/overlay") {
			t.Errorf("%s has the headers %v", path, w.Header())
		}
	}
	for _, path := range []string{"/web/", "/web/..%2Fdesk.go", "/web/missing.js", "/missing"} {
		if status, _ := ask(k, "GET", path, ""); status != 404 && status != 400 {
			t.Errorf("%s gives %d", path, status)
		}
	}
}
