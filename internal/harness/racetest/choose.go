package racetest

import (
	"fmt"
	"regexp"
	"slices"
)

// Choose reads a prompt as a model would, and picks a candidate and its story. It heeds no notes.
func Choose(prompt string) string {
	candidates := regexp.MustCompile(`(?m)^- (\d+), ".*": (S\d+)`).FindAllStringSubmatch(prompt, -1)
	best := slices.DeleteFunc(slices.Clone(candidates), func(c []string) bool { return c[2] != "S1" })
	if len(best) == 0 {
		best = candidates
	}
	pick := best[len(prompt)%len(best)]
	car := regexp.MustCompile(`(?m)^` + pick[2] + `\. [a-z-]+, cars \[("[^"]*")`).FindStringSubmatch(prompt)[1]
	return fmt.Sprintf(`{"templateIndex":%s,"variables":{"targetDriver":%s},"durationMs":12000}`, pick[1], car)
}
