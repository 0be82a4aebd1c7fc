package player

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// ServerMsg comes from the actor of the connection to the lobby server.
type ServerMsg struct{ proto.Event }

func (m ServerMsg) apply(p *Player) { p.client.Handle(p.clock.now(), m.Event) }

// What a player that was made by Join can ask of the server.
type (
	// Say is a line of chat, or a chat command.
	Say string
	// JoinRoom moves to another room.
	JoinRoom proto.Join
	// Start asks for a game.
	Start struct{}
	// StartAt asks for a game once the player is the master of so many.
	StartAt int
	// Retry joins the lobby again after trouble, under that name.
	Retry proto.Name
	// Request is any other request of package proto, such as proto.AddBots or proto.Kick.
	Request struct{ proto.Message }
	// TerminalRoundTrip is how far the player's terminal is from this process, for the room to show.
	TerminalRoundTrip time.Duration
)

func (m Say) apply(p *Player)               { p.client.Request(proto.Say{Text: string(m)}) }
func (m JoinRoom) apply(p *Player)          { p.client.Join(proto.Join(m)) }
func (Start) apply(p *Player)               { p.client.Request(proto.Start) }
func (m StartAt) apply(p *Player)           { p.client.StartAt(int(m)) }
func (m Retry) apply(p *Player)             { p.client.Retry(p.clock.now(), proto.Name(m)) }
func (m Request) apply(p *Player)           { p.client.Request(m.Message) }
func (m TerminalRoundTrip) apply(p *Player) { p.client.SetTerminalRoundTrip(time.Duration(m)) }
