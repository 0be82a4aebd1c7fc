package app_test

import (
	"context"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
)

func TestHeldKeys(t *testing.T) {
	delay, repeat := engine.DefaultHandling.Delay, engine.DefaultHandling.Repeat
	for name, c := range map[string]struct {
		play  func(x *apptest.Client)
		moved int
	}{
		"a press and its release act once": {func(x *apptest.Client) { x.Press(leftDown, leftUp); x.Pass(time.Second) }, 1},
		"nothing repeats before the delay": {func(x *apptest.Client) { x.Press(leftDown, leftAgain); x.Pass(delay - time.Millisecond) }, 1},
		"the game repeats":                 {func(x *apptest.Client) { x.Press(leftDown); x.Pass(delay + repeat) }, 3},
		"turning does not stop it":         {func(x *apptest.Client) { x.Press(leftDown, "a", "a"); x.Pass(delay + repeat) }, 3},
		"losing focus releases":            {func(x *apptest.Client) { x.Press(leftDown); x.Do(tea.BlurMsg{}); x.Pass(time.Second) }, 1},
		"Shift may come down meanwhile":    {func(x *apptest.Client) { x.Press(leftDown, "\x1b[1;2:3D"); x.Pass(time.Second) }, 1},
		"with Caps Lock and Num Lock":      {func(x *apptest.Client) { x.Press("\x1b[1;193:1D"); x.Pass(delay) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Run(t, func(t *testing.T) {
				x := apptest.Sprinter(t)
				x.ReportReleases()
				from := x.Column()
				if c.play(x); from-x.Column() != c.moved {
					t.Errorf("moved %d columns, want %d", from-x.Column(), c.moved)
				}
			})
		})
	}
}

func TestAHeldHardDropDropsOnce(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.ReportReleases()
		x.Press("\x1b[32u", spaceAgain, spaceAgain, spaceUp)
		if g := x.Game(); g.Stats().Pieces != 1 {
			t.Errorf("dropped %d pieces", g.Stats().Pieces)
		}
	})
}

func TestWithoutReleasesShiftGoesToTheWall(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.Press("\x1b[1;2D", apptest.Right)
		if x.Pass(time.Second); x.Column() != 1 {
			t.Errorf("the piece is in column %d, want 1", x.Column())
		}
	})
}

func TestAPastePlaysNoMove(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		before := x.Game()
		if x.Do(tea.PasteMsg{Content: "c  xz" + apptest.Left}); x.Game() != before {
			t.Error("the game changed")
		}
	})
}

func TestEscWithAKeyCloseBehindIsBoth(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Press("?", apptest.Escape+apptest.Down)
		x.See("▸ Against bots")
		x.Press(apptest.Enter, "?", apptest.Escape+apptest.Escape)
		x.See("Quick play")
		x.Press("?", apptest.Escape+"?")
		x.See("How to play")
		if x.Press(apptest.Escape + "\x03"); !x.Quit {
			t.Error("Ctrl+C was lost")
		}
	})
}

func TestALetterOfAnyAlphabetCanBeBound(t *testing.T) {
	for _, key := range []string{"ö", "\x1b[246::59;;246u"} {
		apptest.Run(t, func(t *testing.T) {
			saved, settings := profile.InMemory(), profile.Defaults()
			settings.Keys[profile.Hold] = []string{"ö"}
			if err := saved.SaveSettings(context.Background(), settings); err != nil {
				t.Fatal(err)
			}
			x := apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint})
			x.Pass(player.Countdown)
			x.Press(key)
			if g := x.Game(); g.Held() == engine.Empty {
				t.Errorf("%q held nothing", key)
			}
		})
	}
}

func TestPauseAndRetryTakeALetterOfAnyAlphabet(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		saved, settings := profile.InMemory(), profile.Defaults()
		settings.Keys[profile.Pause], settings.Keys[profile.Retry] = []string{"ö"}, []string{"ä"}
		if err := saved.SaveSettings(context.Background(), settings); err != nil {
			t.Fatal(err)
		}
		const pause, retry = "\x1b[246::59;;246u", "\x1b[228::39;;228u"
		x := apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint})
		x.Pass(player.Countdown)
		x.Press(pause)
		x.See("PAUSED")
		x.Press(pause)
		x.TopOut()
		x.Press(retry)
		x.See("GET REDY")
	})
}

// The kitty protocol's forms of a key: down, repeated and up.
const (
	leftDown, leftAgain, leftUp = "\x1b[1;1:1D", "\x1b[1;1:2D", "\x1b[1;1:3D"
	spaceAgain, spaceUp         = "\x1b[32;1:2u", "\x1b[32;1:3u"
	shiftDown, shiftUp          = "\x1b[57441;2u", "\x1b[57441;1:3u"
	ctrlDown, ctrlUp            = "\x1b[57442;5u", "\x1b[57442;1:3u"
)

func TestControlsWorkWithCapsLockAndInAnyAlphabet(t *testing.T) {
	for name, hold := range map[string]string{
		"plain": "c", "capital": "C", "Caps Lock": "\x1b[99;65u", "Caps Lock with text": "\x1b[99;65;67u", "Shift": "\x1b[99;66;99u",
		"Russian": "\x1b[1089:1057:99;2;1057u", "Russian without the protocol": "с", "Russian capital without it": "С",
		"Hebrew": "\x1b[1489::99;;1489u", "Greek": "\x1b[968::99;;968u", "Thai": "\x1b[3649::99;;3649u", "Hindi": "\x1b[2350::99;;2350u",
	} {
		apptest.Run(t, func(t *testing.T) {
			x := apptest.Sprinter(t)
			x.Press(hold)
			if g := x.Game(); g.Held() == engine.Empty {
				t.Errorf("%s: %q held nothing", name, hold)
			}
		})
	}
}

// In these layouts the place of a control holds a sign or a combining mark.
func TestAKeyThatIsNoLetterGoesByItsPlace(t *testing.T) {
	for name, c := range map[string]struct{ place, sent string }{
		"Hebrew": {"q", "\x1b[47::113;;47u"}, "Greek": {"q", "\x1b[59::113;;59u"},
		"Thai": {"h", "\x1b[3657::104;;3657u"}, "Hindi": {"x", "\x1b[2306::120;;2306u"},
	} {
		apptest.Run(t, func(t *testing.T) {
			x := sprinterWith(t, map[profile.Control]string{profile.Hold: c.place})
			x.Press(c.sent)
			if g := x.Game(); g.Held() == engine.Empty {
				t.Errorf("%s: %q held nothing", name, c.sent)
			}
		})
	}
}

func sprinterWith(t *testing.T, keys map[profile.Control]string) *apptest.Client {
	t.Helper()
	saved, settings := profile.InMemory(), profile.Defaults()
	var err error
	for control, name := range keys {
		if settings.Keys, err = settings.Keys.Bind(control, name); err != nil {
			t.Fatal(err)
		}
	}
	if err := saved.SaveSettings(t.Context(), settings); err != nil {
		t.Fatal(err)
	}
	x := apptest.Start(t, app.Config{Profile: saved, Open: apptest.Sprint, CanSuspend: true})
	x.ReportReleases()
	x.Pass(player.Countdown)
	return x
}

func TestOtherKeysWorkWhileABoundShiftOrCtrlIsDown(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := sprinterWith(t, map[profile.Control]string{profile.HardDrop: "leftshift", profile.TurnLeft: "leftctrl"})
		x.Press(shiftDown)
		from := x.Column()
		x.Press("\x1b[1;2D", "\x1b[1;2:3D", shiftUp)
		if g := x.Game(); g.Stats().Pieces != 1 || x.Column() != from-1 {
			t.Errorf("%d pieces, and Left moved from %d to %d", g.Stats().Pieces, from, x.Column())
		}
		x.Press(ctrlDown, "\x1b[122;5u", "\x1b[99;5u", ctrlUp)
		if g := x.Game(); g.Held() == engine.Empty || x.Quit || len(x.Commands) > 0 {
			t.Errorf("z and c under Ctrl: held %v, quit %v, commands %v", g.Held(), x.Quit, x.Commands)
		}
	})
}

func TestAHeldKeyStaysHeld(t *testing.T) {
	for name, c := range map[string]struct {
		open    app.Opening
		between func(x *apptest.Client)
	}{
		"across pieces":          {apptest.Sprint, func(x *apptest.Client) { x.Press(leftDown, " ") }},
		"across the help":        {apptest.Sprint, func(x *apptest.Client) { x.Press(leftDown, "?", apptest.Escape, "p") }},
		"across a retry":         {apptest.Sprint, func(x *apptest.Client) { x.Press(leftDown, "r") }},
		"from the result":        {apptest.Sprint, func(x *apptest.Client) { x.TopOut(); x.Press(leftDown, "r") }},
		"from an earlier screen": {apptest.Sprint, func(x *apptest.Client) { x.Press(leftAgain) }},
		"across a rematch": {app.Opening{Screen: app.Bots}, func(x *apptest.Client) {
			x.Press(leftDown)
			x.TopOut()
			x.Pass(arena.KeyGuard)
			x.Press(apptest.Enter)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Run(t, func(t *testing.T) {
				x := apptest.Start(t, app.Config{Open: c.open})
				x.ReportReleases()
				x.Pass(player.Countdown)
				c.between(x)
				x.Pass(2 * player.Countdown)
				if x.Over() || x.Column() != 0 {
					t.Errorf("the piece is not at the wall:\n%s", x.Screen())
				}
			})
		})
	}
}

func TestAKeyReleasedUnderTheHelpIsReleased(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Sprinter(t)
		x.ReportReleases()
		from := x.Column()
		x.Press(leftDown, "?", leftUp, apptest.Escape, "p")
		x.Pass(time.Second)
		if x.Column() != from-1 {
			t.Errorf("the piece went from column %d to %d", from, x.Column())
		}
	})
}

func TestOnlyScreensThatPlayAskForReleases(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		want := func(releases bool) {
			t.Helper()
			var asked tea.KeyboardEnhancements
			x.Inspect(func(m *app.Model) { asked = m.KeyboardEnhancements() })
			if asked.ReportEventTypes != releases || !releases && asked != (tea.KeyboardEnhancements{}) {
				t.Errorf("asks for %+v on\n%s", asked, x.Screen())
			}
		}
		want(false)
		x.Choose("Solo")
		x.Choose("Sprint")
		want(true)
		x.Pass(player.Countdown)
		x.TopOut()
		want(true)
		x.Pass(arena.KeyGuard)
		x.Press(apptest.Tab)
		want(false)
		x.Press(apptest.Escape, apptest.Escape)
		x.Press(apptest.Escape)
		x.Choose("Settings")
		x.Choose("Keys")
		want(false)
		x.Press(apptest.Enter)
		want(true)
	})
}

func TestALineFeedIsEnterUnlessItFollowsOne(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, app.Config{})
		x.Point("Against bots")
		x.Press("\n")
		x.See("kitteh")
		x.Press(apptest.Escape, "\r", "\n")
		x.See("kitteh")
	})
}

func TestCtrlZPausesAndSuspendsOnlyALocalProgram(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		for _, open := range []app.Opening{apptest.Sprint, {Screen: app.Bots}} {
			x := apptest.Start(t, app.Config{Open: open, CanSuspend: true})
			x.Press("\x1a")
			x.See("PAUSED")
			if !slices.Equal(x.Commands, []tea.Msg{tea.Suspend()}) {
				t.Errorf("commands: %v", x.Commands)
			}
		}
		visitor := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.Sprint))
		visitor.Press("\x1a", "\x0c")
		if !slices.Equal(visitor.Commands, []tea.Msg{tea.ClearScreen()}) {
			t.Errorf("Ctrl+Z and Ctrl+L on a host: %v", visitor.Commands)
		}
	})
}
