package client

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/internal/wire"
)

const (
	// A file is waiting, or has been refused and is kept only for a person to look at.
	waitingSuffix, refusedSuffix = ".json", ".refused"
	drainRetry                   = 10 * time.Second
)

// An outbox is a folder of uploads that one server has yet to take, each a whole file.
// An upload that is sent twice changes nothing, so rigs can share the folder without locks.
type outbox struct {
	// dir is empty when there is no outbox.
	dir string
	log *slog.Logger
	// drained saves looking at the folder with every heartbeat.
	drained bool
	retryAt time.Time
	// keeping and failing are what the log last said.
	keeping, failing bool
}

// A parcel is the content of a file.
type parcel struct {
	Session string      `json:"session"`
	Upload  wire.Upload `json:"upload"`
}

func newOutbox(dir, server string, log *slog.Logger) outbox {
	if dir != "" {
		dir = filepath.Join(dir, shortHash(server))
	}
	return outbox{dir: dir, log: log}
}

func shortHash(s string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s))) }

// keep writes an upload to disk, and reports whether it could.
func (o *outbox) keep(session string, u wire.Upload) (path string, kept bool) {
	if o.dir == "" {
		return "", false
	}
	// A batch that is offered again begins as it did before, and so replaces its file.
	var first string
	if len(u.Aired) > 0 {
		first = u.Aired[0].Sequence.ID
	}
	if len(u.Feedback) > 0 && first == "" {
		first = "feedback " + u.Feedback[0].ID
	}
	// A session is always sent whole, so a later copy of the same ones may replace a file too.
	for _, s := range u.Evening {
		first += fmt.Sprint(" session ", s.ID)
	}
	path = filepath.Join(o.dir, u.Broadcast.ID+"-"+shortHash(first)+waitingSuffix)
	err := writeWhole(path, parcel{session, u})
	switch {
	case err != nil && !o.failing:
		o.log.Warn("history for Race Control cannot be kept on disk, and is lost if the rig stops before the server is back", "cause", err)
	case err == nil && !o.keeping && first != "":
		o.keeping = true
		o.log.Info("history is kept on disk until Race Control takes it", "folder", o.dir)
	}
	o.failing, o.drained = err != nil, false
	return path, err == nil
}

func writeWhole(path string, p parcel) error {
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func (o *outbox) remove(path string) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		o.log.Warn("history that Race Control has taken will be sent again", "cause", err)
	}
}

// waiting lists the files, the oldest broadcast's first. A folder that cannot be read has none.
func (o *outbox) waiting() (paths []string) {
	if o.dir == "" {
		return nil
	}
	files, _ := os.ReadDir(o.dir)
	for _, file := range files {
		if strings.HasSuffix(file.Name(), waitingSuffix) {
			paths = append(paths, filepath.Join(o.dir, file.Name()))
		}
	}
	return paths
}

var errDamaged = errors.New("the file is damaged")

func readParcel(path string) (p parcel, err error) {
	data, err := os.ReadFile(path)
	if err == nil && (json.Unmarshal(data, &p) != nil || p.Session == "") {
		err = errDamaged
	}
	return p, err
}

// drain sends files until one fails in a way that may pass.
func (o *outbox) drain(send func(session string, u *wire.Upload) error) {
	if o.drained || time.Now().Before(o.retryAt) {
		return
	}
	var sent, refused int
	var cause error
	o.drained = true
	for _, path := range o.waiting() {
		p, err := readParcel(path)
		if err == nil {
			err = send(p.Session, &p.Upload)
		}
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			sent += len(p.Upload.Aired)
			o.remove(path)
		} else if hopeless(err) && os.Rename(path, path+refusedSuffix) == nil {
			refused, cause = refused+len(p.Upload.Aired), err
		} else {
			o.drained, o.retryAt = false, time.Now().Add(drainRetry)
			break
		}
	}
	if sent > 0 {
		o.keeping = false
		o.log.Info("history that was kept has reached Race Control", "sequences", sent)
	}
	if cause != nil {
		o.log.Warn("some kept history will not be sent", "sequences", refused, "cause", cause, "folder", o.dir)
	}
}

// hopeless reports whether sending the same again would fail the same way. A proxy's refusal never is.
func hopeless(err error) bool {
	final := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusConflict, http.StatusRequestEntityTooLarge}
	r, refused := errors.AsType[*refusal](err)
	return errors.Is(err, errDamaged) || refused && !r.foreign && slices.Contains(final, r.status)
}

func (o *outbox) tellWhatIsLeft() {
	paths, sequences := o.waiting(), 0
	for _, path := range paths {
		// A file that cannot be read is dealt with when its turn comes.
		p, _ := readParcel(path)
		sequences += len(p.Upload.Aired)
	}
	if len(paths) > 0 {
		o.log.Warn("some history has not reached Race Control; it is kept, and sent when this PC next joins any of its sessions",
			"sequences", sequences, "folder", o.dir)
	}
}
