package app

import (
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/help"
	"github.com/lolgrid/lolgrid/app/ui"
)

// Keys that work on every screen, unless the player has bound them to a control.
var (
	keySuspend = ui.Bind("", "", "ctrl+z")
	keyRedraw  = ui.Bind("", "", "ctrl+l")
)

// press names a key, and gives it to the screen in view.
func (m *Model) press(press tea.KeyPressMsg) tea.Cmd {
	if m.keyboard.endsCRLF(m.env.Now, press) {
		return nil
	}
	m.noteKey()
	screen := m.top()
	mode := ui.ModeOf(screen)
	name, binding, bound := m.keyboard.resolve(press.Key(), mode, screen.Keys(&m.env))
	msg := ui.KeyMsg{Name: name, Press: press, Releases: m.terminal.keyboard.SupportsEventTypes()}
	switch {
	case key.Matches(msg, ui.KeyQuit):
		m.quitting = true
	case press.IsRepeat && key.Matches(msg, ui.KeyEnter, ui.KeyBack, ui.KeyHelp):
		// Held down, these would run through several screens.
	case bound && binding.Help() == ui.KeyHelp.Help():
		m.step(player.Pause(true))
		m.open(&help.Screen{OverGame: mode == ui.Controls, GameGoesOn: m.sessions.running()})
	case bound || mode == ui.AnyKey:
		m.tell(screen, msg)
	case key.Matches(msg, keyAccept) && m.status.invited(m.env.Now):
		m.do(nil, m.status.accept())
	case key.Matches(msg, keyDecline) && m.status.invited(m.env.Now):
		m.do(nil, m.status.decline())
	case key.Matches(msg, keySuspend) && m.config.CanSuspend:
		return m.route(Suspend{})
	case key.Matches(msg, keyRedraw):
		return tea.ClearScreen
	case press.Mod.Contains(tea.ModAlt) && m.terminal.keyboard.Flags == 0 && (mode != ui.Text || press.Code == tea.KeyEscape):
		// Without the kitty protocol, Esc and a key close behind it arrive as Alt and that key.
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		return m.press(withoutAlt(press))
	default:
		m.tell(screen, msg)
	}
	return nil
}

// noteKey records that the player is at the terminal.
func (m *Model) noteKey() {
	m.alerts.event = ""
	m.banner.dropTip(m.env.Now)
	m.presence.noteKey(m.env.Now)
	m.do(nil, m.presence.update(m.env.Now, m.sessions.lobby, m.sessions.solo != nil))
}

func withoutAlt(press tea.KeyPressMsg) tea.KeyPressMsg {
	press.Mod &^= tea.ModAlt
	if unicode.IsPrint(press.Code) && press.Mod == 0 {
		press.Text = string(press.Code)
	}
	return press
}

func (m *Model) wantsReleases() bool {
	mode := ui.ModeOf(m.top())
	return mode == ui.Controls || mode == ui.AnyKey
}

// releaseKeys lets go of every key, for when their releases may never be reported.
func (m *Model) releaseKeys() {
	if m.keyboard.releaseAll() {
		m.step(player.ReleaseAll{})
	}
}

// KeyboardEnhancements returns what the screen in view needs of the kitty keyboard
// protocol. That is nothing outside games, because a dropped link leaves it switched on.
func (m *Model) KeyboardEnhancements() tea.KeyboardEnhancements {
	if !m.wantsReleases() {
		return tea.KeyboardEnhancements{}
	}
	return tea.KeyboardEnhancements{
		ReportEventTypes:           true, // releases
		ReportAllKeysAsEscapeCodes: true, // also for Space, letters, Shift and Ctrl
		ReportAlternateKeys:        true, // a key's place, for other alphabets
		ReportAssociatedText:       true, // signs that need Shift or AltGr, such as "?"
	}
}
