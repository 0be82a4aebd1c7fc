package ui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// KeyMsg is a key press, for key.Matches. Its name already allows for Caps Lock,
// the keyboard's layout and modifiers that are merely still down.
type KeyMsg struct {
	Name  string
	Press tea.KeyPressMsg
	// Releases is whether the terminal will report this key's release.
	Releases bool
}

func (k KeyMsg) String() string { return k.Name }

// Bind declares keys. With an empty label the footer leaves them out.
func Bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

// Described is the binding with another help text.
func Described(b key.Binding, help string) key.Binding {
	b.SetHelp(b.Help().Key, help)
	return b
}

// Keys that many screens have. The root model handles KeyHelp and KeyQuit.
var (
	KeyEnter = Bind("enter", "ok", "enter")
	KeyBack  = Bind("esc", "back", "esc")
	KeyHelp  = Bind("?", "help", "?")
	KeyQuit  = Bind("ctrl+c", "quit", "ctrl+c", "ctrl+alt+c")
)

// Pressed reports whether a message is a press of one of the keys.
func Pressed(msg tea.Msg, bindings ...key.Binding) bool {
	k, ok := msg.(KeyMsg)
	return ok && key.Matches(k, bindings...)
}

var arrows = strings.NewReplacer("left", "←", "right", "→", "up", "↑", "down", "↓")

// KeyLabel is a key's name as the screen shows it.
func KeyLabel(name string) string {
	switch strings.TrimPrefix(name, "shift+") {
	case "left", "right", "up", "down":
		return arrows.Replace(name)
	}
	return name
}
