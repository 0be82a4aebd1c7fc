package player

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Msg is something that happens to a Player.
type Msg interface{ apply(*Player) }

// Messages for any player. Keys are ignored when no game runs.
type (
	// Tick only lets time pass.
	Tick struct{}
	// Tap is a key press that the terminal will repeat, or not, by itself.
	Tap engine.Action
	// Hold is a key press that a Release will follow.
	Hold engine.Action
	// Release ends a Hold.
	Release engine.Action
	// ReleaseAll ends every Hold.
	ReleaseAll struct{}
	// Pause stops or resumes a solo game.
	Pause bool
	// Resign gives up the running game.
	Resign struct{}
	// Quit resigns and leaves the lobby. It is the player's last message.
	Quit struct{}
)

// Messages for a player that was made by Join.
type (
	// Net is news from one of the player's connections.
	Net struct{ proto.Event }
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
)

func (Tick) apply(*Player) {}

func (m Tap) apply(p *Player) {
	if p.playing() && p.match.Running() {
		p.match.press(engine.Action(m))
	}
}

// taps are keys that a bot presses at one moment.
type taps []engine.Action

func (m taps) apply(p *Player) {
	for _, action := range m {
		Tap(action).apply(p)
	}
}

func (m Hold) apply(p *Player) {
	if p.playing() && !p.match.paused {
		Tap(m).apply(p)
		p.match.held.Hold(p.match.keyTime(), engine.Action(m))
	}
}

func (m Release) apply(p *Player) {
	if p.playing() {
		p.match.held.Release(p.match.keyTime(), engine.Action(m))
	}
}

func (ReleaseAll) apply(p *Player) {
	if p.playing() {
		p.match.held.ReleaseAll()
	}
}

func (m Pause) apply(p *Player) {
	if p.playing() && p.client == nil {
		p.match.paused = bool(m)
		p.match.record.Paused = p.match.record.Paused || bool(m) && p.match.countdown == 0
		p.match.held.ReleaseAll()
	}
}

func (Resign) apply(p *Player) {
	if p.playing() {
		p.match.resigned = true
	}
}

func (Quit) apply(p *Player) {
	if p.playing() {
		p.match.resigned, p.left = true, true
	} else {
		p.leave()
	}
}

func (m Net) apply(p *Player)      { p.client.Handle(p.clock.now(), m.Event) }
func (m Say) apply(p *Player)      { p.client.Say(string(m)) }
func (m JoinRoom) apply(p *Player) { p.client.Visit(proto.Join(m)) }
func (Start) apply(p *Player)      { p.client.Start() }
func (m StartAt) apply(p *Player)  { p.client.StartAt(int(m)) }
func (m Retry) apply(p *Player)    { p.client.Retry(p.clock.now(), proto.Name(m)) }
