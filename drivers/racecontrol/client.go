package racecontrol

import "github.com/director/director/drivers/racecontrol/client"

// NewClient returns the Control for one session of the server at url. It is [client.New],
// whose package a rig can import without the server.
func NewClient(url, session, token string, opts *client.Options) (*client.Client, error) {
	return client.New(url, session, token, opts)
}
