package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/discord"
	"github.com/director/director/drivers/obs"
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
		speaker, err := set.openSpeaker(ctx, r.obs, r.log)
		if err != nil {
			return fmt.Errorf("the voice: %w", err)
		}
		// Speech closes before the OBS that plays it.
		r.devices = append(r.devices, speaker)
		r.closers[slices.Index(r.closers, io.Closer(r.obs))] = inOrder{speaker, r.obs}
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
