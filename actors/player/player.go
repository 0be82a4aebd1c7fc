// Package player joins the rules to the wire. A Player takes a message and the
// time, and returns effects and its next deadline. The Bubble Tea model drives
// it for a person, package headless for a bot, and a simulator in tests.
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
)

// Config describes a player.
type Config struct {
	client.Config // of which a solo game uses only the name
	Handling      engine.Handling
	Seed          uint64 // for whatever the lobby's seed does not decide
	Games         int    // leave the lobby after so many; 0 for never
	SendTrack     bool   // a solo game makes chunks for a referee: see Round.TakeChunks
}

// NewSeed is a Seed that nobody can foresee. Tests fix it through crypto/rand.
func NewSeed() uint64 {
	var seed [8]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	return binary.LittleEndian.Uint64(seed[:])
}

// Player is one player's whole state. It belongs to one goroutine.
type Player struct {
	config  Config
	random  *rand.Rand
	clock   clock
	effects proto.Effects
	client  *client.Client // nil in a solo game
	held    engine.Repeater
	round   *Round
	field   *Field
	games   int
	left    bool
}

// Join makes a player for a lobby. Its first Step connects.
func Join(now time.Time, config Config) *Player {
	p := newPlayer(now, config)
	p.client = client.New(&p.effects, config.Config)
	return p
}

// SoloFrom makes a player with no lobby, and counts down to its one game.
func SoloFrom(now time.Time, config Config, setup engine.Setup) *Player {
	p := newPlayer(now, config)
	p.begin(setup, nil)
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

// Round is the running game, or the last one; nil before the first.
func (p *Player) Round() *Round { return p.round }

// Field is the running or last game of the player's room; nil if it has had none since
// the player came, and always for a bot.
func (p *Player) Field() *Field { return p.field }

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
		p.round.advance(p.clock.now(), passed)
	}
	msg.apply(p)
	p.update()
	return p.effects.Take(), p.clock.timeOf(p.deadline())
}

// update does what is due, and passes what has changed between wire and round.
func (p *Player) update() {
	if p.client != nil {
		p.client.Tick(p.clock.now())
		for _, message := range p.client.TakeGameMessages() {
			p.hearOfGame(message)
		}
		if game := p.client.Game(); game != nil && (p.round == nil || p.round.wire != game) {
			p.beginInRing(game)
		}
	}
	if !p.playing() {
		return
	}
	p.round.update(p.clock.now(), &p.held)
	if p.round.field != nil {
		p.round.field.followRing()
	}
	if !p.playing() {
		p.end()
	}
}

func (p *Player) hearOfGame(message proto.Message) {
	if _, isOut := message.(proto.Out); isOut && p.playing() {
		p.round.recorder.sender.RivalOut()
	}
	deal, isDeal := message.(proto.Deal)
	switch {
	case p.config.Bot:
	case isDeal && len(deal.Seats) == 0:
		p.field = nil
	case isDeal && deal.ID != "" && p.field != nil && p.field.id == deal.ID:
		// The player is back after a lost link, and snapshots of the boards follow.
	case isDeal:
		p.field = newField(p.clock.last, deal)
	case p.field != nil:
		p.field.hear(message)
	}
}

// beginInRing gives up a game whose rules are from a later release.
func (p *Player) beginInRing(game *client.Game) {
	mode, known := engine.ModeByWire(string(cmp.Or(game.Rules, proto.Classic)))
	setup := engine.Setup{Mode: mode, PieceSeed: int(game.Seed), HoleSeed: p.random.Uint64()}
	if dealt := game.Setup(); len(dealt) > 0 {
		var theirs engine.Setup
		known = theirs.UnmarshalBinary(dealt) == nil && !theirs.Mode.Solo()
		if known {
			setup = theirs
		}
	}
	p.begin(setup, game)
	if p.field != nil {
		p.field.sit(p.round.name, p.round)
	}
	if !known {
		game.Lose()
		p.client.Fail(p.clock.now(), fmt.Sprintf("This room plays by the rules %.20q, which need a newer lolgrid. Upgrade to join it.", game.Rules))
	}
}

func (p *Player) begin(setup engine.Setup, wire *client.Game) {
	p.round = &Round{
		wire: wire, game: engine.New(setup), recorder: recorder{keeps: !p.config.Bot, sends: p.config.SendTrack},
		name: p.config.Name, setup: setup, played: p.clock.last, countdown: Countdown,
	}
	if wire != nil {
		p.round.name, p.round.recorder.sends = p.client.View().Name, len(wire.Setup()) > 0
	}
}

func (p *Player) end() {
	if p.client == nil {
		return
	}
	p.round.wire.Report(p.round.report())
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
		deadline = min(deadline, p.round.deadline(p.clock.now(), &p.held))
	}
	return deadline
}

func (p *Player) playing() bool { return p.round != nil && !p.round.Over() }
