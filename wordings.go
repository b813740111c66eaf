package director

import (
	"io"
	"os"

	"github.com/director/director/internal/words"
	"github.com/director/director/sequence"
)

// LoadWordings reads a TOML file of lines, captions and labels for [sequence.Setup]. [BuiltinWordings] is such a file.
func LoadWordings(path string) (sequence.Wordings, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadWordings(file, path)
}

// ReadWordings reads at most 256 KiB as [LoadWordings] does, and calls it name in errors.
func ReadWordings(r io.Reader, name string) (sequence.Wordings, error) { return words.Read(r, name) }

// BuiltinWordings returns the file of English wordings, with its comments, as the start of a translation.
func BuiltinWordings() string { return words.English + "\n" + words.EnglishLabels }
