package speech

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/director/director/internal/text"
)

// Local returns a voice that needs no network: Windows' own, or else espeak-ng.
// Asked for a voice that is not installed, it uses its default one.
func Local() (Voice, error) { return local() }

type localVoice interface {
	Voice
	names(context.Context) ([]string, error)
}

func local() (localVoice, error) {
	if runtime.GOOS == "windows" {
		if path, err := exec.LookPath("powershell.exe"); err == nil {
			return windowsVoice{path}, nil
		}
	}
	path, err := exec.LookPath("espeak-ng")
	if err != nil {
		return nil, errors.New("there is no local voice; install espeak-ng and put it on PATH (on Windows, powershell.exe on PATH will do)")
	}
	return espeakVoice{path}, nil
}

// windowsScript never changes: the line comes on standard input and the voice in the environment.
const windowsScript = `$ErrorActionPreference = 'Stop'; ` +
	`Add-Type -AssemblyName System.Speech; ` +
	`$line = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd(); ` +
	`$speaker = [Speech.Synthesis.SpeechSynthesizer]::new(); ` +
	`if ($env:DIRECTOR_VOICE) { try { $speaker.SelectVoice($env:DIRECTOR_VOICE) } catch {} }; ` +
	`$wav = [IO.MemoryStream]::new(); ` +
	`$speaker.SetOutputToWaveStream($wav); ` +
	`$speaker.Speak([string]$line); ` +
	`$speaker.SetOutputToNull(); ` +
	`$bytes = $wav.ToArray(); ` +
	`$out = [Console]::OpenStandardOutput(); ` +
	`$out.Write($bytes, 0, $bytes.Length); ` +
	`$out.Flush()`

type windowsVoice struct{ powershell string }

func (v windowsVoice) Speak(ctx context.Context, line, voice string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, v.powershell, "-NoProfile", "-NonInteractive", "-Command", windowsScript)
	cmd.Env = append(os.Environ(), "DIRECTOR_VOICE="+text.Line(voice, 100))
	return run(cmd, line)
}

// espeakName admits names such as "en-gb" and "de+f3", and no path or option.
var espeakName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+_-]{0,31}$`)

type espeakVoice struct{ program string }

func (v espeakVoice) Speak(ctx context.Context, line, voice string) ([]byte, error) {
	// espeak-ng would read what follows "[[" as phoneme codes.
	line = strings.ReplaceAll(line, "[", "[ ")
	args := []string{"--stdin", "--stdout", "-b", "1"}
	if espeakName.MatchString(voice) {
		if wav, err := run(exec.CommandContext(ctx, v.program, append(args, "-v", voice)...), line); err == nil {
			return wav, nil
		}
	}
	return run(exec.CommandContext(ctx, v.program, args...), line)
}

// run gives a program the line, free of control characters, and returns its output.
func run(cmd *exec.Cmd, line string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(text.Line(line, len(line))), &complaint, time.Second
	wav, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd.Path, err, text.Line(complaint.String(), 300))
	}
	return wav, nil
}
