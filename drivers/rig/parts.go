package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/entrylist"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase/corners"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// parts are what some settings ask for, opened.
type parts struct {
	settings *Settings
	launch   Launch
	log      *slog.Logger

	options *director.Options
	// sheet is how the file of the entry list was read.
	sheet league.Sheet
	// source delivers the race in real time. unpaced is the same, as fast as it can be read.
	source, unpaced sim.Source
	// live is set for a simulator, as opposed to a demo, a recording or a feed.
	live bool
	// devices begin with camera, the simulator as a device. It, obs and local are nil when not in use.
	devices []sequence.Device
	camera  sequence.Device
	obs     *obs.OBS
	local   *director.Local
	overlay *desk.Overlay
	// closers are closed all at once, so that a slow one cannot use up the seconds in which a closing window must end.
	closers []io.Closer
}

// openParts reads the files and then starts the parts, so that a mistake in a file disturbs no device.
func (r *Rig) openParts(ctx context.Context, set *Settings, launch Launch) (*parts, error) {
	p := &parts{settings: set, launch: launch, log: launch.Logger}
	openRace := func(context.Context) error { return p.openRace(r.opts.Stdin) }
	for _, open := range []func(context.Context) error{p.readFiles, p.openControl, openRace, p.openDevices} {
		if err := open(ctx); err != nil {
			return nil, errors.Join(err, p.close())
		}
	}
	return p, nil
}

// readFiles makes the Director's options. With no config of its own, demo:duo features its two friends.
func (r *parts) readFiles(context.Context) error {
	set, config := r.settings, r.settings.Config
	if (set.path == "" || set.saved) && len(config.Drivers) == 0 && strings.EqualFold(set.Sim, "demo:duo") {
		config.Drivers = []sequence.Driver{{Number: "4", Onboard: "Onboard 4"}, {Number: "33", Onboard: "Onboard 33"}}
		config.Style = config.Style.Over(sequence.Style{RivalGapSec: 5, ReactionHoldMs: 6000})
	}
	if set.Entries != "" {
		var err error
		if r.sheet, err = entrylist.Load(set.Entries, set.Columns); err != nil {
			return fmt.Errorf("the entry list: %w", err)
		}
		for _, doubt := range r.sheet.Doubts {
			r.log.Warn("check the entry list's columns", "doubt", doubt)
		}
		listed := *cmp.Or(config.League, &league.League{})
		listed.Entries, config.League = r.sheet.Entries, &listed
	}
	if set.Wordings != "" {
		wordings, err := director.LoadWordings(set.Wordings)
		if err != nil {
			return fmt.Errorf("the wordings: %w", err)
		}
		config = director.Config{Setup: sequence.Setup{Wordings: wordings}}.Over(config)
	}
	if set.Corners != "" {
		tracks, err := corners.Load(set.Corners)
		if err != nil {
			return fmt.Errorf("the corners: %w", err)
		}
		config.Tracks = slices.Concat(config.Tracks, tracks)
	}
	library, err := loadLibrary(set.Library)
	if err == nil && len(library) == 0 && len(set.Library) > 0 {
		r.log.Warn("the library holds no sequence", "library", strings.Join(set.Library, ", "))
	}
	r.options = &director.Options{Config: config, Library: library, Seed: set.Seed, Delay: set.Delay, NoReplays: !set.Replays, Logger: r.log}
	return err
}

func loadLibrary(paths []string) (library []sequence.PortableSequence, err error) {
	fileOf := map[string]string{}
	for _, path := range paths {
		more, err := sequence.LoadLibrary(path)
		if err != nil {
			return nil, err
		}
		for _, s := range more {
			if other, twice := fileOf[s.ID]; twice {
				return nil, fmt.Errorf("%s and %s both have the id %q; give each its own", other, path, s.ID)
			}
			library, fileOf[s.ID] = append(library, s), path
		}
	}
	if len(library) > sequence.MaxLibrary {
		return nil, fmt.Errorf("the library holds more than the limit of %d sequences", sequence.MaxLibrary)
	}
	return library, nil
}

func (r *parts) openRace(stdin io.Reader) (err error) {
	set, reading := r.settings, &recording.Options{Logger: r.log}
	demo, isDemo := strings.CutPrefix(strings.ToLower(set.Sim), "demo:")
	paced := sim.Paced
	switch game := set.simulator(); {
	case game != nil:
		r.live, r.launch.Settings, paced = true, copyOf(set.Own), func(race sim.Source, _ float64) sim.Source { return race }
		r.unpaced, err = game.Open(r.launch)
	case isDemo:
		r.unpaced, err = synthetic.New(demo, set.Seed)
	case set.Sim == "-":
		r.unpaced, paced = recording.NewReader(stdin, "stdin", reading), sim.PacedFeed
	default:
		if r.unpaced, err = recording.Open(set.Sim, reading); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; a race is %s", err, strings.TrimPrefix(
				set.simulatorNames()+", a recording, - for standard input, or demo:"+strings.Join(synthetic.Names(), ", demo:"), ", "))
		}
	}
	if err != nil {
		return err
	}
	if closer, ok := sim.As[io.Closer](r.unpaced); ok {
		r.closers = append(r.closers, closer)
	}
	if r.camera, _ = sim.As[sequence.Device](r.unpaced); r.camera != nil {
		r.devices = append(r.devices, r.camera)
	}
	r.source = paced(r.unpaced, set.Speed)
	return nil
}

var errNoDelay = errors.New("this simulator cannot hold its picture back; run without a delay")

func (r *parts) canDelay() error {
	if delayer, ok := sim.As[sim.Delayer](r.source); r.options.Delay > 0 && r.camera != nil && (!ok || !delayer.CanDelay()) {
		return errNoDelay
	}
	return nil
}

// outputs are the files that a broadcast writes.
type outputs struct {
	record  *files.Output
	results files.Results
}

// claim finds a file that cannot be written, or that is in other use, before the race and not after.
func (r *parts) claim(claims *files.Claims) (o outputs, err error) {
	set := r.settings
	if o.record, err = claims.Claim("the recording", set.Record, r.inUse("record")...); err != nil {
		return o, err
	}
	if o.results.Cuts, err = claims.Claim("the cut list", set.Cuts, r.inUse("cuts")...); err != nil {
		return o, err
	}
	o.results.Report, err = claims.Claim("the report", set.Report, r.inUse("report")...)
	return o, err
}

// inUse lists the files that the settings name, but for that of one key.
func (r *parts) inUse(but string) []string {
	set := r.settings
	used := []string{set.path, set.Look.Logo, set.Look.Stylesheet}
	for _, k := range set.keys() {
		if k.Path && k.Key != but || k.Key == "sim" && !r.live {
			used = append(used, set.text(k))
		}
	}
	for _, s := range r.options.Library {
		used = append(used, strings.TrimSuffix(s.File, "#"+s.ID))
	}
	return used
}

func (r *parts) add(device sequence.Device) {
	r.devices = append(r.devices, device)
	if closer, ok := device.(io.Closer); ok {
		r.closers = append(r.closers, closer)
	}
}

func (r *parts) close() error {
	faults := make([]error, len(r.closers))
	var all sync.WaitGroup
	for i, closer := range r.closers {
		all.Go(func() { faults[i] = closer.Close() })
	}
	all.Wait()
	r.closers = nil
	return errors.Join(faults...)
}

// inOrder closes each of some parts once the one before it has closed.
type inOrder []io.Closer

func (parts inOrder) Close() (err error) {
	for _, part := range parts {
		err = errors.Join(err, part.Close())
	}
	return err
}
