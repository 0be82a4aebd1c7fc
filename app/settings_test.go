package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
)

func TestSettingsAreEditedSavedAndUsed(t *testing.T) {
	bubble(t, func(t *testing.T) {
		saved := profile.InMemory()
		x := start(t, Config{Profile: saved})
		x.choose("Settings")
		x.point("Delay")
		x.see("does not report key releases")
		x.do(tea.KeyboardEnhancementsMsg{Flags: 3})
		x.press(left, down, left, left, left, left, left)
		x.see("158 ms", "instant")
		x.choose("Name")
		x.write("u")
		x.point("Theme")
		x.press(right)
		x.choose("Keys")
		x.choose("Hold")
		x.press("\x1b[57441;2u", "V") // Shift on its way down, then the key
		x.stop()

		got, _ := saved.Settings(context.Background())
		if got.Name != "miau" || got.Theme != profile.Pastel || got.Handling.Delay != 158*time.Millisecond || got.Handling.Repeat != 0 {
			t.Errorf("saved %+v", got)
		}
		x = start(t, Config{Profile: saved, Open: Opening{Screen: Sprint}})
		x.pass(player.Countdown)
		x.see("v hold")
		x.press("v")
		if game := x.game(); game.Held() == engine.Empty {
			t.Error("the new key held nothing")
		}
	})
}

func TestABrokenSettingsFileIsNamedAndLeftAlone(t *testing.T) {
	dir, broken := t.TempDir(), "version = 1\ntheme = oops\n"
	file := filepath.Join(dir, "settings.toml")
	if err := os.WriteFile(file, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	bubble(t, func(t *testing.T) {
		x := start(t, Config{Profile: profile.Local(dir, dir)})
		x.resize(400, 24)
		x.see("Using the default settings", "line 2")
		x.choose("Settings")
		x.press(down, right, escape)
		x.see("Settings not saved")
	})
	if now, _ := os.ReadFile(file); string(now) != broken {
		t.Errorf("the file now holds %q", now)
	}
}

// A preset once had keys that no terminal could tell from Caps Lock.
func TestEveryKeyOfEveryPresetCanBePressed(t *testing.T) {
	sequences := map[string]string{
		"left": left, "right": right, "up": up, "down": down, "space": " ", "shift+left": "\x1b[1;2D", "shift+right": "\x1b[1;2C",
	}
	for _, preset := range profile.Presets {
		for control, names := range preset.Keys() {
			for _, name := range names {
				_, event := new(uv.EventDecoder).Decode([]byte(cmp.Or(sequences[name], name)))
				if got := nameOf(tea.Key(event.(uv.KeyPressEvent))); string(got) != name {
					t.Errorf("%s binds %s to %q, which arrives as %q", preset, control, name, got)
				}
			}
		}
	}
	if _, err := profile.Defaults().Keys.Bind(profile.Hold, "shift+h"); err == nil {
		t.Error("bound a shifted letter")
	}
}

func TestEveryControlHasAName(t *testing.T) {
	for _, control := range profile.Controls {
		if controls[control].name == "" {
			t.Errorf("%s has none", control)
		}
	}
}

func TestALetterOfAnyAlphabetCanBeBound(t *testing.T) {
	for _, key := range []string{"ö", "\x1b[246::59;;246u"} {
		bubble(t, func(t *testing.T) {
			saved, settings := profile.InMemory(), profile.Defaults()
			settings.Keys[profile.Hold] = []string{"ö"}
			if err := saved.SaveSettings(context.Background(), settings); err != nil {
				t.Fatal(err)
			}
			x := start(t, Config{Profile: saved, Open: Opening{Screen: Sprint}})
			x.pass(player.Countdown)
			x.press(key)
			if game := x.game(); game.Held() == engine.Empty {
				t.Errorf("%q held nothing", key)
			}
		})
	}
}

func TestPauseAndRetryTakeALetterOfAnyAlphabet(t *testing.T) {
	bubble(t, func(t *testing.T) {
		saved, settings := profile.InMemory(), profile.Defaults()
		settings.Keys[profile.Pause], settings.Keys[profile.Retry] = []string{"ö"}, []string{"ä"}
		if err := saved.SaveSettings(context.Background(), settings); err != nil {
			t.Fatal(err)
		}
		const pause, retry = "\x1b[246::59;;246u", "\x1b[228::39;;228u"
		x := start(t, Config{Profile: saved, Open: Opening{Screen: Sprint}})
		x.pass(player.Countdown)
		x.press(pause)
		x.see("PAUSED")
		x.press(pause)
		x.topOut()
		x.press(retry)
		x.see("GET REDY")
	})
}
