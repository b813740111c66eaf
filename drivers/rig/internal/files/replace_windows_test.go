package files

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestARenameOutlastsAScanner(t *testing.T) {
	path := filepath.Join(tempDir(t), "cuts.jsonl")
	scan := func() {
		// Go opens a file as a scanner does, without leave to delete or rename it.
		held, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if os.Rename(path, path+".moved") == nil {
			t.Fatal("holding the file does not stop a rename here")
		}
		time.AfterFunc(300*time.Millisecond, func() { held.Close() })
	}
	if err := Replace(path, []byte("one"), 0o666); err != nil {
		t.Fatal(err)
	}
	scan()
	if err := Replace(path, []byte("two"), 0o666); err != nil {
		t.Fatal(err)
	}
	scan()
	if kept, err := keepEarlier(path); err != nil || !Holds(kept, []byte("two")) {
		t.Errorf("it was kept as %q (%v)", kept, err)
	}
}
