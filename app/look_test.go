package app

import (
	"context"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/proto"
)

// tour calls look on each screen that a visitor with an account can reach.
func tour(t *testing.T, theme profile.Theme, look func(x *tester)) {
	t.Helper()
	bubble(t, func(t *testing.T) {
		db, err := store.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		account, _ := db.Login(context.Background(), "key")
		settings := profile.Defaults()
		settings.Theme = theme
		if err := account.SaveSettings(context.Background(), settings); err != nil {
			t.Fatal(err)
		}
		config := visitor(newLobby(t), Opening{})
		config.Profile, config.Host.Account, config.Host.Store = account, account, db
		x := start(t, config)
		stop := func(wanted string, keys ...string) {
			t.Helper()
			x.press(keys...)
			x.see(wanted)
			look(x)
			x.resize(80, 24)
		}
		open := func(label, wanted string) {
			t.Helper()
			x.choose(label)
			stop(wanted)
		}

		stop("Quick play")
		stop("How to play", "?")
		x.press(escape)
		open("Sprint", "GET REDY")
		x.pass(player.Countdown)
		stop("PAUSED", "p")
		x.press("p")
		x.playWell()
		stop("DUN!")
		x.pass(calm)
		stop("seek", tab)
		x.press(escape, escape)
		open("Leaderboards", "mia")
		x.press(escape)
		open("Replays", "best")
		x.press(escape)
		open("Settings", "Theme")
		stop("What do they call you?", enter)
		x.press(escape)
		open("Keys", "Half turn")
		stop("Press the new key", enter)
		x.press(escape, escape, escape)
		open("Account", "Rating")
		stop("The code works once", "l")
		x.press(escape, escape)
		open("Against bots", "kitteh")
		x.press(escape)
		open("Rooms", "No room is open")
		stop("Invite", enter)
		x.write("/bot 5 15")
		stop("16 players")
		x.act("start")
		x.pass(15 * time.Second)
		stop("still in", "c")
		stop("a game is on", escape, escape)
	})
}

func TestEveryScreenFitsEveryWindow(t *testing.T) {
	tour(t, profile.Neon, func(x *tester) {
		for _, size := range [][2]int{{1, 1}, {2, 40}, {90, 2}, {5, 5}, {12, 14}, {30, 10}, {40, 15}, {60, 23}, {160, 50}, {200, 60}} {
			x.resize(size[0], size[1])
			lines := strings.Split(x.screen(), "\n")
			if len(lines) > size[1] {
				t.Errorf("%d rows in a window of %v", len(lines), size)
			}
			for _, line := range lines {
				if ansi.StringWidthWc(line) > size[0] {
					t.Errorf("%q is wider than a window of %v", line, size)
				}
			}
			if footer := lines[len(lines)-1]; size[0] >= 30 && !strings.Contains(footer, "esc") && !strings.Contains(footer, "quit") {
				t.Errorf("no way out is shown in a window of %v:\n%s", size, x.screen())
			}
		}
	})
}

func TestTheASCIIThemeIsASCII(t *testing.T) {
	tour(t, profile.ASCII, func(x *tester) {
		for _, size := range [][2]int{{40, 15}, {80, 24}} {
			x.resize(size[0], size[1])
			if screen := x.screen(); strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Errorf("not ASCII:\n%s", screen)
			}
		}
	})
}

func TestPiecesShowInEveryThemeWithNoColour(t *testing.T) {
	for _, theme := range profile.Themes {
		bubble(t, func(t *testing.T) {
			x := sprinter(t)
			x.do(inspect(func() { x.m.settings.Theme = theme }))
			x.do(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
			// The falling piece and five previews.
			if screen := x.screen(); strings.Count(screen, "██")+strings.Count(screen, "[]") != 6*4 {
				t.Errorf("%s shows\n%s", theme, screen)
			}
		})
	}
}

func TestALargeWellShowsItsGhost(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := sprinter(t)
		x.resize(200, 60)
		if screen := x.screen(); strings.Count(screen, "▄▄") != 4 || strings.Count(screen, "▀▀.") != 4 {
			t.Errorf("want four squares among the dots on\n%s", screen)
		}
	})
}

func TestNamesInAnyScriptKeepTheLayoutStraight(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		var x *tester
		for _, name := range []proto.Name{"猫猫猫猫猫猫猫猫", "👩‍👩‍👧 fam", "e\u0301e\u0301", "مرحبا", "हिन्दी भाषा", "বাংলা 👍🏽"} {
			config := visitor(lobby, inMain)
			config.Name = name
			x = start(t, config)
			x.do(tea.PasteMsg{Content: strings.Repeat(string(name), 6)})
			x.press(enter)
		}
		x.see("猫猫猫猫猫猫猫猫", "हिन्दी भाषा", "বাংলা 👍🏽: বাংলা")
		for line := range strings.Lines(x.screen()) {
			if players, _, ok := strings.Cut(line, "││"); ok && (ansi.StringWidthWc(players) != playersWidth-1 || ansi.StringWidthWc(line) != 80) {
				t.Errorf("crooked: %q", line)
			}
		}
	})
}

func TestNeighboursAreFullSizeWhenTheWindowAllows(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, Config{Open: Opening{Screen: Bots}})
		x.see("╭ bot:rex ─╮")
		x.resize(100, 24)
		x.see("╭───── bot:rex ──────╮")
	})
}
