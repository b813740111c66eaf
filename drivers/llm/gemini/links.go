package gemini

import (
	"fmt"
	"net/url"
	"strings"

	"google.golang.org/genai"
)

const maxLinks = 20

// attachLinks hands videos over as files and pages to the URL context tool,
// which reads the addresses that it finds in the prompt but not YouTube's.
func attachLinks(links []string) (parts []*genai.Part, tools []*genai.Tool, err error) {
	if len(links) > maxLinks {
		return nil, nil, fmt.Errorf("gemini: %d links is more than the limit of %d", len(links), maxLinks)
	}
	for i, link := range links {
		u, err := url.Parse(strings.TrimSpace(link))
		if err != nil || !isWeb(u) || strings.Contains(u.RawQuery, " ") {
			return nil, nil, fmt.Errorf("gemini: link %d must look like https://host/page, with no password in it", i+1)
		}
		if isYouTube(u) {
			parts = append(parts, genai.NewPartFromURI(u.String(), "video/mp4"))
			continue
		}
		parts = append(parts, genai.NewPartFromText("Source: "+u.String()+"\n"))
		tools = []*genai.Tool{{URLContext: &genai.URLContext{}}}
	}
	return parts, tools, nil
}

func isYouTube(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	return host == "youtu.be" || host == "youtube.com" || strings.HasSuffix(host, ".youtube.com")
}

// unreadLink returns a page that the model answered without, or nil.
func unreadLink(answer *genai.Candidate) *genai.URLMetadata {
	if answer.URLContextMetadata == nil {
		return nil
	}
	for _, link := range answer.URLContextMetadata.URLMetadata {
		if link != nil && link.URLRetrievalStatus != genai.URLRetrievalStatusSuccess {
			return link
		}
	}
	return nil
}
