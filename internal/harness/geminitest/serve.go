package geminitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A refusal is the service's error body.
type refusal struct {
	Code    int      `json:"code"`
	Message string   `json:"message"`
	Details []detail `json:"details,omitempty"`
}

type detail struct {
	Type       string `json:"@type"`
	RetryDelay string `json:"retryDelay,omitempty"`
}

func refuse(code int, format string, args ...any) *refusal {
	return &refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, format, args...)
}

// An object is a JSON object in a response.
type object = map[string]any

// A body is the part of any request's JSON that the fake reads.
type body struct {
	Model             string
	TTL               string
	CachedContent     string
	SystemInstruction *content
	Contents          []content
	Tools             []struct{ URLContext *struct{} }
	ToolConfig        *struct{}
	GenerationConfig  struct {
		ResponseMIMEType   string
		ResponseJSONSchema json.RawMessage
		ResponseModalities []string
		MaxOutputTokens    int
		ThinkingConfig     struct{ ThinkingLevel string }
		SpeechConfig       struct {
			VoiceConfig struct{ PrebuiltVoiceConfig struct{ VoiceName string } }
		}
	}
}

type content struct {
	Parts []struct {
		Text     string
		FileData *struct{ FileURI string }
	}
}

func (c *content) text() string {
	if c == nil {
		return ""
	}
	var all strings.Builder
	for _, part := range c.Parts {
		all.WriteString(part.Text)
	}
	return all.String()
}

// route matches the Gemini API's paths and those of Vertex AI. Version v1 has no caches or speech.
var route = regexp.MustCompile(`^/(v1|v1beta|v1beta1)/(?:projects/[^/]+/locations/[^/]+/)?(?:publishers/google/)?` +
	`(?:models/([^/:]+):generateContent|(cachedContents(?:/[^/]+)?))$`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request, sent, refused := read(r)
	s.mu.Lock()
	fault := s.fault
	if refused == nil && fault != Hang {
		if refused = outage(fault); refused == nil {
			refused = s.admit(&request, sent)
		}
	}
	if refused != nil {
		request.Status, request.Refusal = refused.Code, refused.Message
	} else if fault != Hang {
		request.Status = http.StatusOK
	}
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	response := object{"name": request.Cache}
	switch {
	case refused != nil:
		response = object{"error": refused}
	case fault == Hang:
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
		panic(http.ErrAbortHandler)
	case request.Op == Generate, request.Op == Speak:
		response = s.respond(request, fault)
	case request.Op == DeleteCache:
		response = object{}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(request.Status)
	_ = json.NewEncoder(w).Encode(response)
}

// read decodes a request and applies the rules that need no state.
func read(r *http.Request) (Request, body, *refusal) {
	request := Request{Path: r.URL.Path}
	var sent body
	data, err := io.ReadAll(r.Body)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &sent)
	}
	if err != nil {
		return request, sent, invalid("Invalid JSON payload received: %v", err)
	}
	match := route.FindStringSubmatch(r.URL.Path)
	switch {
	case match == nil:
	case r.Method == http.MethodPost && match[2] != "":
		request.Model = match[2]
		describe(&request, sent)
	case r.Method == http.MethodPost && match[3] == "cachedContents":
		request.Op, request.Model, request.Prefix = CreateCache, path.Base(sent.Model), sent.SystemInstruction.text()
	case r.Method == http.MethodPatch:
		request.Op, request.Cache = RenewCache, match[3]
	case r.Method == http.MethodDelete:
		request.Op, request.Cache = DeleteCache, match[3]
	}
	deadline, _ := strconv.Atoi(r.Header.Get("X-Server-Timeout"))
	switch {
	case request.Op == "", match[1] == "v1" && (request.Op != Generate || request.Cache != ""):
		return request, sent, refuse(http.StatusNotFound, "No such method in this API version.")
	case r.Header.Get("X-Goog-Api-Key") != Key:
		return request, sent, invalid("API key not valid. Please pass a valid API key.")
	case deadline > 0 && deadline < 10:
		return request, sent, invalid("Manually set deadline %ds is too short. Minimum allowed deadline is 10s.", deadline)
	case request.Model != "" && (!strings.HasPrefix(request.Model, "gemini-") || strings.HasPrefix(request.Model, "gemini-2.0")):
		return request, sent, refuse(http.StatusNotFound, "models/%s is not found.", request.Model)
	case request.Op == Generate, request.Op == Speak:
		return request, sent, checkQuestion(request, sent)
	}
	return request, sent, nil
}

func outage(fault Fault) *refusal {
	switch fault {
	case RateLimited:
		return &refusal{Code: http.StatusTooManyRequests, Message: "Quota exceeded.", Details: []detail{
			{Type: "type.googleapis.com/google.rpc.QuotaFailure"},
			{Type: "type.googleapis.com/google.rpc.RetryInfo", RetryDelay: fmt.Sprintf("%gs", RetryDelay.Seconds())},
		}}
	case ServerError:
		return refuse(http.StatusInternalServerError, "An internal error has occurred.")
	}
	return nil
}

var link = regexp.MustCompile(`https?://\S+`)

func describe(r *Request, sent body) {
	config := sent.GenerationConfig
	r.Op, r.Cache, r.Prefix = Generate, sent.CachedContent, sent.SystemInstruction.text()
	if r.Cache != "" {
		r.Cache = "cachedContents/" + path.Base(r.Cache)
	}
	r.Schema, r.MaxTokens = config.ResponseJSONSchema, config.MaxOutputTokens
	r.Thinking = strings.ToLower(config.ThinkingConfig.ThinkingLevel)
	for _, c := range sent.Contents {
		r.Text += c.text()
		for _, part := range c.Parts {
			if part.FileData != nil {
				r.Videos = append(r.Videos, part.FileData.FileURI)
			}
		}
	}
	if len(sent.Tools) > 0 && sent.Tools[0].URLContext != nil {
		r.Pages = link.FindAllString(r.Text, -1)
	}
	if len(config.ResponseModalities) > 0 && config.ResponseModalities[0] == "AUDIO" {
		r.Op, r.Voice = Speak, config.SpeechConfig.VoiceConfig.PrebuiltVoiceConfig.VoiceName
	}
}

func checkQuestion(r Request, sent body) *refusal {
	switch {
	case r.Text == "":
		return invalid("contents is not specified.")
	case r.Cache != "" && (sent.SystemInstruction != nil || sent.Tools != nil || sent.ToolConfig != nil):
		return invalid("CachedContent can not be used with a request setting system_instruction, tools or tool_config.")
	case (r.Op == Speak) != strings.Contains(r.Model, "-tts"):
		return invalid("The requested response modality is not supported by this model.")
	case r.Thinking != "" && strings.HasPrefix(r.Model, "gemini-2."), r.Thinking == "minimal" && r.Model >= "gemini-3.7":
		return invalid("Thinking level %s is not supported for this model.", r.Thinking)
	case len(r.Pages) > 20:
		return invalid("Number of urls to lookup exceeds the limit.")
	case r.Schema == nil:
		return nil
	case sent.GenerationConfig.ResponseMIMEType != "application/json":
		return invalid("A response schema is unsupported with the mime type %s.", cmp.Or(sent.GenerationConfig.ResponseMIMEType, "text/plain"))
	}
	if err := CheckSchema(r.Schema); err != nil {
		return invalid("Invalid response_json_schema: %v", err)
	}
	return nil
}
