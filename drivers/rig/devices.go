package rig

import (
	"context"
	"errors"
	"fmt"

	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/discord"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/drivers/speech"
)

// openDevices adds all but the simulator. None waits for its program to start.
func (r *parts) openDevices(ctx context.Context) (err error) {
	set := r.settings
	if set.OBS != "" {
		if r.obs, err = obs.New(set.OBS, &obs.Options{Password: set.Secrets.OBSPassword}); err != nil {
			return fmt.Errorf("OBS: %w", err)
		}
		r.add(r.obs)
	}
	if set.Speech != "" {
		voice, err := newVoice(ctx, set)
		if err != nil {
			return fmt.Errorf("the voice: %w", err)
		}
		r.add(speech.New(voice, r.obs, &speech.Options{Voice: set.Voice, Logger: r.log}))
	}
	if set.Discord {
		url := set.Secrets.DiscordWebhook
		if url == "" {
			return errors.New("posting to Discord needs a webhook's URL, on the set-up page, in DISCORD_WEBHOOK_URL or as discordWebhookUrl under [secrets]")
		}
		webhook, err := discord.New(url, nil)
		if err != nil {
			return fmt.Errorf("posting to Discord: %w", err)
		}
		r.add(webhook)
	}
	r.overlay = desk.NewOverlay()
	r.add(r.overlay)
	return nil
}

func newVoice(ctx context.Context, set *Settings) (speech.Voice, error) {
	if set.Speech == "gemini" {
		return gemini.NewVoice(ctx, &gemini.Options{APIKey: set.Secrets.GeminiKey})
	}
	return speech.Local()
}
