package loose

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// LineAt returns the line, from 1, of a byte offset.
func LineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:max(0, min(offset, int64(len(data))))], []byte("\n"))
}

// LineOf returns the line on which the value at a path begins in valid JSON, or that of its nearest parent.
func LineOf(data []byte, path []string) int {
	d := json.NewDecoder(bytes.NewReader(data))
	for _, part := range path {
		opener, _ := d.Token()
		for n := 1; d.More(); n++ {
			key := strconv.Itoa(n)
			if opener == json.Delim('{') {
				token, _ := d.Token()
				key, _ = token.(string)
			}
			if strings.EqualFold(key, part) || d.Decode(new(json.RawMessage)) != nil {
				break
			}
		}
	}
	rest := bytes.TrimLeft(data[d.InputOffset():], " \t\r\n,:")
	return LineAt(data, int64(len(data)-len(rest)))
}
