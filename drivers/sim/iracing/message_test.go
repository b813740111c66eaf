package iracing

import "testing"

func TestMessagesArePackedAsTheSDKDoes(t *testing.T) {
	for name, c := range map[string]struct{ got, want message }{
		"car 007, group 11":  {cameraOnNumber(3007, 11), message{0x0BBF0001, 0x0000000B}},
		"leader, group 12":   {cameraOnPosition(-2, 12), message{0xFFFE0000, 0x0000000C}},
		"camera state":       {setCameraState(0x59), message{0x00590002, 0}},
		"rewind at 4":        {playAt(speed{step: -4}), message{0xFFFC0003, 0}},
		"quarter speed":      {playAt(nearestSpeed(0.25)), message{0x00030003, 1}},
		"session 2, 754.5 s": {seekTo(2, 754.5), message{0x0002000C, 0x000B8344}},
		"before the start":   {seekTo(0, -3), message{0x0000000C, 0}},
		"end of the tape":    {toEndOfTape(), message{0x00010005, 0}},
		"oversized parts":    {cameraOnNumber(0x10006, 0x10006), message{0x00060001, 0x00000006}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %#x, want %#x", name, c.got, c.want)
		}
	}
}

func TestSpeedsRoundToWhatIRacingHas(t *testing.T) {
	for factor, want := range map[float64]speed{
		0: {1, false}, 1: {1, false}, 0.9: {1, false}, 2.4: {2, false}, 99: {16, false},
		0.7: {1, true}, 0.5: {1, true}, 0.33: {2, true}, 1.0 / 16: {15, true}, 1e-300: {15, true},
	} {
		if got := nearestSpeed(factor); got != want {
			t.Errorf("speed %v: got %+v, want %+v", factor, got, want)
		}
	}
}
