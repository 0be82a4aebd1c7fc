//go:build unix

package remote

import "syscall"

// withoutTerminal keeps ssh, and any proxy that it starts, from prompting on the screen.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
