package settings_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

func TestSettingsAreEditedSavedAndUsed(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved := profile.InMemory()
		x := apptest.Start(t, app.Config{Profile: saved})
		x.Choose("Settings")
		x.Point("Delay")
		x.See("does not report key releases")
		x.Do(tea.KeyboardEnhancementsMsg{}) // any answer shows that the terminal has the protocol
		x.Press(apptest.Left, apptest.Down, apptest.Left, apptest.Left, apptest.Left, apptest.Left, apptest.Left)
		x.See("158 ms", "instant")
		x.Point("DAS cut")
		x.Press(apptest.Right, apptest.Right)
		x.Choose("Name")
		x.Write("u")
		x.Point("Theme")
		x.Press(apptest.Right)
		x.Choose("Keys")
		x.Choose("Hold")
		x.Press("\x1b[57441;2u", "V") // Shift on its way down, then the key
		x.Stop()

		got, _ := saved.Settings(context.Background())
		if got.Name != "miau" || got.Theme != profile.Pastel || got.Handling.Delay != 158*time.Millisecond || got.Handling.Repeat != 0 || got.Handling.DASCut != 17*time.Millisecond {
			t.Errorf("saved %+v", got)
		}
		x = apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint})
		x.Pass(player.Countdown)
		x.See("v hold")
		x.Press("v")
		if g := x.Game(); g.Held() == engine.Empty {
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
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Profile: profile.Local(dir, dir)})
		x.Resize(400, 24)
		x.See("Using the default settings", "line 2")
		x.Choose("Settings")
		x.Press(apptest.Down, apptest.Right, apptest.Escape)
		x.See("Settings not saved")
	})
	if now, _ := os.ReadFile(file); string(now) != broken {
		t.Errorf("the file now holds %q", now)
	}
}

func TestPictures(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Do(tea.KeyboardEnhancementsMsg{})
		x.Choose("Settings")
		x.Golden("settings")
		x.Press(apptest.Enter)
		x.Golden("name")
		x.Press(apptest.Escape)
		x.Choose("Keys")
		x.Golden("keys")
		x.Press(apptest.Enter)
		x.Golden("rebind")
	})
}

func TestATerminalThatDeclinesReleasesHasNoTimings(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{Open: apptest.Sprint})
		x.Do(tea.KeyboardEnhancementsMsg{Flags: 1})
		x.Press(apptest.Escape)
		x.Do(tea.KeyboardEnhancementsMsg{Flags: 1})
		x.Choose("Settings")
		x.See("set by your terminal")
	})
}

func TestLoneShiftAndCtrlAreBoundOnTheirRelease(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Settings")
		x.Choose("Keys")
		x.Choose("Hold")
		x.Press("\x1b[13;1:3u", "\x1b[57441;2u")
		x.See("Press the new key")
		x.Press("\x1b[57441;1:3u")
		x.Choose("Turn back")
		x.Press("\x1b[57448;5u", "\x1b[57448;1:3u")
		x.See("leftshift", "rightctrl")
	})
}

func TestAReservedNameIsRefused(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Choose("Settings")
		for _, name := range []string{"bot:rex", "~mia", "lolgrid"} {
			x.Press(apptest.Enter, "\x15")
			x.Write(name)
			x.See("What do they call you?")
			x.Press(apptest.Escape)
		}
	})
}

func TestEveryControlHasAName(t *testing.T) {
	for _, control := range profile.Controls {
		if ui.ControlInfo[control].Name == "" {
			t.Errorf("%s has none", control)
		}
	}
}
