// Package player joins the rules to the wire. A Player takes a message and the
// time, and returns effects and its next deadline. The Bubble Tea model drives
// it for a person, RunBot for a bot, and a simulator in tests.
package player

import (
	"cmp"
	cryptorand "crypto/rand"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Config describes a player.
type Config struct {
	client.Config // of which Solo uses only the name
	Handling      engine.Handling
	Seed          uint64 // for whatever the lobby's seed does not decide
	Games         int    // leave the lobby after so many; 0 for never
}

// NewSeed is a Seed that nobody can foresee. Tests fix it through crypto/rand.
func NewSeed() uint64 {
	var seed [8]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	return binary.LittleEndian.Uint64(seed[:])
}

// Player is one player's whole state. It belongs to one goroutine.
type Player struct {
	config Config
	random *rand.Rand
	clock  clock
	fx     proto.Effects
	client *client.Client // nil in a solo game
	held   engine.Repeater
	match  *Match
	games  int
	left   bool
}

// Join makes a player for a lobby. Its first Step connects.
func Join(now time.Time, config Config) *Player {
	p := newPlayer(now, config)
	p.client = client.New(&p.fx, config.Config)
	return p
}

// Solo makes a player with no lobby, and counts down to its one game.
func Solo(now time.Time, config Config, mode engine.Mode) *Player {
	p := newPlayer(now, config)
	p.begin(mode, 1+p.random.IntN(proto.MaxSeed), nil)
	return p
}

func newPlayer(now time.Time, config Config) *Player {
	return &Player{
		config: config, random: rand.New(rand.NewPCG(config.Seed, 0)),
		clock: clock{last: now}, held: engine.Repeater{Handling: config.Handling},
	}
}

// Lobby is what the player knows of the lobby; nil in a solo game.
func (p *Player) Lobby() *client.View {
	if p.client == nil {
		return nil
	}
	return p.client.View()
}

// Match is the running game, or the last one; nil before the first.
func (p *Player) Match() *Match { return p.match }

// Left reports whether the player has quit, or has played all its games.
func (p *Player) Left() bool { return p.left }

// Step brings the player up to now and applies the message. The effects are
// valid until the next Step; a zero deadline is none.
func (p *Player) Step(now time.Time, msg Msg) (effects []proto.Effect, deadline time.Time) {
	if p.left {
		return nil, time.Time{}
	}
	passed, frozen := p.clock.advance(now)
	if frozen && p.client != nil {
		p.client.Frozen(p.clock.now())
	}
	if p.playing() {
		p.match.advance(p.clock.now(), passed)
	}
	msg.apply(p)
	p.update()
	return p.fx.Take(), p.clock.timeOf(p.deadline())
}

// update does what is due, and passes what has changed between wire and match.
func (p *Player) update() {
	if p.client != nil {
		p.client.Tick(p.clock.now())
		if game := p.client.Game(); game != nil && (p.match == nil || p.match.wire != game) {
			p.beginInRing(game)
		}
	}
	if !p.playing() {
		return
	}
	p.match.update(p.clock.now(), &p.held)
	if !p.playing() {
		p.end()
	}
}

// beginInRing gives up a game whose rules are from a later release.
func (p *Player) beginInRing(game *client.Game) {
	mode, known := engine.ModeByWire(string(cmp.Or(game.Rules, proto.Classic)))
	p.begin(mode, int(game.Seed), game)
	if !known {
		game.Lose()
		p.client.Fail(p.clock.now(), fmt.Sprintf("This room plays by the rules %.20q, which need a newer lolgrid. Upgrade to join it.", game.Rules))
	}
}

func (p *Player) begin(mode engine.Mode, seed int, wire *client.Game) {
	setup := engine.Setup{Mode: mode, PieceSeed: seed, HoleSeed: p.random.Uint64()}
	p.match = newMatch(p, setup, wire)
}

func (p *Player) end() {
	if p.client == nil {
		return
	}
	m := p.match
	stats := m.game.Stats()
	m.wire.Report(proto.Report{Won: m.outcome == ring.Won, Sent: stats.Sent, By: m.knockedOutBy(), Pieces: stats.Pieces})
	p.games++
	if p.left || p.games == p.config.Games {
		p.leave()
	} else {
		p.client.Return(p.clock.now())
	}
}

func (p *Player) leave() {
	p.left = true
	if p.client != nil {
		p.client.Leave()
	}
}

func (p *Player) deadline() time.Duration {
	deadline := proto.Never
	if p.left {
		return deadline
	}
	if p.client != nil {
		deadline = p.client.Deadline()
	}
	if p.playing() {
		deadline = min(deadline, p.match.deadline(p.clock.now(), &p.held))
	}
	return deadline
}

func (p *Player) playing() bool { return p.match != nil && !p.match.Over() }
