package discord

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/director/director/internal/text"
)

const maxContent = 2000

// inlineMarks mean something to Discord anywhere in a line. The slash breaks links and invitations.
const inlineMarks = "\\*_~`|<[]@/"

// blockMark ends with the character that makes a line a heading, a quotation or a list.
var blockMark = regexp.MustCompile(`^(?:[#>+-]|\d+\.)`)

// plain makes a message one line that Discord shows as it is, cut to Discord's limit.
func plain(message string) string {
	message = text.Line(message, maxContent)
	block := len(blockMark.FindString(message)) - 1
	var content strings.Builder
	length := 0
	for i, r := range message {
		escape := ""
		if i == block || strings.ContainsRune(inlineMarks, r) {
			escape = `\`
		}
		if length += len(escape) + utf16.RuneLen(r); length > maxContent {
			break
		}
		content.WriteString(escape)
		content.WriteRune(r)
	}
	return content.String()
}
