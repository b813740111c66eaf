package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/director/director/examples/internal/selftest"
)

// printSelfTest is -selftest.
func (r *rig) printSelfTest(ctx context.Context, out io.Writer) error {
	printLine(out, "Testing the rig. The picture will move for about half a minute, and is then put back.")
	report := selftest.Run(ctx, r.options.Devices, &selftest.Options{
		Delay: r.options.Delay, Secrets: r.flags.secrets.Values(), OnCheck: func(c selftest.Check) { printLine(out, "%s", c) },
	})
	printLine(out, "%s", report.Summary())
	path, err := saveSelfTest(report)
	if err != nil {
		return fmt.Errorf("saving the self-test's report: %w", err)
	}
	printLine(out, "The report holds no password or key, and can be attached to a bug report: %s", path)
	if !report.Passed() {
		return errors.New("the self-test did not pass")
	}
	return nil
}

// saveSelfTest writes to the current folder or, failing that, to the temporary one.
func saveSelfTest(report selftest.Report) (path string, err error) {
	name := "selftest-" + report.Started.Format("20060102-150405") + ".txt"
	for _, dir := range []string{".", os.TempDir()} {
		if path, err = filepath.Abs(filepath.Join(dir, name)); err != nil {
			continue
		}
		if err = os.WriteFile(path, []byte(report.String()), 0o666); err == nil {
			break
		}
	}
	return path, err
}
