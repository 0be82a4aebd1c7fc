// Package app is lolgrid's Bubble Tea model: the same full client for a local
// terminal and for an ssh visitor. Each screen is a small model of its own.
package app

import (
	"context"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Messages from outside the model, besides Bubble Tea's own.
type (
	// Notice is shown for a while, on any screen.
	Notice string
	// Closing makes the model quit as soon as it is in no running game.
	Closing struct{}
	// WideAmbiguous says that the terminal draws box lines and dots two columns wide.
	WideAmbiguous struct{}
)

// tick is the model's one timer going off.
type tick struct{}

// The largest window that is drawn. Nothing gains from more.
const maxWidth, maxHeight = 500, 200

// Model is the client. Attach it to its program before Run, and Close it after.
type Model struct {
	config   Config
	settings profile.Settings
	unsaved  bool
	bests    map[engine.Mode]replay.Summary // nil until asked for

	terminal terminal
	look     *theme.Look
	screens  []screen // the menu first, and the one in view last
	session  *session
	banner   banner

	now      time.Time
	send     func(tea.Msg)
	jobs     jobs
	timer    *time.Timer
	wakeAt   time.Time
	redrawAt time.Time
	stale    bool
	closing  bool
	quitting bool

	canvas canvas.Canvas // only View uses these two
	view   string
}

// terminal is what the player's terminal has told of itself.
type terminal struct {
	width, height int
	colours       colorprofile.Profile
	background    theme.Background
	releases      bool // it reports when a key goes up
}

// New makes a model that opens on the screen that the config names.
func New(config Config) *Model {
	m := &Model{config: config, terminal: terminal{colours: colorprofile.ANSI256}, now: time.Now()}
	var err error
	if m.settings, err = config.Profile.Settings(context.Background()); err != nil {
		m.warn("Using the default settings", err)
	}
	m.restyle()
	m.screens = []screen{newMenu(m)}
	return m
}

// Attach gives the model its program's Send: the one way in for its actors,
// its jobs and its timer.
func (m *Model) Attach(send func(tea.Msg)) {
	m.send = send
	m.timer = time.AfterFunc(proto.Never, func() { send(tick{}) })
}

// Init opens the first screen.
func (m *Model) Init() tea.Cmd {
	m.open(m.config.Open)
	m.arm()
	return tea.RequestBackgroundColor
}

// Update never blocks.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	switch msg := msg.(type) {
	case netEvent:
		if msg.session == m.session {
			m.step(player.Net{Event: msg.event})
		}
	case tick:
		m.wakeAt = time.Time{}
		// A terminal that is behind may not Draw for long, so the moment is spent here.
		if !m.redrawAt.IsZero() && !m.now.Before(m.redrawAt) {
			m.stale, m.redrawAt = true, time.Time{}
		}
		m.step(player.Tick{})
		if result, ok := m.top().(*resultScreen); ok {
			result.linger()
		}
	default:
		m.stale = true
		m.handle(msg)
	}
	if m.quitting || m.closing && !m.session.playing() {
		return m, tea.Quit
	}
	m.arm()
	return m, nil
}

func (m *Model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.KeyReleaseMsg, tea.PasteMsg:
		m.offer(msg)
	case tea.BlurMsg:
		m.step(player.ReleaseAll{})
	case finished:
		msg()
	case Notice:
		m.notify(string(msg))
	case WideAmbiguous:
		m.config.ASCII = true
		m.restyle()
		m.notify("This terminal draws lines and dots double width, so the ascii theme is used.")
	case Closing:
		m.closing = true
	case tea.WindowSizeMsg:
		m.terminal.width, m.terminal.height = min(msg.Width, maxWidth), min(msg.Height, maxHeight)
	case tea.ModeReportMsg:
		// Bubble Tea turns this mode on where it is known, and then measures by it.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			m.canvas.Widths = ansi.GraphemeWidth
		}
	case tea.KeyboardEnhancementsMsg:
		m.terminal.releases = msg.SupportsEventTypes()
	case tea.ColorProfileMsg:
		m.terminal.colours = msg.Profile
		m.restyle()
	case tea.BackgroundColorMsg:
		m.terminal.background = theme.Light
		if msg.IsDark() {
			m.terminal.background = theme.Dark
		}
		m.restyle()
	}
}

func (m *Model) restyle() {
	name := m.settings.Theme
	if m.config.ASCII {
		name = profile.ASCII
	}
	m.look = theme.For(name, m.terminal.colours, m.terminal.background)
}

// arm sets the timer for the player's deadline or the next frame of an effect.
func (m *Model) arm() {
	wake := m.redrawAt
	if s := m.session; s != nil && !s.deadline.IsZero() && (wake.IsZero() || s.deadline.Before(wake)) {
		wake = s.deadline
	}
	// The same moment comes out a little differently each time, which is not worth a Reset.
	if !wake.IsZero() && wake.Sub(m.wakeAt).Abs() >= time.Millisecond {
		m.wakeAt = wake
		m.timer.Reset(time.Until(wake))
	}
}

// redrawSoon asks for a frame that is not urgent.
func (m *Model) redrawSoon() {
	if by := m.now.Add(m.config.MaxFrameDelay); m.config.MaxFrameDelay == 0 {
		m.stale = true
	} else if m.redrawAt.IsZero() || by.Before(m.redrawAt) {
		m.redrawAt = by
	}
}

// Stale reports whether the screen may have changed since the last Draw.
func (m *Model) Stale() bool { return m.stale && m.terminal.width > 0 }

// Draw draws the screen, and returns the palette that gives it its colours.
func (m *Model) Draw(c *canvas.Canvas) *canvas.Palette {
	c.Reset(m.terminal.width, m.terminal.height)
	f := &draw.Frame{Canvas: c, Look: m.look, Now: m.now}
	m.top().draw(f)
	f.Footer(appendHints(make([]key.Help, 0, 16), m.top().keys()))
	m.banner.draw(f, m.session.playing())
	m.stale, m.redrawAt = false, f.Next
	m.arm()
	return m.look.Palette
}

// View hands the screen to Bubble Tea's own renderer.
func (m *Model) View() tea.View {
	if m.Stale() {
		m.view = m.canvas.String(m.Draw(&m.canvas))
	}
	return tea.View{
		Content:              m.view,
		AltScreen:            true,
		ReportFocus:          true,
		WindowTitle:          "lolgrid",
		KeyboardEnhancements: m.KeyboardEnhancements(),
	}
}

// KeyboardEnhancements returns what the screen in view needs of the kitty keyboard protocol.
func (m *Model) KeyboardEnhancements() tea.KeyboardEnhancements {
	return tea.KeyboardEnhancements{
		ReportEventTypes: true, ReportAlternateKeys: true, ReportAllKeysAsEscapeCodes: true, ReportAssociatedText: true,
	}
}

// Engaged reports whether the player is in a running game, or watching one.
func (m *Model) Engaged() bool {
	s := m.session
	return s.playing() && !s.player.Match().Paused() || s != nil && s.view != nil && s.view.Room.Playing
}

// Close leaves any game, saves what is unsaved, and waits for every goroutine.
func (m *Model) Close() {
	m.jobs.pending = 0 // the last saves are never too many
	m.home()
	m.timer.Stop()
	m.jobs.running.Wait()
}

func (m *Model) name() proto.Name {
	if m.settings.Name != "" {
		return m.settings.Name
	}
	return m.config.Name
}
