package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/discord"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/drivers/speech"
	"github.com/director/director/sequence"
)

// openDevices adds all but the simulator. None waits for its program to start.
func (r *rig) openDevices(ctx context.Context) (err error) {
	f := r.flags
	if f.obs != "" {
		if r.obs, err = obs.New(f.obs, &obs.Options{Password: os.Getenv("OBS_PASSWORD")}); err != nil {
			return fmt.Errorf("-obs: %w", err)
		}
		r.add(r.obs)
	}
	if f.speech != "" {
		voice, err := newVoice(ctx, f.speech)
		if err != nil {
			return fmt.Errorf("-speech: %w", err)
		}
		r.add(speech.New(voice, r.obs, &speech.Options{Voice: f.voice, Logger: r.log}))
	}
	if f.discord {
		url := strings.TrimSpace(os.Getenv("DISCORD_WEBHOOK_URL"))
		if url == "" {
			return errors.New("-discord needs a webhook's URL in DISCORD_WEBHOOK_URL")
		}
		webhook, err := discord.New(url, nil)
		if err != nil {
			return fmt.Errorf("DISCORD_WEBHOOK_URL: %w", err)
		}
		r.add(webhook)
	}
	r.overlay = desk.NewOverlay()
	r.add(r.overlay)
	return nil
}

func newVoice(ctx context.Context, kind string) (speech.Voice, error) {
	if kind == "gemini" {
		return gemini.NewVoice(ctx, nil)
	}
	return speech.Local()
}

const watchEvery = 500 * time.Millisecond

// watch tells of each device that comes, goes, has a problem or is worked by hand, until ctx ends.
func watch(ctx context.Context, devices []sequence.Device, log *slog.Logger) {
	told := make([]sequence.Status, len(devices))
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for i, device := range devices {
			was, is := told[i], device.Status()
			switch told[i] = is; {
			case is.Problem != "" && is.Problem != was.Problem:
				log.Warn(is.Problem)
			case is.Connected && is.Problem == "" && (!was.Connected || was.Problem != ""):
				log.Info(is.Name + ": ready")
			case is.Manual > was.Manual:
				log.Info(is.Name + ": changed by hand; the director stands back for a while")
			}
		}
	}
}
