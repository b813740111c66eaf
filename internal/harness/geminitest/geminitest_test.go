package geminitest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/genai"

	"github.com/director/director/internal/harness/geminitest"
)

// The adapter makes none of these mistakes, so the bare client makes them.
func TestTheFakeRefusesWhatGeminiDoes(t *testing.T) {
	const model = "gemini-3.8-flash"
	server := geminitest.Start(t, nil)
	cache, err := server.Model(t, model).CachePrefix(t.Context(), strings.Repeat("x", geminitest.MinCacheBytes), time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{
		APIKey: geminitest.Key, Backend: genai.BackendGeminiAPI,
		HTTPOptions: genai.HTTPOptions{BaseURL: server.URL, APIVersion: "v1beta"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for want, config := range map[string]*genai.GenerateContentConfig{
		"system_instruction": {CachedContent: cache, SystemInstruction: genai.Text("Direct.")[0]},
		"API version":        {CachedContent: cache, HTTPOptions: &genai.HTTPOptions{APIVersion: "v1"}},
		"Thinking level":     {ThinkingConfig: &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelMinimal}},
		"mime type":          {ResponseJsonSchema: json.RawMessage(`{"type":"string"}`)},
		"#/pattern":          {ResponseMIMEType: "application/json", ResponseJsonSchema: json.RawMessage(`{"pattern":"a"}`)},
	} {
		if _, err := client.Models.GenerateContent(t.Context(), model, genai.Text("Go."), config); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Second)
	defer cancel()
	if _, err := client.Models.GenerateContent(ctx, model, genai.Text("Go."), nil); !strings.Contains(fmt.Sprint(err), "too short") {
		t.Errorf("a short deadline: %v", err)
	}
}

func TestCheckSchema(t *testing.T) {
	for schema, want := range map[string]string{
		`{"properties":{"pattern":{"enum":["a",1]}},"additionalProperties":false}`: "<nil>",
		`{"$schema":"x"}`: "#/$schema",
		`{"properties":{"a":{"items":{"maxLength":3}}}}`: "#/properties/a/items/maxLength",
		`{"properties":{"a":true}}`:                      "must be an object",
		`{"anyOf":[{"$ref":"#","description":"d"}]}`:     "beside $ref",
		`{"additionalProperties":{"enum":[""]}}`:         "not empty",
		`{"enum":[true]}`:                                "an enum holds",
	} {
		if got := fmt.Sprint(geminitest.CheckSchema([]byte(schema))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}
