// Package gemini reaches Google's Gemini models, through the Gemini API or
// Vertex AI, for answers and for speech.
//
// It has been tested against a local fake of the service, never the hosted one.
package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"google.golang.org/genai"
)

// The models to use when the operator names none. Google retires models, so
// these values change between releases.
const (
	DefaultPlannerModel  = "gemini-3.8-flash"
	DefaultExecutorModel = "gemini-3.5-flash-lite"
	DefaultSpeechModel   = "gemini-3.8-flash-lite-tts"
)

// maxResponse leaves room for minutes of speech.
const maxResponse = 16 << 20

// Options say where Gemini is and who pays.
type Options struct {
	// APIKey is empty for GOOGLE_API_KEY, or else GEMINI_API_KEY. On Vertex AI a
	// project with no APIKey uses Google's application default credentials.
	APIKey string
	// Vertex selects Vertex AI, as do a Project and GOOGLE_GENAI_USE_VERTEXAI=true.
	Vertex bool
	// Project is empty for GOOGLE_CLOUD_PROJECT.
	Project string
	// Location is empty for GOOGLE_CLOUD_LOCATION, or else "global".
	Location string
	// BaseURL is a proxy's address, without the API version. Empty means
	// GOOGLE_GEMINI_BASE_URL or GOOGLE_VERTEX_BASE_URL, or else Google.
	BaseURL string
	// Deliberate lets a [Model] think as long as it does by default, which suits
	// a planner. False asks for low thinking, unless its default is lower.
	Deliberate bool
	// SpeechModel is the model of a [Voice]. Empty means [DefaultSpeechModel].
	SpeechModel string
}

// A service is a client and the key that its errors must not show.
type service struct {
	client *genai.Client
	key    string
}

func connect(ctx context.Context, o *Options) (service, error) {
	config, err := configure(o)
	if err != nil {
		return service{}, err
	}
	s := service{key: config.APIKey}
	if s.client, err = genai.NewClient(ctx, config); err != nil {
		// The client's errors end with its whole configuration.
		cause, _, _ := strings.Cut(err.Error(), "ClientConfig:")
		return service{}, fmt.Errorf("gemini: %s", s.quote(cause))
	}
	// On Vertex AI only the client can make an HTTP client that signs requests.
	web := s.client.ClientConfig().HTTPClient
	web.Transport = transport{cmp.Or(web.Transport, http.DefaultTransport)}
	// A redirect would carry the key's header to another host.
	web.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s, nil
}

func (s service) generate(ctx context.Context, model string, question *genai.Content, config *genai.GenerateContentConfig) (*genai.GenerateContentResponse, error) {
	config.AutomaticContinuation = new(false)
	return guarded(func() (*genai.GenerateContentResponse, error) {
		return s.client.Models.GenerateContent(ctx, model, []*genai.Content{question}, config)
	})
}

func configure(o *Options) (*genai.ClientConfig, error) {
	if o.BaseURL != "" {
		if u, err := url.Parse(o.BaseURL); err != nil || !isWeb(u) {
			return nil, errors.New("gemini: the base URL must look like https://host, with no password in it")
		}
	}
	config := &genai.ClientConfig{
		APIKey:      strings.TrimSpace(o.APIKey),
		HTTPOptions: genai.HTTPOptions{BaseURL: o.BaseURL},
	}
	key := cmp.Or(config.APIKey, env("GOOGLE_API_KEY"), env("GEMINI_API_KEY"))
	chosen := cmp.Or(env("GOOGLE_GENAI_USE_ENTERPRISE"), env("GOOGLE_GENAI_USE_VERTEXAI"))
	if !o.Vertex && o.Project == "" && chosen != "1" && !strings.EqualFold(chosen, "true") {
		if key == "" {
			return nil, errors.New("gemini: no API key; set GEMINI_API_KEY, or GOOGLE_GENAI_USE_VERTEXAI=true and GOOGLE_CLOUD_PROJECT")
		}
		// The default version, v1, has neither caching nor speech.
		config.Backend, config.APIKey, config.HTTPOptions.APIVersion = genai.BackendGeminiAPI, key, "v1beta"
		return config, nil
	}
	config.Backend = genai.BackendVertexAI
	switch config.Project = cmp.Or(o.Project, env("GOOGLE_CLOUD_PROJECT")); {
	case config.Project != "":
		config.Location = cmp.Or(o.Location, env("GOOGLE_CLOUD_LOCATION"), env("GOOGLE_CLOUD_REGION"), "global")
	case key != "":
		config.APIKey = key
	default:
		return nil, errors.New("gemini: Vertex AI needs a project or a key; set GOOGLE_CLOUD_PROJECT or GOOGLE_API_KEY")
	}
	return config, nil
}

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func isWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil
}

// A transport bounds responses and keeps deadlines to itself.
type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	// The client announces the context's deadline, and Gemini refuses one under ten seconds.
	r = r.Clone(r.Context())
	r.Header.Del("X-Server-Timeout")
	response, err := t.next.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	}
	return response, err
}
