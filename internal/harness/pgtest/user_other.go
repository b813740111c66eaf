//go:build !linux

package pgtest

import "syscall"

// unprivileged leaves the user as it is: only Linux containers run tests as root.
func unprivileged(...string) (*syscall.SysProcAttr, error) { return nil, nil }
