package ask

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/director/director/internal/text"
)

//go:embed knowledge/*.md
var builtinKnowledge embed.FS

const maxKnowledgeBytes = 256 << 10

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\z)`)
	aiContext   = regexp.MustCompile(`(?im)^\s*["']?aiContext["']?\s*:\s*["']?true["']?\s*(#.*)?$`)
)

// Knowledge is planner.LoadKnowledge, where it is explained.
func Knowledge(dir string) (string, error) {
	own, err := readKnowledge(builtinKnowledge)
	if dir == "" || err != nil {
		return own, err
	}
	added, err := readKnowledge(os.DirFS(dir))
	if err != nil {
		return "", fmt.Errorf("knowledge in %s: %w", dir, err)
	}
	if added == "" {
		return "", fmt.Errorf(`no Markdown file in %s has "aiContext: true" in its front matter`, dir)
	}
	return own + "\n\n" + added, nil
}

func readKnowledge(files fs.FS) (string, error) {
	var pages []string
	size := 0
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.EqualFold(path.Ext(name), ".md") {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		data, err := text.ReadAll(file, maxKnowledgeBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		page := strings.ReplaceAll(string(data), "\r\n", "\n")
		if head := frontMatter.FindString(page); aiContext.MatchString(head) {
			pages, size = append(pages, strings.TrimSpace(page[len(head):])), size+len(page)
		}
		if size > maxKnowledgeBytes {
			return fmt.Errorf("%s takes it past the limit of %d KiB", name, maxKnowledgeBytes>>10)
		}
		return nil
	})
	return strings.Join(pages, "\n\n"), err
}
