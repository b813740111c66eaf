// Package apirecord lists each exported name, flag and route in api.txt, so that a change to them is seen in review.
package apirecord

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/internal/harness/testenv"
)

var update = flag.Bool("update", false, "write api.txt again")

const module = "github.com/director/director"

func TestTheRecordIsCurrent(t *testing.T) {
	present := slices.Compact(slices.Sorted(slices.Values(slices.Concat(exports(t), flags(t), routes(t)))))
	if *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(present, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(file), func(r rune) bool { return r == '\n' })
	if diff := cmp.Diff(recorded, present); diff != "" {
		t.Errorf("the API has changed. Check that all the docs show still works, then run `go test ./internal/apirecord -update`:\n%s", diff)
	}
}

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "go"), args...)
	cmd.Dir, cmd.Stderr = testenv.Root(t), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func exports(t *testing.T) (lines []string) {
	compiled := map[string]string{}
	for line := range strings.Lines(goTool(t, "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range compiled {
		if strings.Contains(path, "/internal") || strings.Contains(path, "/examples") || compiled[path] == "" {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, feature := range features(object) {
					lines = append(lines, "director"+strings.TrimPrefix(path, module)+": "+feature)
				}
			}
		}
	}
	return lines
}

var parameterNames = regexp.MustCompile(`([(]|, )\w+ ([^\s,)])`)

func written(t types.Type) string {
	return parameterNames.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1$2")
}

// features gives each field and method a line of its own, so that adding one is no break. An interface is one line, so that it is.
func features(object types.Object) []string {
	name := object.Name()
	switch o := object.(type) {
	case *types.Const:
		// Default model ids follow their service.
		if strings.HasPrefix(name, "Default") {
			return []string{"const " + name}
		}
		return []string{fmt.Sprintf("const %s %s = %s", name, written(o.Type()), o.Val())}
	case *types.TypeName:
		if o.IsAlias() {
			return []string{fmt.Sprintf("type %s = %s", name, written(types.Unalias(o.Type())))}
		}
	default:
		return []string{name + " " + written(o.Type())}
	}
	lines := []string{fmt.Sprintf("type %s %s", name, written(object.Type().Underlying()))}
	if s, ok := object.Type().Underlying().(*types.Struct); ok {
		lines[0] = "type " + name + " struct"
		for i := range s.NumFields() {
			if key := regexp.MustCompile(`json:"[^",]*`).FindString(s.Tag(i)); s.Field(i).Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, s.Field(i).Name(), written(s.Field(i).Type()), strings.ReplaceAll(key, `"`, ""))))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() {
			lines = append(lines, fmt.Sprintf("(%s).%s %s", written(f.Signature().Recv().Type()), f.Name(), written(f.Type())))
		}
	}
	return lines
}

func flags(t *testing.T) (lines []string) {
	dir := t.TempDir()
	goTool(t, "build", "-o", dir, "./examples/rig", "./examples/rehearse", "./examples/server")
	for _, program := range []string{"rig", "rehearse", "server"} {
		usage, err := exec.CommandContext(t.Context(), filepath.Join(dir, program), "-h").CombinedOutput()
		if err != nil {
			t.Fatalf("%s -h: %v\n%s", program, err, usage)
		}
		for _, match := range regexp.MustCompile(`(?m)^  (-[\w-]+)`).FindAllStringSubmatch(string(usage), -1) {
			lines = append(lines, "flag: "+program+" "+match[1])
		}
	}
	return lines
}

func routes(t *testing.T) (lines []string) {
	handler, err := racecontrol.NewHandler(memory.New(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer handler.Close()
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest("GET", "/openapi.json", nil))
	var description struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(reply.Body.Bytes(), &description); err != nil {
		t.Fatal(err)
	}
	for path, methods := range description.Paths {
		for method := range methods {
			lines = append(lines, "route: "+path+" "+strings.ToUpper(method))
		}
	}
	return lines
}
