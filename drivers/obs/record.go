package obs

import (
	"context"
	"errors"
	"time"
)

const (
	recordPoll = 20 * time.Millisecond
	// recordWithin is how long OBS may take to start a recording or go without writing to one that is ending, and pauseWithin to pause one.
	recordWithin = 15 * time.Second
	pauseWithin  = time.Second
)

// ErrNoPause is the failure of [Video.Pause] when OBS records from its stream's encoder.
var ErrNoPause = errors.New(`OBS cannot pause its recording; under Settings, Output, choose a Recording Quality other than "Same as stream"`)

var (
	errRecording   = errors.New("OBS is already recording; stop that recording first")
	errNoRecording = errors.New("OBS did not start recording; check the path and the encoder under Settings, Output")
	errNoStop      = errors.New("OBS has not finished its recording; stop it there")
)

// A Video is a recording that [OBS.Record] has started. It must be stopped.
type Video struct{ obs *OBS }

type recordStatus struct {
	OutputActive, OutputPaused bool
	// OutputDuration is in milliseconds.
	OutputDuration float64
	OutputBytes    int64
}

// Record starts recording with the operator's own settings, and returns once
// OBS is doing so. It fails if a recording is already under way.
func (o *OBS) Record(ctx context.Context) (*Video, error) {
	v := &Video{o}
	status, err := v.status(ctx)
	if err != nil {
		return nil, err
	}
	if status.OutputActive {
		return nil, errRecording
	}
	if err := v.request(ctx, "StartRecord", nil); err != nil {
		return nil, err
	}
	// Once asked, OBS starts whatever becomes of ctx, and the caller must get the Video to stop it.
	if err := v.await(context.WithoutCancel(ctx), recordWithin, errNoRecording, func(s recordStatus) bool { return s.OutputActive }); err != nil {
		return nil, err
	}
	return v, nil
}

// Streaming reports whether OBS is sending its picture to viewers.
func (o *OBS) Streaming(ctx context.Context) (bool, error) {
	var status struct{ OutputActive bool }
	if err := (&Video{o}).request(ctx, "GetStreamStatus", &status); err != nil {
		return false, err
	}
	return status.OutputActive, nil
}

// Pause leaves what follows out of the video, until Resume.
func (v *Video) Pause(ctx context.Context) error {
	if err := v.request(ctx, "PauseRecord", nil); err != nil {
		return err
	}
	return v.await(ctx, pauseWithin, ErrNoPause, func(s recordStatus) bool { return s.OutputPaused })
}

// Resume ends a Pause.
func (v *Video) Resume(ctx context.Context) error { return v.request(ctx, "ResumeRecord", nil) }

// Stop ends the recording, and returns the path of its file on OBS's computer once that is whole.
func (v *Video) Stop(ctx context.Context) (path string, err error) {
	var stopped struct{ OutputPath string }
	if err := v.request(ctx, "StopRecord", &stopped); err != nil {
		return "", err
	}
	// An encoder that has fallen behind goes on writing for as long as it needs, so only a file that has stopped growing is given up.
	var last recordStatus
	for growing := true; growing && err == nil; {
		written := last.OutputBytes
		err = v.await(ctx, recordWithin, errNoStop, func(s recordStatus) bool { last = s; return !s.OutputActive || s.OutputBytes > written })
		growing = last.OutputActive
	}
	return stopped.OutputPath, err
}

func (v *Video) request(ctx context.Context, name string, result any) error {
	return v.obs.within(ctx, func(s *session) error { return s.conn.call(name, nil, result) })
}

func (v *Video) status(ctx context.Context) (recordStatus, error) {
	var status recordStatus
	if err := v.request(ctx, "GetRecordStatus", &status); err != nil {
		return recordStatus{}, err
	}
	return status, nil
}

// await fails with late unless the recording is as wanted within the limit.
func (v *Video) await(ctx context.Context, limit time.Duration, late error, wanted func(recordStatus) bool) error {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(recordPoll) {
		if status, err := v.status(ctx); err != nil || wanted(status) {
			return err
		}
	}
	return late
}
