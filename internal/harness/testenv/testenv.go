// Package testenv finds the programs and data that some tests need.
//
// A missing program skips the test, or fails it when DIRECTOR_TEST_STRICT is set,
// as it is in CI. The reference material is not part of the repository, so its
// absence only ever skips. With -short, every test that asks for either skips.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips or fails the test for want of something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("DIRECTOR_TEST_STRICT") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t, name)
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Root returns a path inside the checkout.
func Root(t testing.TB, parts ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, parts...)...)
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
}

// Shared returns a path in the reference material beside the checkout.
func Shared(t testing.TB, parts ...string) string {
	t.Helper()
	const what = "the reference material in ../shared"
	skipIfShort(t, what)
	if _, err := os.Stat(Root(t, "..", "shared")); err != nil {
		t.Skipf("needs %s", what)
	}
	path := Root(t, append([]string{"..", "shared"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		Missing(t, filepath.Join(parts...)+" in "+what)
	}
	return path
}

func skipIfShort(t testing.TB, what string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("needs %s, which -short leaves out", what)
	}
}

// WholeRaces leaves a test that rehearses whole races out of a short run. It is slow under the race detector, and has nothing for that to find.
func WholeRaces(t testing.TB) {
	if testing.Short() {
		t.Skip("rehearses whole races")
	}
}
