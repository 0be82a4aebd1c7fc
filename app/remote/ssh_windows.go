package remote

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutTerminal keeps ssh, and any proxy that it starts, from prompting on the screen.
func withoutTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
