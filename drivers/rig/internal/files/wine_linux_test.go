package files

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/internal/harness/testenv"
)

func TestTheWindowsBuildUnderWine(t *testing.T) {
	irtest.NewWine(t)
	cmd := exec.CommandContext(t.Context(), "go", "test", "-buildvcs=false", "-count=1", "-v", "-exec", testenv.Root(t, ".ci", "wine-exec.sh"), ".")
	cmd.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "PASS: TestARenameOutlastsAScanner") {
		t.Errorf("%v\n%s", err, out)
	}
}
