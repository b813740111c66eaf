package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/director/director/drivers/rig"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// printRow prints one line of the rundown.
func printRow(w io.Writer, time, phase, shot, cars, why string) {
	row := fmt.Sprintf("%9s  %-9s  %-24s  %-13s  %s", time, phase, shot, cars, why)
	fmt.Fprintln(w, strings.TrimRight(rig.Plain(row), " "))
}

// printSequence prints a sequence's line of the rundown, then its shots and what was said.
func printSequence(w io.Writer, a *sequence.Aired, first bool) {
	if first {
		printRow(w, "TIME", "PHASE", "SHOT", "CARS", "WHY")
	}
	why := a.Reason
	if a.By == sequence.ByModel {
		why = "[model] " + why
	}
	printRow(w, rig.Clock(a.Start), string(a.Phase), a.Sequence.Name, numbers(a.Story.Cars[:min(3, len(a.Story.Cars))]...), why)
	for i, shot := range a.Shots {
		until := a.End
		if i+1 < len(a.Shots) {
			until = a.Shots[i+1].Time
		}
		if i > 0 && until == shot.Time {
			continue // the return from a replay, which the next sequence replaced at once
		}
		details := []string{fmt.Sprintf("%.1f s", until-shot.Time)}
		if shot.Replay() {
			details = append(details, "replay from "+rig.Clock(shot.ReplayOf))
		}
		if scene, switched := sceneOf(shot), i > 0 && shot.Scene != a.Shots[i-1].Scene; switched || shot.Inset != "" || shot.Car != shot.CameraCar && shot.Car != "" {
			details = append(details, "scene "+scene)
		}
		printRow(w, "", "", "  "+cmp.Or(shot.Camera, shot.Scene), numbers(shot.Car), strings.Join(details, ", "))
	}
	for _, line := range a.Spoken {
		printRow(w, "", "", "  says", "", `"`+line+`"`)
	}
	for _, u := range a.Unspoken {
		printRow(w, "", "", "  unspoken", "", `"`+u.Text+`": `+u.Reason)
	}
	for _, failure := range a.Failed {
		printRow(w, "", "", "  failed", "", failure)
	}
}

func sceneOf(shot sequence.Shot) string {
	if shot.Inset != "" {
		return shot.Scene + " with " + shot.Inset
	}
	return shot.Scene
}

func numbers(cars ...string) string {
	if len(cars) == 0 || cars[0] == "" {
		return ""
	}
	return "#" + strings.Join(cars, " #")
}

// printResult prints what follows the rundown. rules is nil without -compare.
func (s *settings) printResult(w io.Writer, n *notes, ours, rules *scorecard.Recorder) error {
	if s.json {
		for _, d := range n.dropped {
			n.log.Warn(describeDropped(d))
		}
		if rules == nil {
			return printJSON(w, ours.Scorecard())
		}
		return printJSON(w, map[string]scorecard.Scorecard{"model": ours.Scorecard(), "rules": rules.Scorecard()})
	}
	printLibrary(w, n)
	if u := n.planUsage; u.InputTokens+u.OutputTokens > 0 {
		fmt.Fprintf(w, "\nPlanning took %d tokens in, %d out and %.1f s.\n", u.InputTokens, u.OutputTokens, float64(u.LatencyMs)/1000)
	}
	fmt.Fprintln(w, "\nSCORECARD")
	if rules == nil {
		_, err := fmt.Fprint(w, ours.Scorecard())
		return err
	}
	return printBoth(w, ours.Scorecard().Figures(), rules.Scorecard().Figures())
}

func printJSON[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(value)
}

// printLibrary says how often each of the operator's sequences aired, and what could not be used.
func printLibrary(w io.Writer, n *notes) {
	if len(n.library) > 0 {
		fmt.Fprintln(w, "\nLIBRARY")
	}
	for _, own := range n.library {
		dropped := slices.DeleteFunc(slices.Clone(n.dropped), func(d sequence.Dropped) bool { return d.Template != own.File })
		switch times := n.used[own.ID]; {
		case times == 1:
			fmt.Fprintf(w, "%s: aired once\n", rig.Plain(own.File))
		case times > 1:
			fmt.Fprintf(w, "%s: aired %d times\n", rig.Plain(own.File), times)
		case !slices.ContainsFunc(dropped, func(d sequence.Dropped) bool { return d.Step == "" }):
			fmt.Fprintf(w, "%s: usable, but never chosen in this race\n", rig.Plain(own.File))
		}
		for _, d := range dropped {
			fmt.Fprintln(w, rig.Plain(describeDropped(d)))
		}
	}
}

// printBoth prints two scorecards side by side. Either may have lines that the other lacks.
func printBoth(w io.Writer, model, rules []scorecard.Figure) error {
	find := func(list []scorecard.Figure, f scorecard.Figure) int {
		return slices.IndexFunc(list, func(other scorecard.Figure) bool { return other.Group == f.Group && other.Name == f.Name })
	}
	value := func(list []scorecard.Figure, f scorecard.Figure) string {
		if at := find(list, f); at >= 0 {
			return list[at].Value
		}
		return "-"
	}
	lines, after := slices.Clone(model), -1
	for _, f := range rules {
		if at := find(lines, f); at >= 0 {
			after = at
		} else {
			after++
			lines = slices.Insert(lines, after, f)
		}
	}
	table, group := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), ""
	fmt.Fprintln(table, "\t\tMODEL\tRULES")
	for _, f := range lines {
		heading := ""
		if f.Group != group {
			heading, group = f.Group, f.Group
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", heading, f.Name, value(model, f), value(rules, f))
	}
	return table.Flush()
}
