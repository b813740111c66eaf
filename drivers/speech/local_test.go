package speech

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/director/director/internal/harness/testenv"
)

func TestEspeak(t *testing.T) {
	voice := espeakVoice{testenv.Program(t, "espeak-ng")}
	speak := func(line, name string) ([]byte, time.Duration) {
		t.Helper()
		wav, err := voice.Speak(t.Context(), line, name)
		if err != nil {
			t.Fatal(err)
		}
		length, err := wavLength(wav)
		if err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		return wav, length
	}
	const line = "Müller leads at the Nürburgring."
	usual, length := speak(line, "")
	if length < time.Second || length > 5*time.Second {
		t.Errorf("the line lasts %v", length)
	}
	if german, _ := speak(line, "de"); bytes.Equal(german, usual) {
		t.Error("the voice's name made no difference")
	}
	for _, name := range []string{"Kore", "--version", "../de", "de\x00"} {
		if got, _ := speak(line, name); !bytes.Equal(got, usual) {
			t.Errorf("the voice %q did not give way to the default", name)
		}
	}
	// Each of these would silence some or all of the words if it were obeyed.
	for _, prefix := range []string{"--version ", "[[ ]]", "\x00", "\x01450S", "<!-- "} {
		if _, got := speak(prefix+line, ""); got < length*9/10 {
			t.Errorf("after %q the line lasts %v, not %v", prefix, got, length)
		}
	}
	if _, spelt := speak("[[44444444]]", ""); spelt < 2*time.Second {
		t.Errorf("a number in brackets lasts %v, so it was read as phonemes", spelt)
	}
}

// PowerShell does not run here, so a script in its place shows what it is given.
func TestWindowsVoiceKeepsTextOutOfTheCommand(t *testing.T) {
	shell := testenv.Program(t, "sh")
	standIn := filepath.Join(t.TempDir(), "powershell")
	if err := os.WriteFile(standIn, []byte("#!"+shell+"\nprintf '%s|' \"$@\" \"$DIRECTOR_VOICE\"; cat\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	const line, name = `Zoë's "$(1+1)"; go`, "Microsoft Zira'"
	got, err := windowsVoice{standIn}.Speak(t.Context(), line, name)
	if want := "-NoProfile|-NonInteractive|-Command|" + windowsScript + "|" + name + "|" + line; string(got) != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestNoLocalVoice(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Local()
	wantError(t, err, "install espeak-ng")
}
