package racecontrol

import "github.com/director/director/drivers/racecontrol/client"

// The client is a package of its own, so that a rig can import it without the server.
type (
	// A Client is a director.Control that a server answers.
	Client = client.Client
	// ClientOptions adjust a Client. Nil means the defaults.
	ClientOptions = client.Options
)

// NewClient returns the Control for one session of the server at url. It is [client.New].
func NewClient(url, session, token string, opts *ClientOptions) (*Client, error) {
	return client.New(url, session, token, opts)
}
