package app

import (
	"slices"
	"time"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// crlfGap is the longest wait for the line feed of a client that sends CR LF for Enter.
const crlfGap = 50 * time.Millisecond

// loneModifiers are the keys that can be controls by themselves, and what they add to other keys.
var loneModifiers = map[rune]tea.KeyMod{
	tea.KeyLeftShift: tea.ModShift, tea.KeyRightShift: tea.ModShift,
	tea.KeyLeftCtrl: tea.ModCtrl, tea.KeyRightCtrl: tea.ModCtrl,
	tea.KeyLeftAlt: tea.ModAlt, tea.KeyRightAlt: tea.ModAlt,
}

// keyboard names key presses, and remembers which keys are down. It outlives
// screens and games, as a held key does.
type keyboard struct {
	held      []heldKey // oldest first
	modifiers []rune    // those that are down as controls
	enterAt   time.Time
}

// heldKey is found by its code, because Shift may change a key's name before its release.
type heldKey struct {
	code   rune
	action engine.Action
}

// resolve returns the first of a key's possible names that the screen or the root model
// has a binding for. bound is true for a binding of the screen's.
func (k *keyboard) resolve(pressed tea.Key, mode ui.InputMode, bindings []key.Binding) (name string, binding key.Binding, bound bool) {
	names := k.appendNames(make([]string, 0, 8), pressed, mode) // made here, so that it stays on the stack
	for _, name := range names {
		for _, binding := range bindings {
			if slices.Contains(binding.Keys(), name) {
				k.noteModifier(pressed.Code)
				return name, binding, true
			}
		}
		if key.Matches(ui.KeyMsg{Name: name}, ui.KeyQuit, keySuspend, keyRedraw, keyAccept, keyDecline) {
			return name, key.Binding{}, false
		}
	}
	return names[0], key.Binding{}, false
}

// appendNames appends what a key may mean, the likeliest first.
func (k *keyboard) appendNames(names []string, pressed tea.Key, mode ui.InputMode) []string {
	add := func(pressed tea.Key) {
		names = append(names, printedName(pressed))
		if placed, ok := byPlace(pressed); ok && (mode != ui.Text || pressed.Text == "") {
			names = append(names, printedName(placed))
		}
	}
	var controls tea.KeyMod
	for _, code := range k.modifiers {
		controls |= loneModifiers[code]
	}
	if pressed.Mod&controls != 0 {
		add(without(pressed, controls))
	}
	if pressed.Mod&controls&tea.ModCtrl == 0 { // otherwise a stray z or c would suspend or quit
		add(pressed)
	}
	if isLineFeed(pressed) {
		names = append(names, "enter")
	}
	if loose := tea.ModShift | tea.ModAlt; mode == ui.Controls && pressed.Mod&loose != 0 {
		add(without(pressed, loose|controls)) // Shift or Alt may still be down from an earlier key
	}
	return names
}

func (k *keyboard) noteModifier(code rune) {
	if loneModifiers[code] != 0 && !slices.Contains(k.modifiers, code) {
		k.modifiers = append(k.modifiers, code)
	}
}

// hold reports whether the key went down just now, as far as the player knows.
func (k *keyboard) hold(press tea.KeyPressMsg, action engine.Action) bool {
	pressed := heldKey{unicode.ToLower(press.Code), action}
	if slices.Contains(k.held, pressed) {
		return !press.IsRepeat
	}
	k.held = append(k.held, pressed)
	return true
}

// release returns the action that the key was holding, if any.
func (k *keyboard) release(code rune) (action engine.Action, held bool) {
	k.modifiers = slices.DeleteFunc(k.modifiers, func(down rune) bool { return down == code })
	at := slices.IndexFunc(k.held, func(h heldKey) bool { return h.code == unicode.ToLower(code) })
	if at < 0 {
		return 0, false
	}
	action = k.held[at].action
	k.held = slices.Delete(k.held, at, at+1)
	return action, true
}

// releaseAll reports whether any action was held.
func (k *keyboard) releaseAll() bool {
	held := len(k.held) > 0
	k.held, k.modifiers = nil, nil
	return held
}

// endsCRLF reports whether a key is the second half of one Enter.
func (k *keyboard) endsCRLF(now time.Time, press tea.KeyPressMsg) bool {
	afterEnter := now.Sub(k.enterAt) < crlfGap
	k.enterAt = time.Time{}
	if press.Code == tea.KeyEnter {
		k.enterAt = now
	}
	return afterEnter && isLineFeed(press.Key())
}
