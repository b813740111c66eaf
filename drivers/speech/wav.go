package speech

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

const maxSound = 2 * time.Minute

var errNotWAV = errors.New("the voice did not return a WAV file with sound in it")

// wavLength returns how long a WAV file plays. It believes the bytes present
// over the sizes in the header, which a program that streams cannot know.
func wavLength(wav []byte) (time.Duration, error) {
	if len(wav) < 12 || string(wav[:4]) != "RIFF" || string(wav[8:12]) != "WAVE" {
		return 0, errNotWAV
	}
	var bytesPerSecond uint32
	for rest := wav[12:]; len(rest) >= 8; {
		id, body := string(rest[:4]), rest[8:]
		size := int(min(int64(binary.LittleEndian.Uint32(rest[4:])), int64(len(body))))
		switch {
		case id == "fmt " && size >= 16:
			bytesPerSecond = binary.LittleEndian.Uint32(body[8:])
		case id == "data" && size > 0 && bytesPerSecond > 0:
			length := time.Duration(size) * time.Second / time.Duration(bytesPerSecond)
			if length > maxSound {
				return 0, fmt.Errorf("the voice returned %v of sound for one line; the limit is %v", length.Round(time.Second), maxSound)
			}
			return length, nil
		}
		rest = body[min(size+size%2, len(body)):]
	}
	return 0, errNotWAV
}
