// Package app is lolgrid's root Bubble Tea model: the same full client for a local
// terminal and for an ssh visitor. It keeps a stack of screens, routes messages
// to them, and carries out their requests. The screens are in app/screen.
package app

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/screen/menu"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// Messages from outside the model, besides Bubble Tea's own.
type (
	// Notice is shown for a while, on any screen.
	Notice string
	// Closing makes the model quit as soon as no game of its own is running.
	Closing struct{}
	// WideAmbiguous says that the terminal draws box lines and dots two columns wide.
	WideAmbiguous struct{}
	// Suspend pauses the game if it can be paused, and then suspends the program.
	Suspend struct{}
	// Detached says that the terminal is gone, and that the model waits for another.
	Detached struct{}
	// Attached says that the model has a terminal again.
	Attached struct{}
	// RoundTrip is how far the terminal is from the model.
	RoundTrip time.Duration
	// Tip is a notice that waits until no game is running.
	Tip string
)

// Model is the client. Attach it to its program before Run, and Close it after.
type Model struct {
	config  Config
	env     ui.Env
	screens []ui.Screen // the menu first, and the one in view last

	sessions sessions
	presence presence
	banner   banner
	status   status
	alerts   alerts

	terminal terminal
	keyboard keyboard
	frames   frameClock
	jobs     jobs
	tasks    tasks
	storage  storage

	closing, quitting bool
}

// New makes a model that opens on the screen that the config names.
func New(config Config) *Model {
	m := &Model{
		config: config,
		env: ui.Env{
			Now: time.Now(), MaxFrameDelay: config.MaxFrameDelay,
			DefaultName: config.Name, Games: config.Profile, Host: config.Host, Thinking: config.Thinking,
		},
		screens:  []ui.Screen{&menu.Screen{}},
		terminal: newTerminal(config.ASCII),
	}
	m.storage = storage{profile: config.Profile, env: &m.env, jobs: &m.jobs}
	m.sessions = sessions{
		lobbyConnector: lobbyConnector{env: &m.env, machine: config.Machine, storage: &m.storage, jobs: &m.jobs, name: config.Open.Name},
		banner:         &m.banner,
	}
	var err error
	m.env.Settings, err = config.Profile.Settings(context.Background())
	if err != nil {
		m.do(nil, failure("Using the default settings", err))
	}
	return m
}

// Attach gives the model its program's Send: the one way in for its actors,
// its jobs and its timer.
func (m *Model) Attach(send func(tea.Msg)) {
	m.jobs.send = send
	m.frames.timer = time.AfterFunc(proto.Never, func() { send(Tick{}) })
}

// Init opens the first screen.
func (m *Model) Init() tea.Cmd {
	m.env.Now = time.Now()
	m.do(nil, m.config.Open.request(&m.env))
	if m.env.Host != nil && m.sessions.lobby == nil {
		m.sessions.openHostLobby(proto.Join{Intent: proto.Idle})
	}
	m.frames.arm(m.sessions.wakeAt())
	return tea.RequestBackgroundColor
}

// Update never blocks.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.env.Now = time.Now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case connectionMsg:
		if msg.session == m.sessions.lobby {
			m.step(msg.msg)
		}
	case Tick:
		m.frames.tick(m.env.Now)
		m.step(player.Tick{})
	default:
		m.frames.stale = true
		cmd = m.route(msg)
	}
	if m.followLobby() {
		cmd = tea.Batch(cmd, tea.Raw("\a"))
	}
	if m.banner.showTip(m.env.Now, m.sessions.playing()) {
		m.frames.stale = true
	}
	m.broadcast(ui.RefreshMsg{})
	if !m.wantsReleases() {
		m.releaseKeys()
	}
	if m.quitting || m.closing && !m.sessions.running() {
		return m, tea.Quit
	}
	m.frames.arm(m.sessions.wakeAt())
	return m, cmd
}

// followLobby updates the status row, the presence and the alerts, and reports whether the bell rings.
func (m *Model) followLobby() (bell bool) {
	now, l := m.env.Now, m.sessions.lobby
	var lobby *client.View
	if l != nil {
		lobby = l.Lobby
		m.frames.followField(now, l.Field())
	}
	accepted := m.status.challengeAccepted(lobby)
	if m.status.update(now, lobby) {
		m.frames.stale = true
	}
	if accepted && !m.sessions.playing() && !m.presence.detached {
		m.do(nil, m.status.accept())
	}
	m.do(nil, m.presence.update(now, l, m.sessions.solo != nil))
	return m.alerts.update(now, l, m.env.Settings.Alerts)
}

func (m *Model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.KeyReleaseMsg:
		if action, held := m.keyboard.release(msg.Code); held {
			m.step(player.Release(action))
		}
		m.tell(m.top(), msg)
	case tea.PasteMsg:
		m.tell(m.top(), msg)
	case tea.BlurMsg:
		m.releaseKeys()
	case jobDoneMsg:
		m.finishJob(msg)
	case connectedMsg:
		m.do(nil, m.sessions.finishConnecting(msg))
	case taskMsg:
		m.routeTaskMsg(msg)
	case tea.FocusMsg:
		m.alerts.event = ""
	case Tip:
		m.banner.tip = string(msg)
	case RoundTrip:
		m.sessions.setRoundTrip(time.Duration(msg))
	case Detached:
		m.presence.detached = true
		m.terminal.forget(m.config.ASCII)
		m.env.KeyReleases = false
		m.releaseKeys()
		m.step(player.Pause(true))
	case Attached:
		m.presence.detached = false
		m.noteKey()
	case Notice:
		m.do(nil, ui.Notify(msg))
	case Closing:
		m.closing = true
	case Suspend:
		m.releaseKeys()
		m.step(player.Pause(true))
		return tea.Suspend
	default:
		m.do(nil, m.terminal.update(msg, m.wantsReleases()))
		m.env.Window, m.env.KeyReleases = m.terminal.window, m.terminal.canReportReleases()
	}
	return nil
}

// Stale reports whether the screen may have changed since the last Draw.
func (m *Model) Stale() bool { return m.frames.stale && !m.env.Window.Empty() }

// Draw draws the screen, and returns the palette that gives it its colours.
func (m *Model) Draw(c *canvas.Canvas) *canvas.Palette {
	f := m.terminal.newFrame(c, &m.env)
	m.top().Draw(&m.env, f)
	f.Footer(m.top().Keys(&m.env))
	playing, freeRow := m.sessions.playing(), 0
	if m.status.draw(f, playing) {
		freeRow = 1
	}
	m.banner.draw(f, freeRow, playing)
	m.frames.drawn(f.Next)
	m.frames.arm(m.sessions.wakeAt())
	return f.Look.Palette
}

// View hands the screen to Bubble Tea's own renderer.
func (m *Model) View() tea.View {
	t := &m.terminal
	if m.Stale() {
		t.view = t.canvas.String(m.Draw(&t.canvas))
	}
	if m.quitting { // GNU screen has no alternate screen by default, and would keep the picture
		t.view = ""
	}
	return tea.View{
		Content:              t.view,
		AltScreen:            true,
		ReportFocus:          true,
		WindowTitle:          m.WindowTitle(),
		KeyboardEnhancements: m.KeyboardEnhancements(),
	}
}

// WindowTitle is what the terminal's window should be called.
func (m *Model) WindowTitle() string { return m.alerts.title() }

// Bells counts how often the bell has rung, for a front end that runs no tea.Raw command.
func (m *Model) Bells() int { return m.alerts.bells }

// Engaged reports whether the player is in a running game, or watching one.
func (m *Model) Engaged() bool { return m.sessions.running() || m.sessions.watching() }

// Round is the running game, or the last one of this session; nil if there is none.
func (m *Model) Round() *player.Round { return m.sessions.round() }

// Close leaves any game, saves what is unsaved, and waits for every goroutine.
func (m *Model) Close() {
	m.env.Now = time.Now()
	m.jobs.closing = true
	m.sessions.endSolo()
	m.sessions.closeLobby()
	m.closeAbove(1)
	m.frames.timer.Stop()
	m.jobs.running.Wait()
}
