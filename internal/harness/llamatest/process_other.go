//go:build !linux

package llamatest

import "syscall"

// endWithParent asks for nothing: only Linux can tie a process to its parent this way.
func endWithParent() *syscall.SysProcAttr { return nil }
