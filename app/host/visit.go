package host

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	closingNotice app.Notice = "This host is shutting down. A running game may finish first."
	guestNotice   app.Notice = "This host cannot open your account just now, so you are a guest and nothing will be saved."

	lull       = 200 * time.Millisecond // about the time from one key to the next
	resizeCost = 64                     // a resize counts as so many bytes of input
)

// model is *app.Model, or in tests one that shows what it is told, or panics.
type model interface {
	tea.Model
	Attach(send func(tea.Msg))
	Stale() bool
	Draw(*canvas.Canvas) *canvas.Palette
	Engaged() bool
	Close()
}

// The messages that a visitor keeps from its model.
type (
	typed     string   // bytes from the terminal, cut anywhere
	paused    struct{} // the rest of a sequence may be overdue
	resized   struct{}
	caughtUp  struct{} // the terminal can take a frame again
	idleCheck struct{}
	hostStops struct{}
)

// visitor is the tea.Model around a visitor's own. It does the work of Bubble Tea's
// input reader and renderer, in a fifth of their memory and with no frame ticker.
type visitor struct {
	session  *session
	model    model
	opening  []tea.Msg
	keyboard keyboard
	terminal *terminal
	input    *rate.Limiter
	pause    *time.Timer
	idle     *time.Timer
	active   time.Time
	farewell error
}

// visit runs the client until it quits or is sent away.
func (s *session) visit(pass *pass, opening app.Opening) error {
	h, colours := s.host, s.colours()
	v := &visitor{
		session: s, model: h.newModel(s.appConfig(pass, opening)),
		opening: []tea.Msg{tea.ColorProfileMsg{Profile: colours}},
		input:   perMinute(h.config.Limits.InputPerMinute), active: time.Now(),
	}
	defer v.model.Close()
	if pass.unlogged {
		v.opening = append(v.opening, guestNotice)
	}

	ctx, cancel := context.WithCancel(s.hungUp)
	defer cancel()
	// Bubble Tea ticks after each Update even with no renderer, so its rate is the lowest.
	program := tea.NewProgram(v,
		tea.WithContext(ctx), tea.WithoutSignalHandler(),
		tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithFPS(1),
		tea.WithFilter(v.filter), tea.WithEnvironment([]string{}), tea.WithColorProfile(colours),
	)
	sends := func(msg tea.Msg) func() { return func() { program.Send(msg) } }
	v.model.Attach(program.Send)
	s.program.Store(program)
	v.terminal = openTerminal(s.channel, sends(caughtUp{}), func() { s.cut(errStalled) })
	defer v.terminal.close(s.close)
	v.pause, v.idle = time.AfterFunc(proto.Never, sends(paused{})), time.AfterFunc(h.config.Limits.Idle, sends(idleCheck{}))
	defer v.pause.Stop()
	defer v.idle.Stop()
	defer context.AfterFunc(h.closing, sends(hostStops{}))()
	defer context.AfterFunc(h.evicting, cancel)()
	go s.readInput(program) // ends with the channel

	switch _, err := program.Run(); {
	case errors.Is(err, tea.ErrProgramPanic): // outside update
		return s.panicked(err)
	case v.farewell == nil && h.closing.begun():
		return errClosing
	}
	return v.farewell
}

func (s *session) appConfig(pass *pass, opening app.Opening) app.Config {
	h := s.host
	config := app.Config{
		Profile: profile.InMemory(), Name: proto.Suggest(s.ctx.User()), Open: opening, MaxFrameDelay: lull,
		Host: &app.HostServices{Network: pass.berth, SSH: h.invite.SSH, Store: h.store, MaxBots: h.config.Limits.Bots},
	}
	if pass.account != nil {
		config.Profile, config.Host.Account = watchedProfile{pass.account, h}, pass.account
	}
	return config
}

// colours goes by the client's word alone. colorprofile.Detect would consult this
// machine's terminfo, and run tmux.
func (s *session) colours() colorprofile.Profile {
	var environ []string
	for name, value := range s.env {
		environ = append(environ, name+"="+value)
	}
	return max(colorprofile.Env(environ), colorprofile.ASCII)
}

func (s *session) readInput(program *tea.Program) {
	buffer := make([]byte, 256)
	for {
		n, err := s.channel.Read(buffer)
		if err != nil {
			return
		}
		program.Send(typed(buffer[:n]))
	}
}

// Init hands over the size and the colours itself, because Bubble Tea sends them
// from goroutines, which the first keys could overtake.
func (v *visitor) Init() tea.Cmd {
	cmd := tea.Batch(v.model.Init(), v.tell(append(v.opening, *v.session.size.Load())...))
	v.terminal.paint(v.model)
	return cmd
}

// filter does the work of Update. After each real one Bubble Tea wakes two more
// goroutines, which adds a seventh to the cost of a sprint. So it gets only commands,
// and the one message that they bring it: Quit.
func (v *visitor) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg.(type) {
	case tea.QuitMsg, tea.BatchMsg:
		return msg
	}
	if cmd := v.update(msg); cmd != nil {
		return tea.BatchMsg{cmd}
	}
	return nil
}

func (v *visitor) Update(tea.Msg) (tea.Model, tea.Cmd) { return v, nil }

// View is empty: the terminal is painted from update.
func (*visitor) View() tea.View { return tea.View{} }

func (v *visitor) update(msg tea.Msg) (cmd tea.Cmd) {
	if v.farewell != nil {
		return nil
	}
	defer func() { // Bubble Tea would recover too, but print the stack past the log
		if problem := recover(); problem != nil {
			v.farewell, cmd = v.session.panicked(problem), tea.Quit
		}
	}()
	cmd = v.handle(msg)
	if v.model.Engaged() {
		v.active = time.Now()
	}
	if v.model.Stale() {
		v.terminal.paint(v.model)
	}
	return cmd
}

func (v *visitor) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case typed:
		if !v.input.AllowN(time.Now(), len(msg)) {
			return v.dismiss(errFlood)
		}
		v.active, v.keyboard.inGame = time.Now(), v.model.Engaged()
		return v.press(v.keyboard.read(v.active, string(msg)))
	case paused:
		return v.press(v.keyboard.expire(time.Now()))
	case resized:
		if !v.input.AllowN(time.Now(), resizeCost) {
			return v.dismiss(errFlood)
		}
		return v.tell(*v.session.size.Load())
	case idleCheck:
		return v.checkIdle()
	case hostStops:
		return v.tell(closingNotice, app.Closing{})
	case caughtUp, tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		return nil
	}
	return v.tell(msg)
}

func (v *visitor) tell(msgs ...tea.Msg) (all tea.Cmd) {
	for _, msg := range msgs {
		if _, cmd := v.model.Update(msg); cmd != nil {
			all = tea.Batch(all, cmd)
		}
	}
	return all
}

func (v *visitor) press(keys []tea.Msg) tea.Cmd {
	if deadline, waiting := v.keyboard.deadline(); waiting {
		v.pause.Reset(time.Until(deadline))
	}
	return v.tell(keys...)
}

func (v *visitor) checkIdle() tea.Cmd {
	if v.model.Engaged() {
		v.active = time.Now()
	}
	left := v.session.host.config.Limits.Idle - time.Since(v.active)
	if left <= 0 {
		return v.dismiss(errIdle)
	}
	v.idle.Reset(left)
	return nil
}

func (v *visitor) dismiss(why refusal) tea.Cmd {
	v.farewell = v.session.refuse(why)
	return tea.Quit
}
