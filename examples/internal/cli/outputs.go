package cli

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// Outputs holds the flags that name the files written after a broadcast.
type Outputs struct{ Cuts, Report string }

// Register adds -cuts and -report.
func (o *Outputs) Register(flags *flag.FlagSet) {
	flags.StringVar(&o.Cuts, "cuts", "", "write the cut list to this `file`, as JSON Lines")
	flags.StringVar(&o.Report, "report", "", "write a report to this HTML `file`")
}

// Check fails unless both files can be written, and are none of the others
// that the program uses. Call it before the race. It changes no file.
func (o *Outputs) Check(others ...string) error {
	if err := CheckOutput("-cuts", o.Cuts, others...); err != nil {
		return err
	}
	return CheckOutput("-report", o.Report, append([]string{o.Cuts}, others...)...)
}

// Write writes whichever files were asked for.
func (o *Outputs) Write(r *scorecard.Recorder) error {
	cuts := func(w io.Writer) error { return sequence.WriteCuts(w, sequence.Cuts(r.History())) }
	return errors.Join(writeFile("-cuts", o.Cuts, cuts), writeFile("-report", o.Report, r.WriteReport))
}

// CheckOutput is [Outputs.Check] for the file of any one flag. An empty path
// passes. Among the others, "-" is the file behind standard input.
func CheckOutput(flagName, path string, others ...string) error {
	if path == "" {
		return nil
	}
	if path == "-" {
		return fmt.Errorf("%s needs the name of a file", flagName)
	}
	for _, other := range others {
		if other != "" && sameFile(path, other) {
			return fmt.Errorf("%s would overwrite %s, which is also in use; name another file", flagName, path)
		}
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		// Opening and closing a pipe would end its reader.
		return nil
	}
	missing := errors.Is(err, fs.ErrNotExist)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err == nil {
		err = file.Close()
	}
	if err == nil && missing {
		err = os.Remove(path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", flagName, err)
	}
	return nil
}

func sameFile(path, other string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	if other == "-" {
		b, errB = os.Stdin.Stat()
	}
	if errA == nil && errB == nil {
		return a.Mode().IsRegular() && os.SameFile(a, b)
	}
	path, errA = filepath.Abs(path)
	other, errB = filepath.Abs(other)
	return errA == nil && errB == nil && path == other
}

func writeFile(flagName, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err == nil {
		out := bufio.NewWriter(file)
		if err = write(out); err == nil {
			err = out.Flush()
		}
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", flagName, err)
	}
	return nil
}
