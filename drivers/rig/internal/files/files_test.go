package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tempDir is for a few files. Wine cannot clean up after t.TempDir.
func tempDir(t *testing.T) string {
	folder, err := os.MkdirTemp("", "files")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		left, _ := filepath.Glob(filepath.Join(folder, "*"))
		for _, path := range append(left, folder) {
			os.Remove(path)
		}
	})
	return folder
}

func TestAFileHasOneWriterAndItsLockLeavesNothing(t *testing.T) {
	folder := tempDir(t)
	var first, second Claims
	claim := func(c *Claims) error {
		_, err := c.Claim("the report", filepath.Join(folder, "report.html"))
		return err
	}
	if err := claim(&first); err != nil {
		t.Fatal(err)
	}
	if err := claim(&second); err == nil || !strings.Contains(err.Error(), "another rig") {
		t.Errorf("a second claim: %v", err)
	}
	first.Close()
	if err := claim(&second); err != nil {
		t.Errorf("once it was given up: %v", err)
	}
	second.Close()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
