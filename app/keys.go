package app

import (
	"slices"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// binding declares a key once, with its help and what it does.
type binding struct {
	keys string // separated by spaces
	hint key.Help
	do   func()
}

// bind declares some keys. With no label the footer leaves the binding out; with
// no action it is only a hint.
func bind(keys, label, help string, do func()) binding {
	return binding{keys, key.Help{Key: label, Desc: help}, do}
}

// exits ends a screen's keys with the two that every screen has.
func (m *Model) exits(keys []binding, help string, back func()) []binding {
	return append(keys, bind("esc", "esc", help, back), bind("?", "?", "help", m.help))
}

func appendHints(hints []key.Help, keys []binding) []key.Help {
	for _, k := range keys {
		if k.hint.Key != "" {
			hints = append(hints, k.hint)
		}
	}
	return hints
}

// listener is a screen that takes raw keys or text before its bindings do.
// It reports whether the message was for it.
type listener interface{ listen(msg tea.Msg) bool }

func (m *Model) offer(msg tea.Msg) bool {
	l, ok := m.top().(listener)
	return ok && l.listen(msg)
}

func (m *Model) press(msg tea.KeyPressMsg) {
	name := nameOf(msg.Key())
	if name == "ctrl+c" || name == "ctrl+alt+c" {
		m.quitting = true
		return
	}
	// A held Enter or Esc must not run through several screens.
	if msg.IsRepeat && (name == "enter" || name == "esc") || m.offer(msg) {
		return
	}
	for _, b := range m.top().keys() {
		if b.do != nil && isOneOf(msg.Key(), strings.Fields(b.keys)) {
			b.do()
			return
		}
	}
	// Without the kitty protocol, Esc and a key close behind it arrive as Alt and that key.
	if msg.Mod.Contains(tea.ModAlt) && !m.terminal.releases {
		m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		if msg.Mod &^= tea.ModAlt; unicode.IsPrint(msg.Code) && msg.Mod == 0 {
			msg.Text = string(msg.Code)
		}
		m.press(msg)
	}
}

// keyName is a key as the settings spell it.
type keyName string

// nameOf names a key the same way with or without Caps Lock, which a terminal
// may report as Shift. A key of another alphabet goes by its place, where known.
func nameOf(k tea.Key) keyName {
	if k.BaseCode != 0 && k.Code > unicode.MaxASCII && unicode.IsLetter(k.Code) {
		k.Code, k.Text = k.BaseCode, ""
		k.Mod &^= tea.ModShift
	}
	return ownName(k)
}

// ownName is what is written on a key, which every terminal can tell.
func ownName(k tea.Key) keyName {
	if k.Text != "" && k.Code != tea.KeySpace {
		return keyName(strings.ToLower(k.Text))
	}
	k.Code, k.BaseCode = unicode.ToLower(k.Code), 0
	return keyName(k.Keystroke())
}

// isOneOf reports whether a key goes by any of the names, its own or its place's.
func isOneOf(k tea.Key, names []string) bool {
	return slices.Contains(names, string(ownName(k))) || slices.Contains(names, string(nameOf(k)))
}

var keySigns = strings.NewReplacer("left", "←", "right", "→", "up", "↑", "down", "↓")

// keyLabel is a key's name as the screen shows it.
func keyLabel(name string) string {
	switch strings.TrimPrefix(name, "shift+") {
	case "left", "right", "up", "down":
		return keySigns.Replace(name)
	}
	return name
}
