package main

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
func (r *rig) openDevices(ctx context.Context) (err error) {
	f := r.flags
	if f.obs != "" {
		if r.obs, err = obs.New(f.obs, &obs.Options{Password: f.secrets.OBSPassword}); err != nil {
			return fmt.Errorf("-obs: %w", err)
		}
		r.add(r.obs)
	}
	if f.speech != "" {
		voice, err := newVoice(ctx, f)
		if err != nil {
			return fmt.Errorf("-speech: %w", err)
		}
		r.add(speech.New(voice, r.obs, &speech.Options{Voice: f.voice, Logger: r.log}))
	}
	if f.discord {
		url := f.secrets.DiscordWebhook
		if url == "" {
			return errors.New("-discord needs a webhook's URL in DISCORD_WEBHOOK_URL, or as discordWebhookUrl under [secrets]")
		}
		webhook, err := discord.New(url, nil)
		if err != nil {
			return fmt.Errorf("-discord: %w", err)
		}
		r.add(webhook)
	}
	r.overlay = desk.NewOverlay()
	r.add(r.overlay)
	return nil
}

func newVoice(ctx context.Context, f *flags) (speech.Voice, error) {
	if f.speech == "gemini" {
		return gemini.NewVoice(ctx, &gemini.Options{APIKey: f.secrets.GeminiKey})
	}
	return speech.Local()
}
