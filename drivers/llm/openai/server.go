package openai

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const (
	hostedURL  = "https://api.openai.com/v1"
	chatPath   = "/chat/completions"
	speechPath = "/audio/speech"
)

// A server is the root of an API, and the key that its errors must not show.
type server struct {
	root url.URL
	// keyName says where a user would mend the key.
	key, keyName string
	// hosted is set for OpenAI itself.
	hosted bool
	client *http.Client
}

// newServer takes OPENAI_API_KEY for want of an APIKey: always for OpenAI itself, and for another server if shareKey is set.
func newServer(o *Options, shareKey bool) (*server, error) {
	base, err := url.Parse(strings.TrimSpace(cmp.Or(o.BaseURL, os.Getenv("OPENAI_BASE_URL"), hostedURL)))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil {
		return nil, errors.New("openai: the base URL must look like http://localhost:8080/v1, with no password in it")
	}
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), chatPath), speechPath), "/v1")
	s := &server{
		root:    *base,
		key:     strings.TrimSpace(o.APIKey),
		keyName: "the key that was given for it",
		hosted:  strings.HasSuffix(strings.ToLower(base.Hostname()), ".openai.com"),
		// A redirect would turn the question into a GET, or take it to another host.
		client: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if s.key == "" && (shareKey || s.hosted) {
		s.key, s.keyName = strings.TrimSpace(os.Getenv("OPENAI_API_KEY")), "OPENAI_API_KEY"
	}
	if s.hosted && s.key == "" {
		return nil, errors.New("openai: no API key; set OPENAI_API_KEY, or give the URL of a local server")
	}
	return s, nil
}

func (s *server) endpoint(path string) string {
	address := s.root
	address.Path += path
	return address.String()
}

// ask makes one request, with JSON as its body if any, and returns a response of at most limit bytes.
func (s *server) ask(ctx context.Context, method, path string, question []byte, limit int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.endpoint(path), bytes.NewReader(question))
	if err != nil {
		return nil, s.unreachable(ctx, err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, s.unreachable(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	switch {
	case err != nil:
		return nil, s.unreachable(ctx, err)
	case response.StatusCode != http.StatusOK:
		return nil, s.refused(response, body)
	case len(body) > limit:
		return nil, fmt.Errorf("openai: the response is larger than the limit of %d MiB", limit>>20)
	}
	return body, nil
}
