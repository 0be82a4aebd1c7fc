package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	maxRequest   = 1024 // bytes: room for a pty's modes, and for any real command
	farewellTime = 5 * time.Second

	defaultWidth, defaultHeight = 80, 24
)

// colourVariables are all of a client's environment that is kept.
var colourVariables = []string{"COLORTERM", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "WT_SESSION"}

// session is one session channel. Wish's own handler will not do for strangers: it
// keeps every variable that it is sent, agrees to agent forwarding, and blocks for
// good on a resize that nobody is waiting for.
type session struct {
	*connection
	channel gossh.Channel
	hungUp  context.Context // done when the channel has closed

	// These are fixed once the session has started.
	started bool
	command string
	pty     bool
	env     map[string]string

	size    atomic.Pointer[tea.WindowSizeMsg]
	program atomic.Pointer[tea.Program]
}

func (c *connection) serveSession(offer gossh.NewChannel) {
	if !c.starts.Allow() {
		c.reject(offer, c.refuse(errHasty))
		return
	}
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	var running sync.WaitGroup
	defer running.Wait()
	hungUp, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	go c.watchStderr(channel)
	unused := time.AfterFunc(c.host.config.Limits.Handshake, func() { c.cut(errIdle) })
	defer unused.Stop()

	s := &session{connection: c, channel: channel, hungUp: hungUp, env: map[string]string{}}
	for request := range requests {
		started := s.started
		_ = request.Reply(len(request.Payload) <= maxRequest && s.grant(request), nil)
		if s.started && !started {
			unused.Stop()
			running.Go(s.run)
		}
	}
}

// grant carries out a request of RFC 4254, section 6, if it is one that a game needs.
func (s *session) grant(request *gossh.Request) bool {
	switch {
	case request.Type == "window-change":
		var window struct{ Columns, Rows, Width, Height uint32 }
		if gossh.Unmarshal(request.Payload, &window) != nil {
			return false
		}
		s.resize(window.Columns, window.Rows)
	case s.started:
		return false
	case request.Type == "pty-req":
		var pty struct {
			Term                         string
			Columns, Rows, Width, Height uint32
			Modes                        string
		}
		if gossh.Unmarshal(request.Payload, &pty) != nil {
			return false
		}
		s.pty, s.env["TERM"] = true, pty.Term
		s.resize(pty.Columns, pty.Rows)
	case request.Type == "env":
		var variable struct{ Name, Value string }
		if gossh.Unmarshal(request.Payload, &variable) != nil || !slices.Contains(colourVariables, variable.Name) {
			return false
		}
		s.env[variable.Name] = variable.Value
	case request.Type == "exec":
		var exec struct{ Command string }
		s.started = gossh.Unmarshal(request.Payload, &exec) == nil
		s.command = exec.Command
		return s.started
	case request.Type == "shell":
		s.started = true
	default:
		return false
	}
	return true
}

func (s *session) resize(columns, rows uint32) {
	limits := s.host.config.Limits
	s.size.Store(&tea.WindowSizeMsg{
		Width:  int(min(int64(cmp.Or(columns, defaultWidth)), int64(limits.Width))),
		Height: int(min(int64(cmp.Or(rows, defaultHeight)), int64(limits.Height))),
	})
	if program := s.program.Load(); program != nil {
		program.Send(resized{})
	}
}

func (s *session) run() {
	if !s.host.sessions.enter() {
		s.exit(s.refuse(errClosing))
		return
	}
	defer s.host.sessions.leave()
	defer s.sessions.Add(-1)
	// A further session counts as a connection, or one address could fill the host.
	if s.sessions.Add(1) > 1 {
		release, why := s.host.limiter.admit(s.address)
		if release == nil {
			s.exit(s.refuse(why))
			return
		}
		defer release()
	}
	s.exit(s.play())
}

func (s *session) play() (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = s.panicked(problem)
		}
	}()
	words := strings.Fields(s.command)
	opening, err := app.ParseOpening(words)
	if err != nil {
		return err
	}
	if !s.pty {
		return fmt.Errorf("this game needs a terminal; connect with: %s", strings.Join(slices.Insert(words, 0, s.host.invite.SSH), " "))
	}
	pass, err := s.takePass(false)
	if err != nil {
		return err
	}
	defer pass.leave()
	return s.visit(pass, opening)
}

func (s *session) panicked(problem any) error {
	s.host.log.Error("a visit panicked", "panic", problem, "stack", string(debug.Stack()))
	return s.refuse(errBrokenVisit)
}

// exit ends the session with a line about err, and waits for the client to agree:
// a connection that is cut first could lose the line.
func (s *session) exit(err error) {
	defer time.AfterFunc(farewellTime, s.close).Stop()
	var exit struct{ Status uint32 }
	if err != nil {
		end := "\n"
		if s.pty {
			end = "\r\n"
		}
		_, _ = fmt.Fprintf(s.channel.Stderr(), "%s: %s%s", proto.HostName, proto.Clean(err.Error()), end)
		if !errors.Is(err, errClosing) && !errors.Is(err, errIdle) {
			exit.Status = 1
		}
	}
	_, _ = s.channel.SendRequest("exit-status", false, gossh.Marshal(exit))
	_ = s.channel.Close()
	<-s.hungUp.Done()
}
