package cli

import (
	"os"
	"slices"
	"strings"
)

// Secrets are the passwords and keys in a config file. Each has an environment variable, which outranks it.
type Secrets struct {
	OBSPassword        string `json:"obsPassword,omitempty"`
	ACCPassword        string `json:"accPassword,omitempty"`
	ACCCommandPassword string `json:"accCommandPassword,omitempty"`
	DiscordWebhook     string `json:"discordWebhookUrl,omitempty"`
	GeminiKey          string `json:"geminiApiKey,omitempty"`
	OpenAIKey          string `json:"openaiApiKey,omitempty"`
	ServerToken        string `json:"serverToken,omitempty"`
	DeskToken          string `json:"deskToken,omitempty"`
}

// A Secret is one field of [Secrets], with its key in the file and its environment variable.
type Secret struct {
	Key, Variable string
	Value         *string
	// byDriver is set where the driver reads the variable itself, and weighs it against others of its service.
	byDriver bool
}

// Each lists the fields.
func (s *Secrets) Each() []Secret {
	return []Secret{
		{"obsPassword", "OBS_PASSWORD", &s.OBSPassword, false},
		{"accPassword", "ACC_PASSWORD", &s.ACCPassword, false},
		{"accCommandPassword", "ACC_COMMAND_PASSWORD", &s.ACCCommandPassword, false},
		{"discordWebhookUrl", "DISCORD_WEBHOOK_URL", &s.DiscordWebhook, false},
		{"geminiApiKey", "GEMINI_API_KEY", &s.GeminiKey, true},
		{"openaiApiKey", "OPENAI_API_KEY", &s.OpenAIKey, true},
		{"serverToken", "DIRECTOR_TOKEN", &s.ServerToken, false},
		{"deskToken", "DIRECTOR_DESK_TOKEN", &s.DeskToken, false},
	}
}

// InForce returns the secrets to give to the drivers, with the environment's in place of the file's.
func (s Secrets) InForce() Secrets {
	for _, secret := range s.Each() {
		if value := os.Getenv(secret.Variable); value != "" && secret.byDriver {
			*secret.Value = ""
		} else if value != "" {
			*secret.Value = value
		}
	}
	// A password may begin or end with a space, but not these.
	for _, pasted := range []*string{&s.DiscordWebhook, &s.ServerToken, &s.DeskToken} {
		*pasted = strings.TrimSpace(*pasted)
	}
	return s
}

// Values lists all that is secret here or in the environment, to be kept out of a report.
func (s Secrets) Values() (values []string) {
	for _, secret := range s.Each() {
		values = append(values, *secret.Value, os.Getenv(secret.Variable))
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// ModelKey returns the key of a service that -model can name.
func (s Secrets) ModelKey(service string) string {
	return map[string]string{"gemini": s.GeminiKey, "openai": s.OpenAIKey}[strings.ToLower(service)]
}
