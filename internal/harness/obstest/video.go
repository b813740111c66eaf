package obstest

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"testing"
)

// AllowPauses gives recordings an encoder of their own, without which OBS cannot pause them.
func (o *OBS) AllowPauses(t testing.TB) {
	t.Helper()
	o.Call(t, "SetProfileParameter", Fields{"parameterCategory": "SimpleOutput", "parameterName": "RecQuality", "parameterValue": "Small"})
	// OBS builds its outputs again when it changes profile.
	o.Call(t, "CreateProfile", Fields{"profileName": "Other"})
	Eventually(t, "the other profile", func() bool {
		return Ask[struct{ CurrentProfileName string }](t, o, "GetProfileList", nil).CurrentProfileName == "Other"
	})
	o.Call(t, "SetCurrentProfile", Fields{"profileName": "Test"})
}

// VideoSeconds returns the length of a Matroska file that OBS has recorded.
func VideoSeconds(t testing.TB, path string) float64 {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	// The Duration element, which holds eight bytes: a float of milliseconds.
	_, value, found := bytes.Cut(data[:min(len(data), 1024)], []byte{0x44, 0x89, 0x88})
	if !found || len(value) < 8 {
		t.Fatalf("%s has no Matroska duration", path)
	}
	return math.Float64frombits(binary.BigEndian.Uint64(value)) / 1000
}
