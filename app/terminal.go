package app

import (
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// The largest window that is drawn. Nothing gains from more.
const maxWidth, maxHeight = 500, 200

// releaseSupport is what is known of whether a terminal can report key releases.
// Only the screens that play ask for them, so elsewhere it is inferred.
type releaseSupport uint8

const (
	noAnswer       releaseSupport = iota
	speaksProtocol                // it answers the kitty protocol's query
	declined                      // it was asked for releases, and left them off
	confirmed
)

// terminal is what the player's terminal has told of itself.
type terminal struct {
	window     draw.Rect
	colours    colorprofile.Profile
	background theme.Background
	ascii      bool
	keyboard   tea.KeyboardEnhancementsMsg // what is switched on now
	releases   releaseSupport

	look      *theme.Look // nil after a change
	lookTheme profile.Theme
	cache     draw.Cache
	canvas    canvas.Canvas // only View uses these two
	view      string
}

func newTerminal(ascii bool) terminal {
	return terminal{colours: colorprofile.ANSI256, ascii: ascii, canvas: canvas.Canvas{ASCII: ascii}}
}

// forget drops what a terminal that is gone told of itself. The next may be of another kind.
func (t *terminal) forget(ascii bool) {
	window := t.window
	*t = newTerminal(ascii)
	t.window = window
}

func (t *terminal) update(msg tea.Msg, askedForReleases bool) ui.Request {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.window = draw.At(0, 0, min(msg.Width, maxWidth), min(msg.Height, maxHeight))
	case tea.ModeReportMsg:
		// Bubble Tea turns this mode on where it is known, and then measures by it.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			t.canvas.Widths = ansi.GraphemeWidth
		}
	case tea.KeyboardEnhancementsMsg:
		t.keyboard = msg
		support := speaksProtocol
		if msg.SupportsEventTypes() {
			support = confirmed
		} else if askedForReleases {
			support = declined
		}
		t.releases = max(t.releases, support)
	case tea.ColorProfileMsg:
		t.colours, t.look = msg.Profile, nil
	case tea.BackgroundColorMsg:
		t.background, t.look = theme.Light, nil
		if msg.IsDark() {
			t.background = theme.Dark
		}
	case WideAmbiguous:
		t.ascii, t.look = true, nil
		return ui.Notify("This terminal draws lines and dots double width, so the ascii theme is used.")
	}
	return nil
}

func (t *terminal) canReportReleases() bool {
	return t.releases == speaksProtocol || t.releases == confirmed
}

// newFrame clears a canvas for drawing in the player's theme.
func (t *terminal) newFrame(c *canvas.Canvas, env *ui.Env) *draw.Frame {
	name := env.Settings.Theme
	if t.ascii {
		name = profile.ASCII
	}
	if t.look == nil || name != t.lookTheme {
		t.look, t.lookTheme = theme.For(name, t.colours, t.background), name
	}
	c.Reset(t.window.Dx(), t.window.Dy())
	t.cache.NextFrame()
	return &draw.Frame{Canvas: c, Look: t.look, Cache: &t.cache, Now: env.Now}
}
