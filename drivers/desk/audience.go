package desk

// An audience is a kind of page, with its own stream.
type audience string

const (
	operator   audience = "desk"
	commentary audience = "commentary"
	stewards   audience = "stewards"
	viewers    audience = "overlay"
	monitor    audience = "monitor"
	// preview is the monitor inside the desk, which does not count as an overlay on air.
	preview audience = "preview"
)

func audiences() []audience {
	return []audience{operator, commentary, stewards, viewers, monitor, preview}
}

func (a audience) path() string {
	if a == operator {
		return "/"
	}
	return "/" + string(a)
}

func (a audience) file() string {
	if a == preview {
		a = monitor
	}
	return "web/" + string(a) + ".html"
}

// link returns the audience whose token opens this one's page.
func (a audience) link() audience {
	switch a {
	case monitor:
		return viewers
	case preview:
		return operator
	}
	return a
}

// parts names all that an audience is sent. Only the operator's can tell of what the viewer has not yet seen.
func (a audience) parts() []string {
	switch a {
	case viewers:
		return []string{"look", "labels", "graphics"}
	case monitor, preview:
		return []string{"look", "labels", "graphics", "set", "picture"}
	case stewards:
		return []string{"crew/labels", "evening", "clock"}
	case commentary:
		return []string{"crew/labels", "race", "roster", "events", "briefing", "commentary/air", "commentary/outlook"}
	}
	return []string{"crew/labels", "evening", "race", "roster", "events", "air", "outlook", "stories", "timeline", "health", "library", "scorecard", "clock", "asked", "unavailable", "cameras"}
}
