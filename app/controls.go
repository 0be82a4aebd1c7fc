package app

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
)

// controls declares what each control is called and, if it moves the piece, how.
var controls = map[profile.Control]struct {
	name   string
	action engine.Action
	moves  bool
}{
	profile.Left:      {"Left", engine.Left, true},
	profile.Right:     {"Right", engine.Right, true},
	profile.WallLeft:  {"To the left wall", engine.WallLeft, true},
	profile.WallRight: {"To the right wall", engine.WallRight, true},
	profile.SoftDrop:  {"Soft drop", engine.SoftDrop, true},
	profile.HardDrop:  {"Hard drop", engine.HardDrop, true},
	profile.TurnRight: {"Turn clockwise", engine.TurnRight, true},
	profile.TurnLeft:  {"Turn back", engine.TurnLeft, true},
	profile.TurnHalf:  {"Half turn", engine.TurnHalf, true},
	profile.Hold:      {"Hold", engine.Hold, true},
	profile.Pause:     {name: "Pause (alone)"},
	profile.Retry:     {name: "Retry (alone)"},
}

// keyboard turns key presses and releases into the player's messages.
type keyboard struct {
	actions map[keyName]engine.Action
	down    map[rune]engine.Action // by key code, for Shift may change before the release
}

func newKeyboard(keys profile.Keys) keyboard {
	k := keyboard{map[keyName]engine.Action{}, map[rune]engine.Action{}}
	for control, names := range keys {
		for _, name := range names {
			if c := controls[control]; c.moves {
				k.actions[keyName(name)] = c.action
			}
		}
	}
	return k
}

// action looks a key up as it is, and then by its place and without
// a Shift or Alt that is merely still down.
func (k keyboard) action(key tea.Key) (engine.Action, bool) {
	action, ok := k.actions[ownName(key)]
	if !ok {
		key.Mod &^= tea.ModShift | tea.ModAlt
		action, ok = k.actions[nameOf(key)]
	}
	return action, ok
}

// translate reports whether the message is one of the game's keys. What it
// returns for the player may still be nil.
func (k keyboard) translate(msg tea.Msg, releases bool) (player.Msg, bool) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		action, ok := k.action(msg.Key())
		switch {
		case !ok || msg.IsRepeat && releases:
			return nil, ok
		case releases && (action == engine.Left || action == engine.Right || action == engine.SoftDrop):
			k.down[unicode.ToLower(msg.Code)] = action
			return player.Hold(action), true
		}
		return player.Tap(action), true
	case tea.KeyReleaseMsg:
		code := unicode.ToLower(msg.Code)
		if action, ok := k.down[code]; ok {
			delete(k.down, code)
			return player.Release(action), true
		}
	}
	return nil, false
}

// keysOf labels the first key of each control.
func keysOf(keys profile.Keys, separator string, wanted ...profile.Control) string {
	labels := make([]string, 0, len(wanted))
	for _, control := range wanted {
		if names := keys[control]; len(names) > 0 {
			labels = append(labels, keyLabel(names[0]))
		}
	}
	return strings.Join(labels, separator)
}

// allKeysOf labels every key of a control.
func allKeysOf(keys profile.Keys, control profile.Control) string {
	labels := make([]string, 0, len(keys[control]))
	for _, name := range keys[control] {
		labels = append(labels, keyLabel(name))
	}
	return strings.Join(labels, " ")
}

// bindControl declares a control that is not a move.
func bindControl(keys profile.Keys, control profile.Control, help string, do func()) binding {
	return bind(strings.Join(keys[control], " "), keysOf(keys, "", control), help, do)
}
