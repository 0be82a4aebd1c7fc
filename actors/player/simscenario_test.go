package player_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const longestScenario = time.Hour

var epoch = time.Date(2011, time.January, 11, 20, 0, 0, 0, time.UTC)

// A scenario is one lobby, its players, and their games.
type scenario struct {
	simNet
	seen tally
	err  error

	old     bool // the lobby speaks no extensions
	faulty  bool // there are worse things than losses
	skilled bool // the players clear lines, and nothing goes wrong at first
	rounds  int

	server       *host
	lobby        *lobby.Lobby
	participants []*participant
	games        []*game
}

func simulate(seed uint64, seen tally, trace io.Writer) error {
	e := &scenario{simNet: simNet{Rand: rand.New(rand.NewPCG(seed, 0)), hosts: map[netip.Addr]*host{}, trace: trace}, seen: seen}
	defer e.close()
	e.maxDelay = 100 * time.Millisecond >> e.IntN(8)
	e.old, e.skilled, e.rounds = e.oneIn(3), e.oneIn(40), 1+e.IntN(6)
	e.faulty = !e.skilled && !e.oneIn(3)
	size := 2 + e.IntN(4)
	if e.oneIn(30) {
		size = 2 + e.IntN(proto.MaxSeats-1)
	}
	e.logf("%d players, delays up to %v, 2011 lobby: %t", size, e.maxDelay, e.old)

	e.openLobby()
	for number := range size {
		e.addParticipant(proto.Name(fmt.Sprint("p", number)))
	}
	e.after(time.Second, func() {
		for _, g := range e.participants {
			g.send(player.StartAt(2))
		}
	})
	for e.err == nil && !e.over() {
		if len(e.eventQueue) == 0 || e.now > longestScenario {
			e.failf("the players wait for ever")
			break
		}
		e.runNext()
	}
	return e.err
}

func (e *scenario) failf(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf("at %v: %s", e.now, fmt.Sprintf(format, args...))
	}
}

func (e *scenario) over() bool {
	alive := 0
	for _, g := range e.participants {
		if g.dead {
			continue
		}
		if alive++; g.asleep || g.place != nil || g.dealt != nil && !g.dealt.out {
			return false
		}
	}
	return len(e.games) >= e.rounds || alive < 2
}

func (e *scenario) openLobby() {
	e.lobby = lobby.New(lobby.Config{Limits: lobby.DefaultLimits, Random: e.Rand})
	e.server = e.newHost("lobby")
	e.server.callers, e.server.listeners[proto.DefaultPort] = proto.FromClient, 1
	e.server.tick = func() {
		e.lobby.Tick(e.now)
		e.serve()
	}
	e.server.handle = func(event proto.Event) {
		if heard, ok := event.(proto.Heard); ok && e.old {
			event = proto.Heard{Link: heard.Link, Message: e.in2011(heard.Message)}
		}
		e.lobby.Handle(e.now, event)
		e.serve()
	}
}

// in2011 hides the opening question from the lobby, which then keeps to the 2011 text.
func (e *scenario) in2011(message proto.Message) proto.Message {
	switch message.(type) {
	case proto.Intro, proto.Say:
		return message
	}
	if message == proto.AskMore {
		return proto.Unknown{}
	}
	if !slices.Contains([]proto.Message{proto.Ping, proto.Start, proto.Ack, proto.Leave}, message) {
		e.failf("a 2011 lobby hears %q", message.Append(nil))
	}
	return message
}

// serve carries out what the lobby wants, and notices when it deals a game.
func (e *scenario) serve() {
	var effects []proto.Effect
	for _, effect := range e.lobby.Effects() {
		switch effect := effect.(type) {
		case lobby.Send:
			effects = append(effects, proto.Send(effect))
		case lobby.Close:
			effects = append(effects, proto.Close(effect))
		case lobby.Probe:
			e.after(e.delay(), func() {
				e.lobby.Complete(e.now, lobby.Probed{Player: effect.Player, Open: true})
				e.serve()
			})
		}
	}
	var dealt []*participant
	for _, effect := range effects {
		send, _ := effect.(proto.Send)
		if _, ok := send.Message.(proto.Neighbours); ok {
			to := e.server.links[send.Link].peer.host
			dealt = append(dealt, e.participants[slices.IndexFunc(e.participants, func(g *participant) bool { return g.host == to })])
		}
	}
	e.server.do(effects)
	e.server.setAlarm(e.lobby.Deadline())
	if dealt != nil {
		e.deal(dealt)
	}
}

// A participant is a player, and the person at its keys.
type participant struct {
	*host
	scenario          *scenario
	player            *player.Player
	sleepsAt, wakesAt time.Duration
	dealt             *place // in a game that it has yet to hear of
	place             *place // in the game that it is playing
	round             *player.Round
	trouble           *client.Error
}

func (e *scenario) addParticipant(name proto.Name) {
	config := player.Config{Seed: e.Uint64()}
	config.Lobby, config.Name = netip.AddrPortFrom(e.server.addr, proto.DefaultPort).String(), name
	if e.oneIn(2) {
		config.Port = 4242
	}
	g := &participant{host: e.newHost(name), scenario: e, player: player.Join(epoch, config)}
	g.tick = func() { g.step(player.Tick{}) }
	g.handle = func(event proto.Event) {
		heard, _ := event.(proto.Heard)
		if _, ok := heard.Message.(proto.Hello); ok && g.dealt != nil {
			e.seen[earlyCalls]++
		}
		g.step(player.ServerMsg{Event: event})
	}
	g.setAlarm(e.upTo(100*time.Millisecond) + 1)
	e.participants = append(e.participants, g)
}

func (g *participant) send(msg player.Msg) { g.run(0, func() { g.step(msg) }) }

func (g *participant) step(msg player.Msg) {
	e := g.scenario
	checkGravity := g.watchGravity()
	effects, deadline := g.player.Step(epoch.Add(e.now), msg)
	g.do(effects)
	if deadline.IsZero() {
		g.setAlarm(proto.Never)
	} else {
		g.setAlarm(deadline.Sub(epoch))
	}
	checkGravity()

	if round := g.player.Round(); round != g.round {
		g.round, g.place, g.dealt = round, g.dealt, nil
		g.place.round = round
		e.logf("%s begins game %d", g.name, g.place.game.number)
		g.play(round)
	}
	if p := g.place; p != nil && !g.round.Over() {
		p.checkNobodyHasWon()
	} else if p != nil {
		g.place = nil
		p.finish()
		if len(e.games) < e.rounds {
			g.step(player.StartAt(2))
		}
	}
	if trouble := g.player.Lobby().Err; trouble != nil && trouble != g.trouble && g.place == nil {
		g.trouble = trouble
		e.logf("%s reads: %v", g.name, trouble)
		e.after(time.Second, func() { g.send(player.Retry(g.name)) })
	}
}

// skilledFor is how long skilled players play well.
const skilledFor = player.Countdown + 3*time.Second

// play presses keys: a few at random, or a fast bot's.
func (g *participant) play(round *player.Round) {
	e := g.scenario
	if !e.skilled {
		for range e.IntN(4) {
			key := []engine.Action{engine.WallLeft, engine.TurnRight, engine.Hold, engine.HardDrop}[e.IntN(4)]
			e.after(player.Countdown+e.upTo(time.Second), func() { g.send(player.Tap(key)) })
		}
		return
	}
	keys, until := bot.New(3, 10, e.Uint64()), e.now+skilledFor
	var think func()
	think = func() {
		if e.now >= until || round.Over() {
			return
		}
		g.step(player.Tick{})
		for _, key := range keys.Keys(round.Game()) {
			g.step(player.Tap(key))
		}
		e.after(min(keys.Deadline()-round.Game().Now(), time.Second), think)
	}
	e.after(player.Countdown+time.Millisecond, think)
}
