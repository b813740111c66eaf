//go:build !linux

package irtest

import (
	"testing"

	"github.com/director/director/internal/harness/testenv"
)

func takeTurn(t testing.TB) {
	t.Helper()
	testenv.Missing(t, "Linux, to run Wine")
}
