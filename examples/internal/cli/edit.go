package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/director/director/sequence"
)

// PrintEdit prints a line for each clip, and says so if the edit is well short of the length that was asked for.
func PrintEdit(w io.Writer, edit sequence.Edit, asked time.Duration) {
	const row = "%9s  %9s  %6s  %-6s  %s\n"
	fmt.Fprintf(w, row, "AT", "RACE TIME", "LENGTH", "CAR", "CAPTION")
	for i, cut := range edit.Cuts() {
		c := edit.Clips[i]
		fmt.Fprintf(w, row, Clock(cut.Time), Clock(c.From), fmt.Sprintf("%.1f s", c.To-c.From), "#"+Plain(c.Car), Plain(c.Caption))
	}
	fmt.Fprintf(w, "The edit lasts %s. Clips: %d.\n", edit.Duration().Round(time.Second), len(edit.Clips))
	if edit.Duration() < asked*9/10 {
		fmt.Fprintf(w, "Too little happened to fill %s.\n", asked)
	}
}

// WriteEdit makes the cut list of an edit the whole of the file.
func (o *Output) WriteEdit(edit sequence.Edit) error {
	return o.Replace(func(w io.Writer) error { return sequence.WriteCuts(w, edit.Cuts()) })
}
