package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding refuses bytes that are neither UTF-8, nor UTF-16 with a byte order mark.
var ErrEncoding = errors.New(`not UTF-8 text; save it as UTF-8 (in Notepad under Save As > Encoding, in Excel as "CSV UTF-8")`)

// CurlyQuotes are what word processors put in place of the quotes that were typed.
const (
	CurlyQuotes       = "“”„‘’«»"
	CurlyQuotesAdvice = `these quotes are curly, as a word processor makes them; type straight ones (") in an editor such as Notepad`
)

// FenceAdvice is for a file that was copied from a web page or a chat with the marks around it.
const FenceAdvice = "remove the lines that begin with ```, which only marked the example"

// NewReader reads r as UTF-8, or as the UTF-16 that its byte order mark
// announces. Other bytes end it with [ErrEncoding], which is also
// [io.ErrUnexpectedEOF] if r was only cut off in the middle of a character.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), validator{})
}

// A validator passes UTF-8 on, and puts the refusal of anything else in our words.
type validator struct{ transform.NopResetter }

func (validator) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		// After a power cut, a file system may pad what was cut off with zeros.
		if err = ErrEncoding; !utf8.FullRune(bytes.TrimRight(src[nSrc:], "\x00")) {
			err = cutOff{}
		}
	}
	return nDst, nSrc, err
}

type cutOff struct{}

func (cutOff) Error() string   { return ErrEncoding.Error() }
func (cutOff) Unwrap() []error { return []error{ErrEncoding, io.ErrUnexpectedEOF} }

// ReadAll reads r as [NewReader] does. It refuses more than limit bytes, and the
// zero bytes that mark UTF-16 without a byte order mark, or a file that is not text.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(NewReader(r), int64(limit)+1))
	switch {
	case len(data) > limit:
		return nil, fmt.Errorf("larger than the limit of %d KiB", limit>>10)
	case bytes.ContainsRune(data, 0):
		return nil, ErrEncoding
	case errors.Is(err, ErrEncoding):
		return nil, fmt.Errorf("line %d is %w", 1+bytes.Count(data, []byte("\n")), ErrEncoding)
	}
	return data, err
}
