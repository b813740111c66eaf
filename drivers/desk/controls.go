package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/graphic"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const maxRequestBytes = 4 << 10

type control struct {
	do    func(arguments) error
	takes []string
}

// A usageError is a fault of the request, and not a refusal by the Director.
type usageError string

func (e usageError) Error() string { return string(e) }

func (k *Desk) controls() map[string]control {
	plain := func(do func() error) control { return control{do: func(arguments) error { return do() }} }
	return map[string]control{
		"take":      {k.take, []string{"car", "camera"}},
		"interview": {k.interview, []string{"car", "on"}},
		"story":     {k.takeStory, []string{"rank", "kind", "car", "event", "time"}},
		"hold":      {k.hold, []string{"on"}},
		"feature":   {k.feature, []string{"car", "on"}},
		"fire":      {k.fire, []string{"id"}},
		"mode":      {k.setMode, []string{"to"}},
		"graphic":   {k.graphic, []string{"id", "on", "text", "detail"}},
		"accept":    {k.accept, []string{"car", "camera"}},
		"next":      plain(k.takeNext),
		"skip":      plain(k.director.Skip),
		"replay":    plain(k.director.Replay),
		"like":      plain(k.director.Like),
	}
}

func (k *Desk) serveControl(c control) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		args, err := readArguments(w, r, c.takes)
		if err == nil {
			err = k.inTime(r.Context(), args)
		}
		if err == nil {
			err = c.do(args)
		}
		if _, misused := errors.AsType[usageError](err); misused {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		} else {
			k.hub.nudge()
			fmt.Fprintln(w, "ok")
		}
	}
}

// inTime refuses a call that its caller has given up on, which would be a surprise on air. The desk's
// page says how long it will wait in the argument "before", in Unix milliseconds by the rig's clock.
func (k *Desk) inTime(ctx context.Context, a arguments) error {
	k.director.Glance() // if the Director is stalled, the wait is here and not inside the control
	before, err := strconv.ParseInt(a.Get("before"), 10, 64)
	if a.Has("before") && err != nil {
		return usageError("before must be a Unix time in milliseconds")
	}
	if ctx.Err() != nil || a.Has("before") && time.Now().UnixMilli() > before {
		return errors.New("that reached the rig too late, so nothing was done; press again")
	}
	return nil
}

// arguments are a request's query and form, with the names in lower case and the values trimmed.
type arguments struct{ url.Values }

// readArguments refuses what it would ignore, since a call with its defaults could do the opposite of what was meant.
func readArguments(w http.ResponseWriter, r *http.Request, takes []string) (arguments, error) {
	args := arguments{url.Values{}}
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	if len(r.URL.RawQuery) > maxRequestBytes || r.ParseForm() != nil {
		return args, usageError("the arguments must be a query or a form of at most 4 KiB, such as ?car=7")
	}
	if unread, _ := text.ReadAll(r.Body, maxRequestBytes); text.Squash(string(unread)) != "" {
		return args, usageError("the body is not a form; put the arguments in the query, such as ?car=7")
	}
	for name, values := range r.Form {
		if name = text.Squash(name); name != "" && name != "token" && name != "before" && !slices.Contains(takes, name) {
			return args, usageError(fmt.Sprintf("this call takes no argument %q%s", text.Line(name, 20), text.Suggest(name, takes)))
		}
		for _, value := range values {
			args.Add(name, strings.TrimSpace(value))
		}
	}
	return args, nil
}

func (a arguments) word(name string) string { return strings.ToLower(a.Get(name)) }

func (a arguments) cars() []string {
	var cars []string
	for _, number := range a.Values["car"] {
		if number = strings.TrimPrefix(number, "#"); number != "" {
			cars = append(cars, number)
		}
	}
	return cars
}

// on reads the argument of a switch. Without one the switch changes over, so that one button can work it.
func (a arguments) on(isOn bool) (bool, error) {
	if !a.Has("on") {
		return !isOn, nil
	}
	on, err := strconv.ParseBool(a.word("on"))
	if err != nil {
		return false, usageError("on must be true or false")
	}
	return on, nil
}

func (k *Desk) take(a arguments) error {
	switch cars := a.cars(); {
	case len(cars) <= 1 && a.Get("camera") != "":
		return k.director.Camera(cmp.Or(cars...), a.Get("camera"))
	case len(cars) != 1:
		return usageError("name one car, a camera or both, as in ?car=7&camera=onboard")
	default:
		return k.director.Take(cars[0])
	}
}

// accept airs the suggestion. A caller that names the shot that it saw gets that one or none.
func (k *Desk) accept(a arguments) error {
	v := k.director.Glance()
	if v.Suggested && (a.Has("car") && cmp.Or(a.cars()...) != v.Shot.Car || a.Has("camera") && !strings.EqualFold(a.Get("camera"), v.Shot.Camera)) {
		return errors.New("the suggestion has just changed, so nothing was cut; look again")
	}
	return k.director.Accept()
}

// interview begins one with the named car or the one on air, or ends it.
func (k *Desk) interview(a arguments) error {
	v := k.director.Glance()
	car := cmp.Or(append(a.cars(), v.Interview, v.Program.Car, v.Program.CameraCar)...)
	switch on, err := a.on(v.Interview != "" && v.Interview == car); {
	case err != nil:
		return err
	case !on:
		return k.director.Interview("")
	case car == "":
		return usageError("no car is on air; name one, as in ?car=7")
	}
	return k.director.Interview(car)
}

// takeStory takes a story by its rank on the desk, or by its description, which stays right while the ranks move.
func (k *Desk) takeStory(a arguments) error {
	v := k.director.View()
	if !a.Has("kind") {
		stories := storiesOf(&v)
		rank, err := strconv.Atoi(a.Get("rank"))
		if err != nil || rank < 1 {
			return usageError("name a story, as in ?rank=1 or ?kind=battle&car=7&car=12")
		} else if rank > len(stories) {
			return fmt.Errorf("there are only %d stories", len(stories))
		}
		return k.director.TakeStory(stories[rank-1])
	}
	story := sequence.Story{Kind: sequence.StoryKind(a.word("kind")), Cars: a.cars(), Event: phase.EventKind(a.word("event"))}
	if !story.Kind.Valid() {
		return usageError("there is no such kind of story" + text.Suggest(a.Get("kind"), text.Strings(sequence.StoryKinds())))
	}
	var err error
	story.Time, err = strconv.ParseFloat(cmp.Or(a.Get("time"), "0"), 64)
	if err != nil || math.IsNaN(story.Time) || math.IsInf(story.Time, 0) || story.Kind == sequence.StoryReplay && a.Get("time") == "" {
		return usageError("time must be the session time of the event, in seconds")
	}
	if at := slices.IndexFunc(v.Stories, func(s sequence.Story) bool {
		return strings.EqualFold(string(s.Kind), string(story.Kind)) && slices.Equal(s.Cars, story.Cars) && (!a.Has("time") || s.Time == story.Time)
	}); at >= 0 {
		story = v.Stories[at]
	}
	return k.director.TakeStory(story)
}

// takeNext takes the story that the Director proposes. In Suggest it only ever accepts, so that a second press does no harm.
func (k *Desk) takeNext() error {
	v := k.director.View()
	if v.Mode == director.Suggest {
		return k.director.Accept()
	}
	if story := proposalOf(&v); story != nil {
		return k.director.TakeStory(*story)
	}
	return errors.New("the director has nothing to propose; check that the simulator is connected")
}

func (k *Desk) hold(a arguments) error {
	on, err := a.on(k.director.Glance().Held)
	if err != nil {
		return err
	}
	return k.director.Hold(on)
}

func (k *Desk) feature(a arguments) error {
	v := k.director.Glance()
	car := cmp.Or(append(a.cars(), v.Program.Car, v.Program.CameraCar)...)
	on, err := a.on(slices.Contains(v.Featured, car))
	if err != nil {
		return err
	}
	return k.director.Feature(car, on)
}

func (k *Desk) fire(a arguments) error {
	if a.Get("id") == "" {
		return usageError("name a sequence or a template, as in ?id=my-intro")
	}
	return k.director.Fire(a.Get("id"))
}

// graphic asks for a graphic or withdraws the request, as overlay.show and overlay.hide do.
func (k *Desk) graphic(a arguments) error {
	id, err := graphic.Find(a.Get("id"))
	if err != nil {
		return usageError(err.Error())
	}
	_, isUp := k.opts.Overlay.requests()[id]
	on, err := a.on(isUp && !a.Has("text"))
	if err != nil {
		return err
	}
	if !on {
		k.opts.Overlay.withdraw(id)
	} else if why := k.momentNow().whyNot(id); why != "" {
		return errors.New(why)
	} else if err := k.opts.Overlay.ask(id, request{text: a.Get("text"), detail: a.Get("detail")}); err != nil {
		return usageError(err.Error())
	}
	return nil
}

func (k *Desk) setMode(a arguments) error {
	if err := k.director.SetMode(director.Mode(a.word("to"))); err != nil {
		return usageError("name the mode, as in ?to=auto, ?to=suggest or ?to=off")
	}
	return nil
}
