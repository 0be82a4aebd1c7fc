package player

import "github.com/lolgrid/lolgrid/engine"

// Msg is something that happens to a Player.
type Msg interface{ apply(*Player) }

// Messages for any player. Keys move a piece only while a game runs.
type (
	// Tick only lets time pass.
	Tick struct{}
	// Tap is a key press that the terminal will repeat, or not, by itself.
	Tap engine.Action
	// Hold is a key press that a Release will follow. It lasts from game to game.
	Hold engine.Action
	// Release ends a Hold.
	Release engine.Action
	// ReleaseAll ends every Hold.
	ReleaseAll struct{}
	// Pause stops or resumes a game that has no other person.
	Pause bool
	// Resign gives up the running game.
	Resign struct{}
	// Quit resigns and leaves the lobby. It is the player's last message.
	Quit struct{}
)

// Taps are keys that a bot presses at one moment.
type Taps []engine.Action

func (Tick) apply(*Player) {}

func (m Tap) apply(p *Player) {
	if p.playing() && p.round.Running() && (p.config.Bot || !p.round.lateHardDrop(engine.Action(m))) {
		p.round.press(p.clock.now(), engine.Action(m))
	}
}

func (m Taps) apply(p *Player) {
	for _, action := range m {
		Tap(action).apply(p)
	}
}

func (m Hold) apply(p *Player) {
	Tap(m).apply(p)
	p.held.Hold(p.clock.now(), engine.Action(m))
}

func (m Release) apply(p *Player) { p.held.Release(p.clock.now(), engine.Action(m)) }

func (ReleaseAll) apply(p *Player) { p.held.ReleaseAll() }

func (m Pause) apply(p *Player) {
	if p.playing() {
		p.round.pause(bool(m))
	}
}

func (Resign) apply(p *Player) {
	if p.playing() {
		p.round.resigned = true
	}
}

func (Quit) apply(p *Player) {
	if p.playing() {
		p.round.resigned, p.left = true, true
	} else {
		p.leave()
	}
}
