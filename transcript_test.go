package director_test

import (
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// The transcripts in testdata are short races from end to end. When one changes, read the new one as a viewer would.

func TestTranscriptOfALateCaution(t *testing.T) {
	s := racetest.NewScript(8, 430)
	s.Session.TotalLaps = 9
	s.Gain["3"], s.Gain["6"] = overtake(60), racetest.Halt(130, 150)
	s.Edit = between(134, 290, func(f *timing.Frame) { f.Flags = phase.Flags{Caution: true, OneToGreen: f.Time > 235} })
	racetest.Golden(t, "late-caution.txt", rehearse(t, s, director.Options{}).rundown())
}

func TestTranscriptOfASprintWithADelay(t *testing.T) {
	race := racetest.Must(racegen.Custom(racegen.Options{Seed: 2, Cars: 12, Laps: 5, Hz: 5}))(t)
	racetest.Golden(t, "delayed-sprint.txt", rehearse(t, race, director.Options{Delay: 8 * time.Second}).rundown())
}

func TestTranscriptOfQualifying(t *testing.T) {
	race := racetest.Must(racegen.Custom(racegen.Options{Seed: 2, Cars: 8, Minutes: 6, Hz: 5, Type: phase.Qualify}))(t)
	racetest.Golden(t, "qualifying.txt", rehearse(t, race, director.Options{}).rundown())
}
