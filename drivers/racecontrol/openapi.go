package racecontrol

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/sequence"
)

func newSpec() *huma.OpenAPI {
	// Types of different packages may share a name; the later one is numbered.
	owners := map[string]reflect.Type{}
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		base := huma.DefaultSchemaNamer(t, hint)
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		name := base
		for n := 2; t.Kind() == reflect.Struct && owners[name] != t; n++ {
			if owners[name] == nil {
				owners[name] = t
			} else {
				name = base + strconv.Itoa(n)
			}
		}
		return name
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[sequence.Applicability](), reflect.TypeFor[proseOrConditions]())
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "Race Control", Version: "1"},
		Components: &huma.Components{
			Schemas:         schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
		},
	}
}

// proseOrConditions describes sequence.Applicability, which has two forms.
type proseOrConditions struct{}

func (proseOrConditions) Schema(r huma.Registry) *huma.Schema {
	type applicability sequence.Applicability
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, r.Schema(reflect.TypeFor[applicability](), true, "")}}
}

// rawJSON is decoded later, item by item or leniently. The document calls it a T.
type rawJSON[T any] struct{ json.RawMessage }

func (rawJSON[T]) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[T](), true, "")
}

// describe adds a route to the document.
func describe[In, Out any](spec *huma.OpenAPI, r route) {
	method, path, _ := strings.Cut(r.on, " ")
	op := &huma.Operation{
		Method: method, Path: path, Summary: r.does, OperationID: huma.GenerateOperationID(method, path, new(none)),
		Responses: map[string]*huma.Response{
			strconv.Itoa(r.status): {Description: http.StatusText(r.status), Content: content[Out](spec)},
			"default":              {Description: "A refusal", Content: content[api.Failure](spec)},
		},
	}
	if body := content[In](spec); body != nil {
		op.RequestBody = &huma.RequestBody{Required: true, Content: body}
	}
	if r.admin {
		op.Security = []map[string][]string{{"bearer": {api.Admin}}}
	} else if r.stewards {
		op.Security = []map[string][]string{{"bearer": {}}, {"bearer": {api.Steward}}}
	} else if !r.public {
		op.Security = []map[string][]string{{"bearer": {}}}
	}
	add := func(in string, names ...string) {
		for _, name := range names {
			op.Parameters = append(op.Parameters, &huma.Param{Name: name, In: in, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	for part := range strings.SplitSeq(path, "/") {
		if strings.HasPrefix(part, "{") {
			add("path", strings.Trim(part, "{}"))
		}
	}
	add("query", r.query...)
	add("header", r.headers...)
	spec.AddOperation(op)
	for _, schema := range spec.Components.Schemas.Map() {
		// Unknown fields are ignored.
		schema.AdditionalProperties = nil
	}
}

func content[T any](spec *huma.OpenAPI) map[string]*huma.MediaType {
	switch any(*new(T)).(type) {
	case none:
		return nil
	case sheetFile:
		return map[string]*huma.MediaType{"text/csv": {}, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": {}}
	case csvFile:
		return map[string]*huma.MediaType{"text/csv": {}}
	case wav:
		return map[string]*huma.MediaType{"audio/wav": {}}
	}
	return map[string]*huma.MediaType{"application/json": {Schema: spec.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")}}
}
