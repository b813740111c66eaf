package gemini_test

import (
	"os"
	"strings"
	"testing"

	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/internal/harness/geminitest"
)

// environment replaces Google's variables with these.
func environment(t *testing.T, vars map[string]string) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GOOGLE_") || strings.HasPrefix(name, "GEMINI_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range vars {
		t.Setenv(name, value)
	}
}

func TestTheBackendComesFromOptionsOrTheEnvironment(t *testing.T) {
	const key = geminitest.Key
	for name, c := range map[string]struct {
		options gemini.Options
		env     map[string]string
		path    string
	}{
		"a key from a CRLF file": {env: map[string]string{"GEMINI_API_KEY": key + "\r"}, path: "/v1beta/models/"},
		"Google's key":           {env: map[string]string{"GOOGLE_API_KEY": key, "GOOGLE_CLOUD_PROJECT": "other"}, path: "/v1beta/models/"},
		"options win":            {options: gemini.Options{APIKey: key}, env: map[string]string{"GEMINI_API_KEY": "old"}, path: "/v1beta/models/"},
		"Vertex with a key": {
			env:  map[string]string{"GOOGLE_API_KEY": key, "GOOGLE_GENAI_USE_VERTEXAI": "True"},
			path: "/v1beta1/publishers/google/models/",
		},
		"a project": {options: gemini.Options{APIKey: key, Project: "p"}, path: "/v1beta1/projects/p/locations/global/"},
		"a project from the environment": {
			options: gemini.Options{APIKey: key, Vertex: true},
			env:     map[string]string{"GOOGLE_CLOUD_PROJECT": "p", "GOOGLE_CLOUD_LOCATION": "eu"},
			path:    "/v1beta1/projects/p/locations/eu/",
		},
	} {
		t.Run(name, func(t *testing.T) {
			environment(t, c.env)
			server := geminitest.Start(t, nil)
			c.options.BaseURL = server.URL
			model, err := gemini.New(t.Context(), gemini.DefaultPlannerModel, &c.options)
			must(t, err)
			cached := question
			cached.CacheKey, err = model.CachePrefix(t.Context(), longPrefix, 0)
			must(t, err)
			_, err = model.Generate(t.Context(), cached)
			must(t, err)
			if got := server.Requests(geminitest.Generate)[0].Path; !strings.HasPrefix(got, c.path) {
				t.Errorf("asked %s, want %s", got, c.path)
			}
		})
	}
}

func TestSetupMistakesNameTheWayOut(t *testing.T) {
	environment(t, nil)
	server := geminitest.Start(t, nil)
	for _, c := range []struct {
		id      string
		options *gemini.Options
		want    string
	}{
		{gemini.DefaultPlannerModel, nil, "set GEMINI_API_KEY"},
		{gemini.DefaultPlannerModel, &gemini.Options{Vertex: true}, "set GOOGLE_CLOUD_PROJECT"},
		{gemini.DefaultPlannerModel, &gemini.Options{APIKey: geminitest.Key, BaseURL: "localhost:80"}, "base URL"},
		{" ", server.Options(), "no model id"},
	} {
		_, err := gemini.New(t.Context(), c.id, c.options)
		wantError(t, err, c.want)
	}

	_, err := server.Model(t, "gemini-2.0-flash").Generate(t.Context(), question)
	wantError(t, err, "check the model id")
	model, err := gemini.New(t.Context(), gemini.DefaultPlannerModel, &gemini.Options{APIKey: "wrong", BaseURL: server.URL})
	must(t, err)
	_, err = model.Generate(t.Context(), question)
	wantError(t, err, "check the key")
}
