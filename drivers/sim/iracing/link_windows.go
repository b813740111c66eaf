package iracing

import (
	"bytes"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	memoryName  = `Local\IRSDKMemMapFileName`
	eventName   = `Local\IRSDKDataValidEvent`
	messageName = "IRSDK_BROADCASTMSG"
	allWindows  = 0xFFFF
)

type windowsLink struct {
	openFileMapping, sendNotifyMessage *windows.LazyProc
	messageID                          uintptr

	mapping, event windows.Handle
	view           uintptr
}

func newLink() (link, error) {
	user32 := windows.NewLazySystemDLL("user32.dll")
	register := user32.NewProc("RegisterWindowMessageW")
	l := &windowsLink{
		openFileMapping:   windows.NewLazySystemDLL("kernel32.dll").NewProc("OpenFileMappingW"),
		sendNotifyMessage: user32.NewProc("SendNotifyMessageW"),
	}
	err := errors.Join(register.Find(), l.openFileMapping.Find(), l.sendNotifyMessage.Find())
	if err == nil {
		l.messageID, _, err = register.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(messageName))))
	}
	if l.messageID == 0 {
		return nil, fmt.Errorf("registering iRacing's window message, which needs a desktop session: %w", err)
	}
	return l, nil
}

func (l *windowsLink) open() (memory, error) {
	size, err := l.attach()
	if err == nil {
		// The view is not Go's memory, so its address is stable.
		return bytes.NewReader(unsafe.Slice(*(**byte)(unsafe.Pointer(&l.view)), size)), nil
	}
	l.release()
	if errors.Is(err, windows.ERROR_FILE_NOT_FOUND) {
		return nil, errNotRunning
	}
	return nil, fmt.Errorf("cannot open iRacing's memory; run this program as the same user as iRacing: %w", err)
}

// attach never creates the mapping, which is the simulator's to size.
func (l *windowsLink) attach() (size uintptr, err error) {
	mapping, _, err := l.openFileMapping.Call(windows.FILE_MAP_READ, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(memoryName))))
	if l.mapping = windows.Handle(mapping); l.mapping == 0 {
		return 0, err
	}
	if l.view, err = windows.MapViewOfFile(l.mapping, windows.FILE_MAP_READ, 0, 0, 0); err != nil {
		return 0, err
	}
	if l.event, err = windows.OpenEvent(windows.SYNCHRONIZE, false, windows.StringToUTF16Ptr(eventName)); err != nil {
		return 0, err
	}
	var region windows.MemoryBasicInformation
	err = windows.VirtualQuery(l.view, &region, unsafe.Sizeof(region))
	return region.RegionSize, err
}

// release can do nothing about a handle that will not close.
func (l *windowsLink) release() {
	if l.view != 0 {
		_ = windows.UnmapViewOfFile(l.view)
	}
	for _, handle := range []windows.Handle{l.mapping, l.event} {
		if handle != 0 {
			_ = windows.CloseHandle(handle)
		}
	}
	l.view, l.mapping, l.event = 0, 0, 0
}

// wait leaves it to the memory to say whether there is a row.
func (l *windowsLink) wait(timeout time.Duration) {
	_, _ = windows.WaitForSingleObject(l.event, uint32(timeout.Milliseconds()))
}

func (*windowsLink) nap(d time.Duration) { time.Sleep(d) }

func (l *windowsLink) post(m message) error {
	ok, _, err := l.sendNotifyMessage.Call(allWindows, l.messageID, uintptr(m.wParam), uintptr(m.lParam))
	// A broadcast is denied by any elevated window on the desktop; only telemetry tells whether iRacing is one.
	if ok == 0 && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return fmt.Errorf("sending a command to iRacing: %w", err)
	}
	return nil
}
