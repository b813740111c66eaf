//go:build !linux

package obstest

import "syscall"

func endWithParent() *syscall.SysProcAttr { return nil }
