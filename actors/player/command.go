package player

import (
	"fmt"

	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// Messages that travel as a lolgrid lobby's chat commands. It answers in the chat.
type (
	// AddBots seats bots of the lobby's own.
	AddBots struct {
		Level bot.Level
		Count int
	}
	// RemoveBot sends one of them away.
	RemoveBot struct{}
	// SetRules chooses the next game's rules.
	SetRules proto.Rules
	// Kick sends a player away.
	Kick proto.Name
	// Mute stops a player's chat from reaching this one.
	Mute proto.Name
)

func (m AddBots) apply(p *Player)  { p.client.Say(fmt.Sprintf("/bot %d %d", m.Level, m.Count)) }
func (RemoveBot) apply(p *Player)  { p.client.Say("/unbot") }
func (m SetRules) apply(p *Player) { p.client.Say("/rules " + string(m)) }
func (m Kick) apply(p *Player)     { p.client.Say("/kick " + string(m)) }
func (m Mute) apply(p *Player)     { p.client.Say("/mute " + string(m)) }
