package llamatest

import "syscall"

// endWithParent stops the server even when the test binary panics or times out.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
