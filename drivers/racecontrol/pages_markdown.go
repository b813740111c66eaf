package racecontrol

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// A table's short rows are padded, so a little text can stand for very many elements.
const maxPreviewDepth, maxPreviewElements = 32, 20_000

type previewRequest struct {
	Text string `json:"text"`
}

// A previewNode is an element or, with no Tag, a run of text. The pages get
// this in place of HTML, so that they never parse markup.
type previewNode struct {
	Tag      string        `json:"tag,omitempty" doc:"The name of an HTML element."`
	Text     string        `json:"text,omitempty"`
	Href     string        `json:"href,omitempty" doc:"A link's http or https address."`
	Start    int           `json:"start,omitempty" doc:"A list's first number."`
	Children []previewNode `json:"children,omitempty"`
}

func previewMarkdown(_ context.Context, _ *call, in previewRequest) (previewNode, error) {
	in.Text = prose(in.Text)
	if err := invalid(fits("text", in.Text, maxProse), checkTables(in.Text)); err != nil {
		return previewNode{}, err
	}
	p := previewer{source: []byte(in.Text)}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	root := p.convert(parser.Parse(text.NewReader(p.source)), 0)
	if p.tooDeep {
		return previewNode{}, invalid(fmt.Errorf("the text nests deeper than the limit of %d", maxPreviewDepth))
	}
	return root, nil
}

// checkTables bounds the cells of each block of lines before the parser makes them.
func checkTables(source string) error {
	cells, columns := 0, 0
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\n") == "" {
			columns = 0
		}
		columns = max(columns, strings.Count(line, "|"))
		if cells += columns; cells > maxPreviewElements {
			return fmt.Errorf("the text's tables have more than the limit of %d cells", maxPreviewElements)
		}
	}
	return nil
}

type previewer struct {
	source  []byte
	tooDeep bool
}

func (p *previewer) convert(n ast.Node, depth int) previewNode {
	if depth > maxPreviewDepth {
		p.tooDeep = true
		return previewNode{}
	}
	node := p.describe(n)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		node.Children = append(node.Children, p.convert(child, depth+1))
		if t, ok := child.(*ast.Text); ok && t.HardLineBreak() {
			node.Children = append(node.Children, previewNode{Tag: "br"})
		}
	}
	return node
}

// describe shows raw HTML as it was typed, and an image as a link to it.
func (p *previewer) describe(n ast.Node) previewNode {
	switch n := n.(type) {
	case *ast.Text:
		words := string(n.Value(p.source))
		if !n.IsRaw() {
			words = unescaped(n.Value(p.source))
		}
		if n.SoftLineBreak() {
			words += " "
		}
		return previewNode{Text: words}
	case *ast.RawHTML:
		return previewNode{Text: string(n.Segments.Value(p.source))}
	case *ast.HTMLBlock:
		typed := string(n.Lines().Value(p.source))
		if n.HasClosure() {
			typed += string(n.ClosureLine.Value(p.source))
		}
		return previewNode{Tag: "pre", Text: typed}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return previewNode{Tag: "pre", Text: string(n.Lines().Value(p.source))}
	case *ast.Link:
		return linkNode(unescaped(n.Destination), "")
	case *ast.Image:
		return linkNode(unescaped(n.Destination), "")
	case *ast.AutoLink:
		return linkNode(string(n.URL(p.source)), string(n.Label(p.source)))
	case *ast.Heading:
		return previewNode{Tag: fmt.Sprint("h", n.Level)}
	case *ast.Emphasis:
		if n.Level == 1 {
			return previewNode{Tag: "em"}
		}
		return previewNode{Tag: "strong"}
	case *ast.List:
		if n.IsOrdered() {
			return previewNode{Tag: "ol", Start: n.Start}
		}
		return previewNode{Tag: "ul"}
	}
	return previewNode{Tag: plainTag(n.Kind())}
}

func plainTag(kind ast.NodeKind) string {
	switch kind {
	case ast.KindParagraph:
		return "p"
	case ast.KindListItem:
		return "li"
	case ast.KindBlockquote:
		return "blockquote"
	case ast.KindCodeSpan:
		return "code"
	case ast.KindThematicBreak:
		return "hr"
	case extast.KindStrikethrough:
		return "del"
	case extast.KindTable:
		return "table"
	case extast.KindTableHeader, extast.KindTableRow:
		return "tr"
	case extast.KindTableCell:
		return "td"
	}
	return "div"
}

// linkNode keeps only the words of one that is not to a web page.
func linkNode(address, words string) previewNode {
	if !isWebURL(address) {
		return previewNode{Tag: "span", Text: words}
	}
	return previewNode{Tag: "a", Href: address, Text: words}
}

// unescaped resolves backslashes and entities by Markdown's rules, which goldmark applies only when it writes HTML.
func unescaped(source []byte) string {
	var escaped strings.Builder
	w := bufio.NewWriterSize(&escaped, len(source)+1)
	markup.DefaultWriter.Write(w, source)
	_ = w.Flush() // a Builder cannot fail
	return html.UnescapeString(escaped.String())
}
