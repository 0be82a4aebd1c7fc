package app

import (
	"slices"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

const quickBots = 3

type menuScreen struct {
	m     *Model
	items []item
	list  list
}

func newMenu(m *Model) *menuScreen {
	entry := func(label, value string, choose func()) item { return item{label: label, value: value, choose: choose} }
	quick := []item{entry("Quick play", "you against three gentle bots", func() { m.playBots(quickBots, bot.MinLevel) })}
	alone := []item{
		entry("Against bots", "choose how many, and how good", func() { m.push(newBotsForm(m)) }),
		entry("Sprint", "40 lines, against the clock", func() { m.playSolo(engine.Sprint) }),
		entry("Marathon", "the 2011 rules, ever faster", func() { m.playSolo(engine.Marathon) }),
	}
	own := []item{
		entry("Replays", "your last games and your bests", func() { m.push(newHistory(m)) }),
		entry("Settings", "name, keys, handling, theme", func() { m.push(newSettingsForm(m)) }),
	}
	var together []item
	if m.config.Host == nil {
		together = []item{
			entry("Join", "a friend's game, or a public host", m.chooseHost),
			entry("Host a game", "friends need nothing but ssh", m.host),
		}
	} else {
		quick = append(quick,
			entry("Play online", "with whoever is waiting", func() { m.visit(proto.Join{Intent: proto.QuickMatch}) }),
			entry("Rooms", "join, watch, or open your own", func() { m.visit(proto.Join{Intent: proto.Browse}) }))
		together = []item{entry("Leaderboards", "teh very best", func() { m.push(newLeaders(m)) })}
		own = append(own, entry("Account", "your rating and your ssh keys", m.showAccount))
	}
	quit := []item{entry("Quit", "kthxbye", func() { m.quitting = true })}
	return &menuScreen{m: m, items: slices.Concat(quick, alone, together, own, quit)}
}

func (s *menuScreen) keys() []binding {
	return append(s.list.keys(s.items),
		bind("q", "q", "quit", func() { s.m.quitting = true }), bind("?", "?", "help", s.m.help))
}

func (s *menuScreen) draw(f *draw.Frame) {
	const width, tagline = 50, "I CAN HAZ FALLING BLOCKS?"
	area := f.Window()
	area.Max.Y--
	for scale := draw.Double; scale >= draw.Half; scale-- {
		logoWidth, logoHeight := draw.LogoSize(scale)
		gap := max(int(scale), 1)
		height := logoHeight + 2*gap + 1 + len(s.items)
		if logoWidth > area.Dx() || height+int(scale)*int(scale) > area.Dy() {
			continue
		}
		area = draw.Centred(area, area.Dx(), height)
		f.Logo((area.Dx()-logoWidth)/2, area.Min.Y, scale)
		f.Centre(area, area.Min.Y+logoHeight+gap, tagline, theme.Quiet)
		area.Min.Y = area.Max.Y - len(s.items)
		break
	}
	s.list.draw(f, draw.Centred(area, width, len(s.items)), s.items)
}
