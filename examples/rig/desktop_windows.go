package main

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// doubleClicked reports whether the rig has no flags and a console to itself, which closes when it ends.
func doubleClicked() bool {
	var ids [2]uint32
	list := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList")
	sharing, _, _ := list.Call(uintptr(unsafe.Pointer(&ids[0])), uintptr(len(ids)))
	return len(os.Args) == 1 && sharing == 1
}

// showPage opens one of the rig's own pages in the user's browser.
func showPage(url string) error {
	return windows.ShellExecute(0, windows.StringToUTF16Ptr("open"), windows.StringToUTF16Ptr(url), nil, nil, windows.SW_SHOWNORMAL)
}
