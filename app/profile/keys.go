package profile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Control is something a key can do in a game.
type Control string

// The controls, as the settings file spells them.
const (
	Left      Control = "left"
	Right     Control = "right"
	WallLeft  Control = "wall_left"
	WallRight Control = "wall_right"
	SoftDrop  Control = "soft_drop"
	HardDrop  Control = "hard_drop"
	TurnRight Control = "turn_right"
	TurnLeft  Control = "turn_left"
	TurnHalf  Control = "turn_half"
	Hold      Control = "hold"
	Pause     Control = "pause"
	Retry     Control = "retry"
	Undo      Control = "undo"
	Gravity   Control = "gravity"
	Hint      Control = "hint"
)

// Controls lists the controls of every game. Each has a key.
var Controls = []Control{Left, Right, WallLeft, WallRight, SoftDrop, HardDrop, TurnRight, TurnLeft, TurnHalf, Hold, Pause, Retry}

// ZenControls lists the controls that only zen has. They may be without a key.
var ZenControls = []Control{Undo, Gravity, Hint}

var allControls = slices.Concat(Controls, ZenControls)

// Keys gives each control its keys, as Bubble Tea names keystrokes, in lower
// case: "left", "shift+left", "space", "x", "leftshift". Copies share their lists, so
// replace a list and never change it.
type Keys map[Control][]string

// Preset is a ready-made set of keys.
type Preset string

// The presets.
const (
	Guideline Preset = "guideline"
	Vim       Preset = "vim"
	WASD      Preset = "wasd"
)

// Presets lists every preset.
var Presets = []Preset{Guideline, Vim, WASD}

var (
	guidelineKeys = Keys{
		Left: {"left"}, Right: {"right"}, WallLeft: {",", "shift+left"}, WallRight: {".", "shift+right"},
		SoftDrop: {"down"}, HardDrop: {"space"}, TurnRight: {"up", "x"}, TurnLeft: {"z"}, TurnHalf: {"a"},
		Hold: {"c"}, Pause: {"p"}, Retry: {"r"}, Undo: {"u"}, Gravity: {"g"}, Hint: {"b"},
	}
	// presetChanges is how each preset differs from guidelineKeys.
	presetChanges = map[Preset]Keys{
		Vim: {
			Left: {"h"}, Right: {"l"}, WallLeft: {"y", "shift+left"}, WallRight: {"o", "shift+right"},
			SoftDrop: {"j"}, TurnRight: {"k", "x"},
		},
		WASD: {
			Left: {"a"}, Right: {"d"}, WallLeft: {"z", "shift+left"}, WallRight: {"x", "shift+right"},
			SoftDrop: {"s"}, TurnRight: {"w", "right"}, TurnLeft: {"q", "left"}, TurnHalf: {"e", "up"},
		},
	}
)

// Keys returns a copy of the preset's keys.
func (p Preset) Keys() Keys {
	keys := maps.Clone(guidelineKeys)
	maps.Copy(keys, presetChanges[p])
	return keys
}

// with returns the preset's keys with some controls bound otherwise. If a binding
// takes the first key of a wall move or of a zen control, that control does without it.
func (p Preset) with(bindings Keys) Keys {
	keys := p.Keys()
	taken := slices.Concat(slices.Collect(maps.Values(bindings))...)
	for _, c := range append([]Control{WallLeft, WallRight}, ZenControls...) {
		if slices.Contains(taken, keys[c][0]) {
			keys[c] = keys[c][1:]
		}
	}
	maps.Copy(keys, bindings)
	return keys
}

// Preset returns the preset that has exactly these keys, if one does.
func (k Keys) Preset() (Preset, bool) {
	for _, p := range Presets {
		if maps.EqualFunc(k, p.Keys(), slices.Equal) {
			return p, true
		}
	}
	return "", false
}

// Bind returns a copy in which c has that key alone. A control that loses its
// only key to c takes the keys that c had.
func (k Keys) Bind(c Control, key string) (Keys, error) {
	key = normalizeKey(key)
	if strings.HasSuffix(key, "shift") || strings.HasSuffix(key, "ctrl") { // a terminal may report Shift as held while it goes down
		key = key[strings.LastIndex(key, "+")+1:]
	}
	if err := checkKey(key); err != nil {
		return k, err
	}
	bound := maps.Clone(k)
	for other, keys := range bound {
		if !slices.Equal(keys, []string{key}) {
			bound[other] = slices.DeleteFunc(slices.Clone(keys), func(had string) bool { return had == key })
			continue
		}
		if len(k[c]) == 0 && slices.Contains(Controls, other) {
			return k, fmt.Errorf("%q is the only key of another control: give that one another key first", key)
		}
		bound[other] = k[c]
	}
	bound[c] = []string{key}
	return bound, nil
}

func (k Keys) changedFrom(other Keys) []Control {
	return slices.DeleteFunc(slices.Clone(allControls), func(c Control) bool { return slices.Equal(k[c], other[c]) })
}

// merge returns k with the controls that differ between before and after. If that
// binds a key twice, it returns after as it is.
func (k Keys) merge(before, after Keys) Keys {
	merged := maps.Clone(k)
	for _, c := range after.changedFrom(before) {
		merged[c] = after[c]
	}
	if merged.check() != nil {
		return maps.Clone(after)
	}
	return merged
}

const maxKeysPerControl = 8

func (k Keys) check() error {
	owners := make(map[string]Control)
	for _, c := range allControls {
		if len(k[c]) == 0 && slices.Contains(Controls, c) || len(k[c]) > maxKeysPerControl {
			return fmt.Errorf("keys.%s needs from 1 to %d keys", c, maxKeysPerControl)
		}
		for _, key := range k[c] {
			if err := checkKey(key); err != nil {
				return fmt.Errorf("keys.%s: %w", c, err)
			}
			if owner, taken := owners[key]; taken {
				return fmt.Errorf("the key %q is bound twice: to keys.%s and to keys.%s", key, owner, c)
			}
			owners[key] = c
		}
	}
	return nil
}

var (
	reservedKeys = map[string]string{"esc": "going back", "ctrl+c": "quitting", "?": "help"}
	modifiers    = []string{"ctrl+", "alt+", "shift+", "meta+", "hyper+", "super+"}
	keystroke    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:ctrl|alt|shift|meta|hyper|super)\+){0,6}(?:[\pL\pM\pN\pP\pS]|f[1-9]|f[1-5]\d|` +
			`up|down|left|right|space|enter|tab|backspace|insert|delete|home|end|pgup|pgdown|begin|find|select|` +
			`equal|mul|plus|comma|minus|period|div|sep|scrolllock|numlock|printscreen|pause|menu|` +
			`(?:left|right)(?:shift|ctrl|alt|meta|hyper|super))$`)
	})
)

func checkKey(key string) error {
	if use, reserved := reservedKeys[key]; reserved {
		return fmt.Errorf("the key %q is kept for %s", key, use)
	}
	if rest, shifted := strings.CutPrefix(key, "shift+"); shifted && utf8.RuneCountInString(rest) == 1 {
		return fmt.Errorf("%q cannot be bound, as terminals confuse Shift with Caps Lock: name the character itself", key)
	}
	if !keystroke().MatchString(key) || key != normalizeKey(key) {
		return fmt.Errorf(`%q is not a key that can be bound: keys look like "x", "space", "f5" or "shift+left"`, key)
	}
	return nil
}

// normalizeKey writes a keystroke as Bubble Tea would: its modifiers have an order.
func normalizeKey(key string) string {
	key = strings.ToLower(key)
	var held strings.Builder
	for _, modifier := range modifiers {
		if strings.Contains(key, modifier) {
			held.WriteString(modifier)
			key = strings.ReplaceAll(key, modifier, "")
		}
	}
	return held.String() + key
}
