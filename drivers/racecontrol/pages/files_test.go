package pages_test

import (
	"net/http"
	"strings"
	"testing"
)

type node struct {
	Tag, Text, Href string
	Children        []node
}

// String writes an element as tag(content), and a link as a:address(content).
func (n node) String() string {
	content := n.Text
	for _, child := range n.Children {
		content += child.String()
	}
	if n.Tag == "" || n.Tag == "div" {
		return content
	}
	return strings.TrimSuffix(n.Tag+":"+n.Href, ":") + "(" + content + ")"
}

func TestMarkdownPreviews(t *testing.T) {
	const preview = "POST /api/markdown-previews"
	s := newSite(t, nil)
	for source, want := range map[string]string{
		"":                                    "",
		"\ufeff## Pace\r\nLong\r\n*holds*":    "h2(Pace)p(Long em(holds))",
		"1. **a**  \nb\n2. ~~c~~\n\n---":      "ol(li(strong(a)br()b)li(del(c)))hr()",
		"> - `a\\*&amp;`":                     "blockquote(ul(li(code(a\\*&amp;))))",
		`\*a\* &lt; \&lt; "b" & c`:            `p(*a* < &lt; "b" & c)`,
		"```\n<b>\n```":                       "pre(<b>\n)",
		"|a|b|\n|-|-|\n|1|2|":                 "table(tr(td(a)td(b))tr(td(1)td(2)))",
		"<script>\nalert(1)\n</script>":       "pre(<script>\nalert(1)\n</script>)",
		"a <b>c</b>":                          "p(a <b>c</b>)",
		"[a](https://x.example/?b&amp;c)":     "p(a:https://x.example/?b&c(a))",
		"![a](https://x.example/a.png)":       "p(a:https://x.example/a.png(a))",
		"<https://x.example>":                 "p(a:https://x.example(https://x.example))",
		"[a](JavaScript:alert(1))[b](data:x)": "p(span(a)span(b))",
		"[a](javascript&#58;alert(1))":        "p(span(a))",
		"<javascript://x/%0Aalert(1)>":        "p(span(javascript://x/%0Aalert(1)))",
	} {
		if got := ask[node](s, preview, object{"text": source}).String(); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
	for want, source := range map[string]string{
		"characters": strings.Repeat("a", 20_001),
		"nests":      strings.Repeat(">", 1000),
		"cells":      strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\na", 5000),
	} {
		if status, _, body := s.send(preview, object{"text": source}); status != http.StatusBadRequest || !strings.Contains(string(body), want) {
			t.Errorf("want a refusal that says %q, got %d %.200s", want, status, body)
		}
	}
}

func TestThePageHasAStrictPolicy(t *testing.T) {
	s := newSite(t, nil)
	for _, path := range []string{"/", "/web/page.html", "/web/dom.js", "/web/palette.css"} {
		status, header, _ := s.send("GET "+path, nil)
		if policy := header.Get("Content-Security-Policy"); status != http.StatusOK || !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: status %d with the policy %q", path, status, policy)
		}
	}
	for _, path := range []string{"/web/", "/web/missing.js", "/api/missing"} {
		if status, _, _ := s.send("GET "+path, nil); status != http.StatusNotFound {
			t.Errorf("%s: status %d", path, status)
		}
	}
}
