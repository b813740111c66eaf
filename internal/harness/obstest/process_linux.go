package obstest

import "syscall"

// endWithParent keeps a test that panics or times out from leaving OBS behind.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
