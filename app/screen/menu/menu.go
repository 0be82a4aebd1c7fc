// Package menu is the first screen, from which every other is reached.
package menu

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/account"
	"github.com/lolgrid/lolgrid/app/screen/bots"
	"github.com/lolgrid/lolgrid/app/screen/join"
	"github.com/lolgrid/lolgrid/app/screen/leaders"
	"github.com/lolgrid/lolgrid/app/screen/modes"
	"github.com/lolgrid/lolgrid/app/screen/ranked"
	"github.com/lolgrid/lolgrid/app/screen/replays"
	"github.com/lolgrid/lolgrid/app/screen/settings"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

var keyQuit = ui.Bind("q", "quit", "q")

// Screen is the main menu. The zero value is ready.
type Screen struct{ list ui.List }

// items makes its screens anew each time, so that each opens afresh.
func items(env *ui.Env) []ui.Item {
	all := make([]ui.Item, 0, 16)
	add := func(label, value string, choose ui.Request) {
		all = append(all, ui.Item{Label: label, Value: value, Choose: choose})
	}
	onHost := env.Host != nil

	add("Quick play", "you against three gentle bots", ui.PlayBots{Count: ui.QuickPlayBots, Level: bot.MinLevel})
	if onHost {
		add("Play online", "with whoever is waiting", ui.EnterLobby{Intent: proto.QuickMatch})
		add("Ranked duel", "first to 3, against your equal", ui.Push{Screen: ranked.New(env)})
		add("Rooms", "join, watch, or open your own", ui.EnterLobby{Intent: proto.Browse})
	}
	add("Against bots", "choose how many, and how good", ui.Push{Screen: bots.New()})
	add("Solo", "sprint, cheese, ultra, zen and more", ui.Push{Screen: &modes.Screen{}})
	if onHost {
		add("Leaderboards", "teh very best", ui.Push{Screen: &leaders.Screen{}})
	} else {
		add("Join", "a friend's game, or a public host", ui.Push{Screen: join.New(env)})
		add("Host a game", "friends need nothing but ssh", ui.StartHost{})
	}
	add("Replays", "your last games and your bests", ui.Push{Screen: &replays.Screen{}})
	add("Settings", "name, keys, handling, theme", ui.Push{Screen: settings.New()})
	if onHost {
		add("Account", "your rating and your ssh keys", ui.Push{Screen: account.New(env)})
	}
	add("Quit", "kthxbye", ui.Quit{})
	return all
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch k, ok := msg.(ui.KeyMsg); {
	case !ok:
		return nil
	case key.Matches(k, keyQuit):
		return ui.Quit{}
	default:
		return s.list.Update(k, items(env))
	}
}

// Keys implements ui.Screen.
func (s *Screen) Keys(env *ui.Env) []key.Binding {
	return append(s.list.Keys(items(env)), keyQuit, ui.KeyHelp)
}

// Draw implements ui.Screen. The logo is as large as the items leave room for.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	const width, tagline = 52, "I CAN HAZ FALLING BLOCKS?"
	area, items := f.Window(), items(env)
	area.Max.Y--
	if area.Dy() > len(items)+1 {
		f.Right(area.Max.X-1, 0, env.Online(), theme.Success)
	}
	for scale := draw.Double; scale >= draw.Half; scale-- {
		logoWidth, logoHeight := draw.LogoSize(scale)
		gap := max(int(scale), 1)
		height := logoHeight + 2*gap + 1 + len(items)
		if logoWidth > area.Dx() || height+int(scale)*int(scale) > area.Dy() {
			continue
		}
		area = draw.Centred(area, area.Dx(), height)
		draw.Logo(f, draw.At(0, area.Min.Y, area.Dx(), logoHeight))
		f.Centre(area, area.Min.Y+logoHeight+gap, tagline, theme.Quiet)
		area.Min.Y = area.Max.Y - len(items)
		break
	}
	s.list.Draw(f, draw.Centred(area, width, len(items)), items)
}
