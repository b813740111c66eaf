package recording_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/phase/timing"
)

func rosterLine(cars int) string {
	entries := make([]string, cars)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"number":"%d"}`, i)
	}
	return `{"session":{"cars":[` + strings.Join(entries, ",") + "]}}\n"
}

// faults maps a bad recording to how its error goes on after the file's name.
func faults() map[string]string {
	session := func(from, to string) string { return strings.Replace(sessionLine, from, to, 1) + frameLine }
	frame := func(from, to string) string {
		return sessionLine + frameLine + "\n" + strings.Replace(frameLine, from, to, 1) + frameLine
	}
	return map[string]string{
		"":                    "1: the recording is empty",
		"\n\n":                "3: the recording is empty",
		sessionLine:           "2: the recording has a session but no frames",
		sessionLine[:40]:      "1: the recording is cut off before its first frame",
		frameLine:             "1: a frame comes before any session",
		"time,car,pct\n1,7,0": `1: want one JSON object a line, found "time,car,pct"`,
		"{\n\"format\":1\n}":  "1: not one whole JSON object",
		"\x1f\x8b\x08\x00":    "1: this is gzip data",

		rosterLine(timing.MaxCars + 1):                     "1: the session has 257 cars; the limit is 256",
		session(`1,"session":{`, `2,"session":{"cars":3,`): "1: format 2 is newer than format 1",
		session(`"format":1`, `"format":0`):                "1: format is 0; want 1",
		session(`"race"`, `"heat"`):                        `1: unknown type "heat"; want one of practice, qualify, race`,
		session(`"local"`, `"all"`):                        `1: unknown cautions "all"`,
		session("3890", `"3.9 km"`):                        `1: trackLengthM is "3.9 km"; want a number`,
		session("3890", "-1"):                              "1: trackLengthM is -1; want 0 to",
		session(`"cars"`, `"field"`):                       `1: the session has no "cars"`,
		session(`{"number":"7"}`, `"7"`):                   "1: session.cars has the wrong shape: unexpected string",
		session(`"7"`, `"07"`):                             `1: two cars have the number "07"`,
		session(`"7"`, `" "`):                              "1: car 2 of the roster has no number",
		session(`"7"`, `true`):                             "1: a car's number is true; want text",
		session(`"07"`, `07`):                              "1: not one whole JSON object",

		frame(`,"pit":[1,0]}`, ""):                 "4: not one whole JSON object",
		frame("\n", ""):                            "4: not one whole JSON object",
		frame(`"t":`, `"time":`):                   `4: the line has neither "session" nor a frame's "t"`,
		frame(`"pct"`, `"pos"`):                    `4: a frame needs both "laps" and "pct"`,
		frame("412.5", `"NaN"`):                    "4: t is NaN",
		frame("412.5", "1e999"):                    "4: t is 1e999; want a number",
		frame("racing", "warmup"):                  `4: unknown state "warmup"`,
		frame(`["white"]`, `"white"`):              "4: flags has the wrong shape",
		frame("0.5123,null", "0.5123"):             "4: pct has 1 values for 2 cars",
		frame("[1,0]", "[1,0,0]"):                  "4: pit has 3 values for 2 cars",
		frame("[0.5123,null]", "0.5"):              "4: pct is 0.5; want an array",
		frame("0.5123", "[0.5]"):                   "4: pct is [[0.5],null]; want an array",
		frame("0.5123", "51.23"):                   `4: car "07": pct is 51.23; want -0.5 to 2`,
		frame("0.5123", `"0,5"`):                   `4: pct is "0,5"; want a number`,
		frame("[2,null]", "[null,null]"):           "4: laps is null; want a number for every car that has a pct",
		frame("[2,null]", "[2.5,null]"):            "4: laps is 2.5; want a whole number",
		frame("[2,null]", "[-2,null]"):             `4: car "07": laps is -2`,
		frame("[1,0]", `["yes","no"]`):             `4: pit is "yes"; want 0, 1, true or false`,
		frame("412.5", strings.Repeat("[", 20000)): "4: not one whole JSON object",
	}
}

func TestAFaultNamesFileLineAndCause(t *testing.T) {
	for content, want := range faults() {
		r := fromText(content)
		got, err := drain(t, r)
		if err == nil || !strings.HasPrefix(err.Error(), "race.jsonl:"+want) {
			t.Errorf("got %v, want race.jsonl:%s", err, want)
		}
		if strings.HasPrefix(want, "4:") && len(got) != 1 {
			t.Errorf("%d frames came before %v, want 1", len(got), err)
		}
		if _, again := r.Next(t.Context()); !errors.Is(again, err) {
			t.Errorf("%v was followed by %v", err, again)
		}
	}
}

func TestBadFiles(t *testing.T) {
	zipped := readFile(t, save(t, "race.gz", mustDrain(t, fromText(sessionLine+frameLine))))
	damaged := bytes.Clone(zipped)
	damaged[len(damaged)-6]++
	for want, path := range map[string]string{
		"plain.gz:1: not gzip data":            tempFile(t, "plain.gz", []byte(sessionLine+frameLine)),
		"empty.gz:1: the recording is empty":   tempFile(t, "empty.gz", nil),
		"zipped.jsonl:1: this is gzip data":    tempFile(t, "zipped.jsonl", zipped),
		"damaged.gz:3: gzip: invalid checksum": tempFile(t, "damaged.gz", damaged),
	} {
		_, _, err := load(t, path)
		wantError(t, err, want)
	}
	if _, _, err := load(t, filepath.Join(t.TempDir(), "missing.jsonl")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want os.ErrNotExist", err)
	}
	dir := t.TempDir()
	_, _, err := load(t, dir)
	wantError(t, err, dir)
}

// endless is a stream with no end of line.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return copy(p, bytes.Repeat([]byte("x"), len(p))), nil
}

func TestLimits(t *testing.T) {
	const mib = 1 << 20
	padded := func(size int) string { return sessionLine + strings.Repeat(" ", size+1-len(frameLine)) + frameLine }
	zeros := strings.Repeat("0,", timing.MaxCars-1) + "0"
	for _, content := range []string{padded(mib), rosterLine(timing.MaxCars) + `{"t":0,"laps":[` + zeros + `],"pct":[` + zeros + "]}"} {
		if got := mustDrain(t, fromText(content)); len(got) != 1 {
			t.Errorf("%d frames at the limit, want 1", len(got))
		}
	}
	_, err := drain(t, fromText(padded(mib+1)))
	wantError(t, err, "race.jsonl:2: the line is longer than the limit of 1024 KiB")

	var stream endless
	_, err = drain(t, recording.NewReader(&stream, "stream", nil))
	wantError(t, err, "stream:1: the line is longer")
	if stream.read > 2*mib {
		t.Errorf("it read %d bytes before refusing", stream.read)
	}
}

// FuzzReader wants a short, placed error or none, and whatever was read to survive a round trip.
func FuzzReader(f *testing.F) {
	f.Add(sessionLine + frameLine + sessionLine + frameLine)
	for content := range faults() {
		if len(content) < 1000 {
			f.Add(content)
		}
	}
	placed := regexp.MustCompile(`^race\.jsonl:[1-9]\d*: [^\x00-\x1f]{1,400}$`)
	f.Fuzz(func(t *testing.T, content string) {
		want, err := drain(t, fromText(content))
		if err != nil && !placed.MatchString(err.Error()) {
			t.Errorf("the error is %q", err)
		}
		if len(want) == 0 {
			if err == nil {
				t.Error("no frames and no error")
			}
			return
		}
		var saved strings.Builder
		w := recording.NewWriter(&saved)
		for _, u := range want {
			_ = w.Write(u) // Close reports it
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		wantSame(t, want, mustDrain(t, fromText(saved.String())))
	})
}
