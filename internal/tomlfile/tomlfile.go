// Package tomlfile reads TOML that people have typed, and explains their mistakes.
package tomlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/director/director/internal/text"
)

const (
	maxBytes = 256 << 10
	// maxBrackets bounds how deep a file can nest.
	maxBrackets = 5000
)

// Load returns the text of a file of at most 256 KiB, as UTF-8.
func Load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := text.ReadAll(file, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Read returns the tables of a file of at most 256 KiB. An error begins with
// name, and never quotes a line of the file, which may hold a password.
func Read(r io.Reader, name string) (map[string]any, error) {
	data, err := text.ReadAll(r, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s: more than the limit of %d tables and lists", name, maxBrackets)
	}
	tables := map[string]any{}
	err = toml.Unmarshal(data, &tables)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, column := syntax.Position()
		lines := strings.Split(string(data), "\n")
		return nil, fmt.Errorf("%s:%d: %s", name, row, explain(lines[min(row, len(lines))-1], column, err))
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return tables, nil
}

const backslashAdvice = `a backslash between double quotes starts an escape; put a path between single quotes, as in 'C:\Races'`

// mistakes are tried in order on a line that TOML refused.
var mistakes = []struct {
	line   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^[^"'#]*[` + text.CurlyQuotes + `]|=\s*"[^"]*[”“]\s*$`), text.CurlyQuotesAdvice},
	{regexp.MustCompile(`\r`), "its lines end as on an old Mac; save it again from an editor such as Notepad"},
	{regexp.MustCompile("^```"), text.FenceAdvice},
	{regexp.MustCompile(`^[^"'#]*\x{a0}|["'][^"']*["']\s*\x{a0}`), "this line has a no-break space, as text from a web page does; type its spaces again"},
	{regexp.MustCompile(`^\s*(//|;)`), "a comment starts with #"},
	{regexp.MustCompile(`^\s*[\w-]+\s*:`), "put = between a key and its value, not a colon"},
	{regexp.MustCompile(`=\s*"[^"]*\\([^"\\]|"\s*$)`), backslashAdvice},
	{regexp.MustCompile(`=\s*("[^"]*|'[^']*)$`), "the text has no closing quote"},
	{regexp.MustCompile(`=\s*(#.*)?$`), `the value is missing; text such as "#07" needs quotes`},
	{regexp.MustCompile(`=\s*-?\d+,\d+\s*(#.*)?$`), "write a number with a point and no comma, as in 0.8, and a list in brackets, as in [4, 33]"},
	{regexp.MustCompile(`=\s*-?\.\d`), "a number needs a digit before its point, as in 0.8"},
	{regexp.MustCompile(`(?i)=\s*(true|false|yes|no|on|off)\s*(#.*)?$`), "write true or false, in small letters"},
	{regexp.MustCompile(`[=\[,]\s*0\d+\s*([,\]#]|$)`), `a car number with a leading zero needs quotes, as in "07"`},
	{regexp.MustCompile(`=\s*[^\s"'\[{].*\\`), `a path needs single quotes, as in 'C:\Races'`},
	{regexp.MustCompile(`=\s*("[^"]*"|'[^']*')\s*,\s*["']`), `a list needs brackets, as in ["4", "33"]`},
	{regexp.MustCompile(`=\s*(\[\s*)?[^\s"'\[\]{]*[\pL:][^"']*$`), `text needs quotes, as in "Race", and so does a time such as "8s"`},
}

var quotedDetail = regexp.MustCompile(`(:| but got)?\s*(U\+[0-9A-F]+( '.+')?|'.+'|".+")`)

// explain says what is wrong with a line, and how to mend it.
func explain(line string, column int, err error) string {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.Contains(cause, "already") {
		return cause + "; keep one"
	}
	for _, m := range mistakes {
		if m.line.MatchString(strings.Trim(line, " \t\r")) {
			return m.advice
		}
	}
	return fmt.Sprintf(`%s, at column %d; a line is a [table] or key = "value"`, quotedDetail.ReplaceAllString(cause, ""), column)
}

// CheckPaths refuses text that holds a tab or a line break where a path was
// meant: to TOML, "C:\temp\new" has one of each.
func CheckPaths(table map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		var err error
		switch value := table[key].(type) {
		case map[string]any:
			err = CheckPaths(value)
		case string:
			if strings.ContainsAny(value, "\b\t\n\f\r\x1b") {
				err = fmt.Errorf("%s: %s", key, backslashAdvice)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Write writes the fields of all the values as one file, under their JSON names.
func Write(w io.Writer, values ...any) error {
	tables := map[string]any{}
	for _, value := range values {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&tables); err != nil {
			return err
		}
	}
	return toml.NewEncoder(w).SetMarshalJSONNumbers(true).Encode(tables)
}

// Without returns a file's text less a top-level table, however that is spelt or
// written. The comments in it go too, since a line may have been commented out.
func Without(data []byte, table string) ([]byte, error) {
	var parser unstable.Parser
	var kept []byte
	from, dropping, underHeader := 0, false, false
	for parser.Reset(data); parser.NextExpression(); {
		e := parser.Expression()
		if underHeader = underHeader || e.Kind != unstable.KeyValue; underHeader && e.Kind == unstable.KeyValue {
			continue
		}
		key := e.Key()
		key.Next()
		line := bytes.LastIndexByte(data[:key.Node().Raw.Offset], '\n') + 1
		if !dropping {
			kept = append(kept, data[from:line]...)
		}
		from, dropping = line, text.Squash(string(key.Node().Data)) == table
	}
	if !dropping {
		kept = append(kept, data[from:]...)
	}
	if parser.Error() != nil {
		return nil, errors.New("it is not TOML")
	}
	return kept, nil
}
