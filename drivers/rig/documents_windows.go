package rig

import "golang.org/x/sys/windows"

// documentsFolder asks Windows, since OneDrive or the user may have moved it.
func documentsFolder() (string, error) {
	return windows.KnownFolderPath(windows.FOLDERID_Documents, windows.KF_FLAG_DONT_VERIFY)
}
