//go:build !windows

package rig

import (
	"os"
	"path/filepath"
)

func documentsFolder() (string, error) {
	user, err := os.UserHomeDir()
	return filepath.Join(user, "Documents"), err
}
