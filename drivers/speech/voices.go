package speech

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// LocalVoices lists the names that the [Local] voice can speak with, sorted.
func LocalVoices(ctx context.Context) ([]string, error) {
	voice, err := local()
	if err != nil {
		return nil, err
	}
	names, err := voice.names(ctx)
	slices.Sort(names)
	return slices.Compact(names), err
}

const windowsListScript = `$ErrorActionPreference = 'Stop'; ` +
	`Add-Type -AssemblyName System.Speech; ` +
	`[Speech.Synthesis.SpeechSynthesizer]::new().GetInstalledVoices() | Where-Object Enabled | ForEach-Object { $_.VoiceInfo.Name }`

func (v windowsVoice) names(ctx context.Context) (names []string, err error) {
	list, err := run(exec.CommandContext(ctx, v.powershell, "-NoProfile", "-NonInteractive", "-Command", windowsListScript), "")
	for line := range strings.Lines(string(list)) {
		if name := strings.TrimSpace(line); name != "" {
			names = append(names, name)
		}
	}
	return names, err
}

// names reads the second column of a table, whose first row is its heading.
func (v espeakVoice) names(ctx context.Context) (names []string, err error) {
	list, err := run(exec.CommandContext(ctx, v.program, "--voices"), "")
	_, rows, _ := strings.Cut(string(list), "\n")
	for row := range strings.Lines(rows) {
		if columns := strings.Fields(row); len(columns) > 1 && espeakName.MatchString(columns[1]) {
			names = append(names, columns[1])
		}
	}
	return names, err
}
