//go:build !windows

package main

import "errors"

func openDesktop() (*desktop, error) {
	return nil, errors.New("the stand-in needs Windows: build it with GOOS=windows and run it under Wine")
}
