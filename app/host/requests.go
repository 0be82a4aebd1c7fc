package host

import (
	"cmp"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/app/term"
)

const (
	maxRequest   = 1024 // bytes: room for a pty's modes, and for any real command
	maxVariables = 32

	defaultWidth, defaultHeight = 80, 24
)

// requestFilter lets through only the session requests that a game needs (RFC 4254,
// section 6). The library's handler is not safe for strangers: it keeps every variable,
// agrees to agent forwarding, and blocks forever on a resize that nobody reads.
type requestFilter struct {
	maxWidth, maxHeight int
	sizes               chan tea.WindowSizeMsg
	startTimeout        *time.Timer // stopped by a shell or a command
	variables           int
}

// passUntilStart answers the requests that it does not pass on, and closes allowed after a
// shell or a command.
func (f *requestFilter) passUntilStart(requests <-chan *gossh.Request, allowed chan<- *gossh.Request) {
	defer close(allowed)
	for request := range requests {
		if len(request.Payload) > maxRequest || !f.allow(request) {
			f.answer(request)
			continue
		}
		allowed <- request
		if request.Type == "shell" || request.Type == "exec" {
			f.startTimeout.Stop()
			return
		}
	}
}

// answer refuses all but a resize.
func (f *requestFilter) answer(request *gossh.Request) {
	_ = request.Reply(request.Type == "window-change" && f.windowChange(request), nil)
}

func (f *requestFilter) allow(request *gossh.Request) bool {
	switch request.Type {
	case "shell", "exec":
		return true
	case "pty-req":
		return f.pty(request)
	case "env":
		var variable struct{ Name, Value string }
		if gossh.Unmarshal(request.Payload, &variable) != nil || !slices.Contains(term.Variables, variable.Name) {
			return false
		}
		f.variables++
		return f.variables <= maxVariables
	}
	return false
}

// pty takes the window's size, and drops the terminal modes, which nothing uses and
// the library may refuse.
func (f *requestFilter) pty(request *gossh.Request) bool {
	var pty struct {
		Term                         string
		Columns, Rows, Width, Height uint32
		Modes                        string
	}
	if gossh.Unmarshal(request.Payload, &pty) != nil {
		return false
	}
	f.resize(pty.Columns, pty.Rows)
	pty.Modes = "\x00"
	request.Payload = gossh.Marshal(pty)
	return true
}

func (f *requestFilter) windowChange(request *gossh.Request) bool {
	var window struct{ Columns, Rows, Width, Height uint32 }
	if gossh.Unmarshal(request.Payload, &window) != nil {
		return false
	}
	f.resize(window.Columns, window.Rows)
	return true
}

// resize replaces a size that nobody has read, and so never blocks.
func (f *requestFilter) resize(columns, rows uint32) {
	size := tea.WindowSizeMsg{
		Width:  int(min(int64(cmp.Or(columns, defaultWidth)), int64(f.maxWidth))),
		Height: int(min(int64(cmp.Or(rows, defaultHeight)), int64(f.maxHeight))),
	}
	select {
	case <-f.sizes:
	default:
	}
	f.sizes <- size
}
