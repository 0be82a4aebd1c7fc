package app

import (
	"cmp"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/lolgrid/lolgrid/app/profile"
)

func TestEveryKeyOfEveryPresetCanBePressed(t *testing.T) {
	sequences := map[string]string{
		"left": "\x1b[D", "right": "\x1b[C", "up": "\x1b[A", "down": "\x1b[B", "space": " ",
		"shift+left": "\x1b[1;2D", "shift+right": "\x1b[1;2C",
	}
	for _, preset := range profile.Presets {
		for control, names := range preset.Keys() {
			for _, name := range names {
				_, event := new(uv.EventDecoder).Decode([]byte(cmp.Or(sequences[name], name)))
				if got := printedName(tea.Key(event.(uv.KeyPressEvent))); got != name {
					t.Errorf("%s binds %s to %q, which arrives as %q", preset, control, name, got)
				}
			}
		}
	}
}

func TestEveryLayoutHasOneRuneForEachKey(t *testing.T) {
	for _, layout := range layouts {
		if utf8.RuneCountInString(layout) != len(usKeys) {
			t.Errorf("%q does not line up with %q", layout, usKeys)
		}
	}
}
