package main

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/director/director/internal/harness/irtest"
)

// windowClass is WNDCLASSW.
type windowClass struct {
	style                              uint32
	procedure                          uintptr
	classExtra, windowExtra            int32
	instance, icon, cursor, background windows.Handle
	menu, name                         *uint16
}

// openDesktop takes iRacing's names, and holds them until the process ends.
func openDesktop() (*desktop, error) {
	commands, listening := make(chan irtest.Command, 256), make(chan error)
	go listen(commands, listening)
	if err := <-listening; err != nil {
		return nil, err
	}
	// Either may exist already, kept alive by a reader of an earlier simulator.
	mapping, err := windows.CreateFileMapping(windows.InvalidHandle, nil, windows.PAGE_READWRITE, 0, irtest.MemorySize,
		windows.StringToUTF16Ptr(`Local\IRSDKMemMapFileName`))
	if mapping == 0 {
		return nil, fmt.Errorf("creating the memory: %w", err)
	}
	event, err := windows.CreateEvent(nil, 1, 0, windows.StringToUTF16Ptr(`Local\IRSDKDataValidEvent`))
	if event == 0 {
		return nil, fmt.Errorf("creating the event: %w", err)
	}
	view, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, 0, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("mapping the memory: %w", err)
	}
	return &desktop{
		memory:   unsafe.Slice(*(**byte)(unsafe.Pointer(&view)), irtest.MemorySize),
		signal:   func() error { return windows.PulseEvent(event) },
		commands: commands,
	}, nil
}

// listen runs a hidden top-level window, since no other kind receives broadcasts.
func listen(commands chan<- irtest.Command, listening chan<- error) {
	runtime.LockOSThread()
	user32 := windows.NewLazySystemDLL("user32.dll")
	defaultProcedure, getMessage := user32.NewProc("DefWindowProcW"), user32.NewProc("GetMessageW")
	id, _, err := user32.NewProc("RegisterWindowMessageW").Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("IRSDK_BROADCASTMSG"))))
	if id == 0 {
		listening <- fmt.Errorf("registering the message: %w", err)
		return
	}
	class := windowClass{
		name: windows.StringToUTF16Ptr("StandIn"),
		procedure: windows.NewCallback(func(window, message, wParam, lParam uintptr) uintptr {
			if uint32(message) == uint32(id) {
				commands <- irtest.Unpack(uint32(wParam), uint32(lParam))
				return 0
			}
			result, _, _ := defaultProcedure.Call(window, message, wParam, lParam)
			return result
		}),
	}
	atom, _, err := user32.NewProc("RegisterClassW").Call(uintptr(unsafe.Pointer(&class)))
	if uint16(atom) == 0 {
		listening <- fmt.Errorf("registering the window class: %w", err)
		return
	}
	const popup = 0x80000000
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(uint16(atom)), 0, popup, 0, 0, 1, 1, 0, 0, 0, 0)
	if window == 0 {
		listening <- fmt.Errorf("creating the window: %w", err)
		return
	}
	listening <- nil
	// Sent messages reach the procedure from inside GetMessage.
	var posted [8]uintptr
	for {
		if n, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&posted)), 0, 0, 0); int32(n) <= 0 {
			return
		}
	}
}
