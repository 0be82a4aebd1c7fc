package app

import (
	"fmt"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto/client"
)

var levelNames = map[bot.Level]string{1: "kitteh", 2: "house cat", 3: "alley cat", 4: "basement cat", 5: "ceiling cat"}

func newBotsForm(m *Model) *formScreen {
	return &formScreen{m: m, title: "Against bots", items: func() []item {
		count, level := &m.settings.Bots, &m.settings.BotLevel
		play := func() { m.playBots(*count, *level) }
		return []item{{
			label: "Bots", value: strconv.Itoa(min(*count, m.maxBots())), choose: play, verb: "play",
			about:  "You attack the first of them, and the last attacks you.",
			adjust: func(by int) { *count, m.unsaved = max(min(*count+by, m.maxBots()), 1), true },
		}, {
			label: "Level", value: fmt.Sprintf("%d %s", *level, levelNames[*level]), choose: play, verb: "play",
			about:  "Level 1 is slow and makes mistakes. Level 5 drops three pieces a second, and plans ahead.",
			adjust: func(by int) { *level, m.unsaved = max(min(*level+bot.Level(by), bot.MaxLevel), bot.MinLevel), true },
		}}
	}}
}

// playBots starts a lobby of the player's own, in memory, and fills it.
func (m *Model) playBots(count int, level bot.Level) {
	own := server.Start(server.Config{})
	way := Lobby{Network: own.Admit(lobby.Visitor{}), Address: network.Lobby, Close: own.Close}
	s := m.enter(way, client.Config{Renumber: true}, sparring)
	s.welcomed = func() { m.startWithBots(count, level) }
}

func (m *Model) startWithBots(count int, level bot.Level) {
	count = min(count, m.maxBots())
	m.step(player.AddBots{Level: level, Count: count})
	m.step(player.StartAt(1 + count))
}

func (m *Model) maxBots() int {
	if venue := m.config.Host; venue != nil {
		return min(venue.MaxBots, profile.MaxBots)
	}
	return profile.MaxBots
}
