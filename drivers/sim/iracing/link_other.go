//go:build !windows

package iracing

import (
	"fmt"
	"runtime"
)

func newLink() (link, error) {
	return nil, fmt.Errorf("iRacing can only be reached from Windows, and this is %s: run the Windows build on the simulator's PC, or use a memory image, a recording or a demo race here", runtime.GOOS)
}
