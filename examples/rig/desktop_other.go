//go:build !windows

package main

import "errors"

// doubleClicked is false, since elsewhere the rig is started from a terminal that stays open.
func doubleClicked() bool { return false }

func showPage(string) error { return errors.ErrUnsupported }
