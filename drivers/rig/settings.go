package rig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/internal/text"
)

const (
	defaultDemo        = "demo:sprint"
	minSpeed, maxSpeed = 0.1, 1000
)

// Settings are all that an operator says about a race night. Make them with [NewSettings].
// A field's JSON name is its flag and its key under [rig], and its tag says what it does.
type Settings struct {
	Sim        string        `json:"sim" help:"[source] of the race: a simulator, a recording, - for standard input, or demo:NAME (default demo:sprint)"`
	Speed      float64       `json:"speed" help:"play a demo race or a recording this many [times] faster"`
	Seed       uint64        `json:"seed" help:"[number] that varies the director's choices, and a demo race (default 1)"`
	Delay      time.Duration `json:"delay" help:"run the picture this [time] behind the timing, such as 8s, to cut before the action"`
	Replays    bool          `json:"replays" help:"replay missed passes and incidents; turn off with -replays=false"`
	Highlights time.Duration `json:"highlights" help:"play highlights of this [length], such as 3m, after the flag; of a saved replay, record them as a video in OBS"`
	Car        string        `json:"car" help:"with -highlights: edit a reel of their own race for these [cars], such as 4 or 4,12 or all"`

	OBS     string `json:"obs" help:"[address] of OBS's WebSocket server, such as localhost:4455 (password in OBS_PASSWORD)"`
	Speech  string `json:"speech" help:"speak announcements through OBS with this [kind] of voice: local, gemini (key in GEMINI_API_KEY) or openai (any compatible server; key in SPEECH_API_KEY)"`
	Discord bool   `json:"discord" help:"post the big moments to the webhook in DISCORD_WEBHOOK_URL"`
	Listen  string `json:"listen" help:"[address] of the desk (default 127.0.0.1:7070, or a free port); other computers need the token in DIRECTOR_DESK_TOKEN or the one printed"`
	Server  string `json:"server" help:"[URL] of a Race Control server (token in DIRECTOR_TOKEN)"`
	Session string `json:"session" help:"[id] of the server's session"`

	Voice        string `json:"voice" help:"[name] of the voice"`
	AnalystVoice string `json:"analyst-voice" help:"[name] of a second voice, for the analyst's lines"`
	SpeechURL    string `json:"speech-url" help:"[address] of the server for -speech openai, such as http://localhost:8880/v1 (default OpenAI)"`
	SpeechModel  string `json:"speech-model" help:"[id] of the speech model of gemini or openai"`

	Library  []string `json:"library" path:"" help:"[directory] of your own sequence files, or one file such as Race Control's export"`
	Entries  string   `json:"entries" path:"" help:"CSV or .xlsx [file] with the league's names, teams, classes and points so far"`
	Columns  string   `json:"columns" help:"[choice] of the entry list's columns where they are not clear, such as points=Total"`
	Wordings string   `json:"wordings" path:"" help:"TOML [file] of lines, captions and labels to use in place of the built-in English"`
	Corners  string   `json:"corners" path:"" help:"JSON [file] with the names of corners, from Crew Chief or Lovely Sim Racing"`
	Notes    string   `json:"notes" path:"" help:"text [file] with your standing wishes for every broadcast, for the model"`
	Summary  string   `json:"summary" path:"" help:"text [file] with the story of this session, for the model"`
	DB       string   `json:"db" path:"" help:"SQLite [file] that remembers broadcasts, so that likes and skips inform the next"`
	Record   string   `json:"record" path:"" help:"keep the race in this [file], for rehearsal"`
	Cuts     string   `json:"cuts" path:"" help:"write the cut list to this [file], as JSON Lines"`
	Report   string   `json:"report" path:"" help:"write a report to this HTML [file]"`

	ModelSettings
	Secrets Secrets `json:"-"`
	// Own holds the settings and the secrets that the simulators bring, by key.
	Own    map[string]string `json:"-"`
	Config director.Config   `json:"-"`
	Look   desk.Look         `json:"-"`

	// Home is the folder of the saved set-up and of what a restart remembers. It starts as
	// DIRECTOR_HOME, or as director in the user's settings. No config file holds it.
	Home string `json:"-"`
	// Force takes the server's session from the director that holds it. No config file holds it.
	Force bool `json:"-"`

	simulators []Simulator
	// given is what Set was given, by key.
	given map[string]string
	// path is the config file's, which need not exist if it is the saved set-up.
	path  string
	saved bool
}

// Secrets are the passwords and keys under [secrets]. Each has an environment variable, which outranks it.
type Secrets struct {
	OBSPassword    string `json:"obsPassword" env:"OBS_PASSWORD"`
	DiscordWebhook string `json:"discordWebhookUrl" env:"DISCORD_WEBHOOK_URL"`
	GeminiKey      string `json:"geminiApiKey" env:"GEMINI_API_KEY"`
	OpenAIKey      string `json:"openaiApiKey" env:"OPENAI_API_KEY"`
	SpeechKey      string `json:"speechApiKey" env:"SPEECH_API_KEY"`
	ServerToken    string `json:"serverToken" env:"DIRECTOR_TOKEN"`
	DeskToken      string `json:"deskToken" env:"DIRECTOR_DESK_TOKEN"`
}

// NewSettings returns the defaults, which direct a demo race, for a rig that offers some simulators.
func NewSettings(simulators ...Simulator) *Settings {
	return &Settings{
		Speed: 1, Seed: 1, Replays: true, Own: map[string]string{}, Home: cmp.Or(os.Getenv("DIRECTOR_HOME"), usualHome()),
		simulators: simulators, given: map[string]string{},
	}
}

// usualHome returns "" on a system that gives the user no place for settings.
func usualHome() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "director")
}

// inForce returns a copy with the simulator settled, and the environment's secrets in place of the file's.
func (s *Settings) inForce() *Settings {
	set := *s
	set.Own = copyOf(s.Own)
	_, simGiven := s.given["sim"]
	for _, k := range set.keys() {
		if k.Variable != "" && os.Getenv(k.Variable) != "" {
			_ = set.put(k, os.Getenv(k.Variable)) // any text will do
		}
		if k.of != "" && k.Variable == "" && (!simGiven && s.given[k.Key] != "" || set.Sim == "" && s.Own[k.Key] != "") {
			set.Sim = k.of
		}
	}
	// The models' drivers read these variables themselves, and weigh them against others of their service.
	for variable, key := range map[string]*string{"GEMINI_API_KEY": &set.Secrets.GeminiKey, "OPENAI_API_KEY": &set.Secrets.OpenAIKey} {
		if os.Getenv(variable) != "" {
			*key = ""
		}
	}
	// A password may begin or end with a space, but not these.
	for _, pasted := range []*string{&set.Secrets.DiscordWebhook, &set.Secrets.ServerToken, &set.Secrets.DeskToken} {
		*pasted = strings.TrimSpace(*pasted)
	}
	if chosen := set.simulator(); chosen != nil {
		set.Sim = chosen.Name
	}
	set.Sim, set.Speech = cmp.Or(set.Sim, defaultDemo), strings.ToLower(set.Speech)
	return &set
}

// copyOf never returns nil.
func copyOf(from map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, from)
	return all
}

// secretValues lists all that is secret here or in the environment, to be kept out of a report.
func (s *Settings) secretValues() (values []string) {
	for _, k := range s.keys() {
		if k.Variable != "" {
			values = append(values, s.text(k), os.Getenv(k.Variable))
		}
	}
	return values
}

// Validate names each setting that is out of range, or that does not go with another, with its flags.
func (s *Settings) Validate() error {
	err := s.inForce().validate(true)
	if err != nil && s.path != "" && !s.fresh() {
		err = fmt.Errorf("%w\n(the keys under [rig] in %s count as flags)", err, s.path)
	}
	return err
}

func (s *Settings) validate(nameFlags bool) error {
	var faults []error
	refuse := func(when bool, why, flags string) {
		if nameFlags {
			why += " (" + flags + ")"
		}
		if when {
			faults = append(faults, errors.New(why))
		}
	}
	refuse(s.simulator() != nil && s.simulator().Open == nil, "the simulator "+s.Sim+" has no Open", "-sim")
	var taken []string
	for _, k := range s.keys() {
		refuse(k.of != "" && k.of != s.Sim && s.given[k.Key] != "", k.Key+" goes with the simulator "+k.of, "-"+k.Key+", -sim")
		refuse(slices.Contains(taken, text.Squash(k.Key)), "the simulator "+k.of+" has a setting whose key is taken", "-"+k.Key)
		taken = append(taken, text.Squash(k.Key))
	}
	refuse(!(s.Speed >= minSpeed && s.Speed <= maxSpeed), fmt.Sprintf("the speed must be from %v to %v", minSpeed, maxSpeed), "-speed")
	refuse(s.Speed != 1 && s.simulator() != nil, "a simulator runs at its own speed; only a demo race or a recording can be played faster", "-speed")
	refuse(s.Delay < 0 || s.Delay > time.Minute, "the delay must be from 0s to 1m", "-delay")
	refuse(s.Highlights != 0 && (s.Highlights < 30*time.Second || s.Highlights > time.Hour), "highlights must last from 30s to 1h", "-highlights")
	refuse(s.given["car"] != "" && s.Highlights == 0, "a car's reel needs a length", "-car, -highlights 60s")
	refuse(s.Highlights > 0 && !s.Replays, "highlights are played as replays; turn replays on, or do without highlights", "-highlights, -replays")
	refuse(!slices.Contains([]string{"", "local", "gemini", "openai"}, s.Speech), errKindOfVoice.Error(), "-speech")
	refuse(s.Speech != "" && s.OBS == "", "speech is played through OBS; connect that too", "-obs localhost:4455")
	refuse(s.given["voice"]+s.given["analyst-voice"] != "" && s.Speech == "", "a voice's name needs its kind", "-speech local, gemini or openai")
	refuse(s.given["speech-url"] != "" && s.Speech != "openai", "a speech server needs its kind of voice", "-speech openai")
	refuse(s.given["speech-model"] != "" && (s.Speech == "" || s.Speech == "local"), "a speech model needs its kind of voice", "-speech gemini or openai")
	refuse((s.Server == "") != (s.Session == ""), "a server and a session go together; the session's page on the server shows both", "-server, -session")
	refuse(s.Server != "" && (s.DB+s.Notes+s.Summary != "" || s.ModelSettings != ModelSettings{}),
		"a server keeps the history, the models, the notes and the summary; leave those out, or the server", "-server")
	refuse(s.Force && s.Server == "", "only a server's session can be taken by force", "-force")
	return errors.Join(faults...)
}

// Cars returns those that are to have a reel, for [director.Edits].
func (s *Settings) Cars() []string {
	cars := strings.FieldsFunc(s.Car, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;#", r) })
	if slices.ContainsFunc(cars, func(car string) bool { return strings.EqualFold(car, director.EveryCar) }) {
		return []string{director.EveryCar}
	}
	return cars
}

func (s *Settings) demo() bool { return strings.HasPrefix(strings.ToLower(s.Sim), "demo:") }

// sameParts reports whether parts that are open for s can take on other's settings as they run.
func (s *Settings) sameParts(other *Settings) bool {
	return !slices.ContainsFunc(s.keys(), func(k key) bool {
		// These files become part of the Director's Config.
		return !slices.Contains([]string{"entries", "columns", "wordings", "corners", "highlights", "car"}, k.Key) && s.text(k) != other.text(k)
	})
}
