package player_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/ringlink"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// refereedGame is one game of tunnel players around the real lobby, on the simulated network.
type refereedGame struct {
	simNet
	t            *testing.T
	lobby        *lobby.Lobby
	server, ring *host
	links        *ringlink.Links
	linkEffects  proto.Effects
	players      []*tunnelPlayer
	penalties    []lobby.Penalty
	result       record.Game
}

type noRecords struct{}

func (noRecords) Owner(proto.Name) record.AccountID        { return 0 }
func (noRecords) Banned(record.AccountID, netip.Addr) bool { return false }

func newRefereedGame(t *testing.T, seed uint64) *refereedGame {
	g := &refereedGame{t: t, simNet: simNet{Rand: rand.New(rand.NewPCG(seed, 1)), hosts: map[netip.Addr]*host{}}}
	t.Cleanup(g.close)
	g.maxDelay = 300 * time.Millisecond >> g.IntN(3)
	g.lobby, g.links = lobby.New(lobby.Config{Limits: lobby.DefaultLimits, Random: g.Rand, Records: noRecords{}}), ringlink.New(&g.linkEffects)
	g.server, g.ring = g.newHost("lobby"), g.newHost("ring")
	g.server.callers, g.server.listeners[proto.DefaultPort], g.ring.listeners[proto.DefaultPort] = proto.FromClient, 1, 1
	g.server.tick = func() {
		g.lobby.Tick(g.now)
		g.serve()
	}
	g.server.handle = func(event proto.Event) {
		if e, ok := event.(proto.Accepted); ok {
			g.lobby.Admit(g.now, e, lobby.Visitor{Account: record.AccountID(e.Remote.Addr().As4()[3]), Tunnel: true})
		} else {
			g.lobby.Handle(g.now, event)
		}
		g.serve()
	}
	g.ring.handle = func(event proto.Event) {
		if ringlink.Matters(event) {
			g.links.Handle(event)
			g.serve()
		}
	}
	return g
}

func (g *refereedGame) serve() {
	var effects []proto.Effect
	for _, effect := range g.lobby.Effects() {
		switch e := effect.(type) {
		case lobby.Send:
			effects = append(effects, proto.Send(e))
		case lobby.Close:
			effects = append(effects, proto.Close(e))
		case lobby.RouteToHost:
			g.links.Add(e)
		case lobby.Call:
			g.links.Call(e)
		case lobby.Penalty:
			g.links.SendPenalty(e)
			g.penalties = append(g.penalties, e)
		case lobby.SaveGame:
			g.result = e.Game
		}
	}
	g.server.do(effects)
	g.ring.do(g.linkEffects.Take())
	g.server.setAlarm(g.lobby.Deadline())
}

func (g *refereedGame) runFor(span time.Duration) {
	for end := g.now + span; g.now < end; {
		g.runNext()
	}
}

// play starts the game, and runs until everybody has heard how it ended.
func (g *refereedGame) play(teams int) {
	g.runFor(5 * time.Second)
	master := g.players[slices.IndexFunc(g.players, func(p *tunnelPlayer) bool { return p.Lobby().IsMaster() })]
	master.step(player.Request{Message: proto.SetRules{Rules: "modern2"}})
	master.step(player.Request{Message: proto.SetMatch{Teams: teams}})
	master.step(player.Start{})
	for g.result.ID == "" {
		if g.now > 5*time.Minute {
			g.t.Fatal("the game never ends")
		}
		g.runFor(time.Second)
	}
	g.runFor(5 * time.Second)
}

type tunnelPlayer struct {
	*host
	*player.Player
	game      *refereedGame
	keys      *bot.Bot
	playsFor  time.Duration // and then drops every piece where it appears
	starboard proto.LinkID
	tamper    func(proto.Effect) proto.Effect // nil for an honest player
}

func (g *refereedGame) add(playsFor time.Duration, visit proto.Intent) *tunnelPlayer {
	config := player.Config{Seed: g.Uint64()}
	config.Lobby, config.Name = netip.AddrPortFrom(g.server.addr, proto.DefaultPort).String(), proto.Name(fmt.Sprint("p", len(g.players)))
	config.Relayed, config.Join.Intent = true, visit
	p := &tunnelPlayer{host: g.newHost(config.Name), Player: player.Join(epoch, config), game: g, playsFor: playsFor}
	p.keys = bot.New(3, 5, g.Uint64())
	p.tick = func() { p.step(player.Tick{}) }
	p.handle = func(event proto.Event) { p.step(player.ServerMsg{Event: event}) }
	p.setAlarm(g.now + 1)
	g.players = append(g.players, p)
	p.think()
	return p
}

func (p *tunnelPlayer) think() {
	p.game.after(200*time.Millisecond, p.think)
	if m := p.Round(); m != nil && m.Running() {
		p.step(player.Tick{})
		if m.Game().Now() > p.playsFor {
			p.step(player.Tap(engine.HardDrop))
		} else if m.Running() {
			p.step(player.Taps(p.keys.Keys(m.Game())))
		}
	}
}

// stall holds up all the player's traffic for up to 3 s, again and again.
func (p *tunnelPlayer) stall() {
	g := p.game
	g.after(8*time.Second+g.upTo(10*time.Second), func() {
		p.stalledUntil = g.now + g.upTo(3*time.Second)
		p.stall()
	})
}

func (p *tunnelPlayer) step(msg player.Msg) {
	effects, deadline := p.Step(epoch.Add(p.game.now), msg)
	for i, effect := range effects {
		if dial, ok := effect.(proto.Dial); ok && dial.Speaker == proto.FromPeer {
			dial.Address, p.starboard = netip.AddrPortFrom(p.game.ring.addr, proto.DefaultPort).String(), dial.Link // as the relay does
			effects[i] = dial
		}
		if p.tamper != nil {
			effects[i] = p.tamper(effects[i])
		}
	}
	p.do(effects)
	if !deadline.IsZero() {
		p.setAlarm(deadline.Sub(epoch))
	}
}

func (p *tunnelPlayer) own() *player.Competitor { return p.Field().Players[p.Field().Own] }

// check holds a game to what the referee promises an honest player, whatever the others do.
func (g *refereedGame) check(honest []*tunnelPlayer) {
	tracks, winners := g.result.Replay.Tracks(), map[int]bool{}
	earned := map[proto.Name]int{}
	for seat, track := range tracks {
		earned[proto.Name(track.Name)] = track.Figures().Sent
		if track.Won {
			winners[cmp.Or(track.Team, -1-seat)] = true
		}
	}
	if len(winners) > 1 {
		g.t.Errorf("%d teams have won", len(winners))
	}
	for _, penalty := range g.penalties {
		earned[penalty.From] -= penalty.Lines
		if earned[penalty.From] < 0 {
			g.t.Errorf("%s has sent lines that their track did not earn", penalty.From)
		}
	}
	for _, p := range honest {
		field := p.Field()
		if p.Lobby().Err != nil || !field.Refereed {
			g.t.Fatalf("%s is in trouble: %v", p.name, p.Lobby().Err)
		}
		for seat, c := range field.Players {
			playback := replay.NewPlayback(tracks[seat])
			playback.Seek(tracks[seat].Length)
			if c.Place != tracks[seat].Place || seat != field.Own && *c.Game() != *playback.Game() {
				g.t.Errorf("%s does not see %s's board and place as the referee does", p.name, c.Name)
			}
		}
		if field.Own != proto.Nobody && (p.own().Failure != "" || (p.Round().Outcome() == ring.Won) != tracks[field.Own].Won) {
			g.t.Errorf("%s ends with the outcome %v and the failure %q", p.name, p.Round().Outcome(), p.own().Failure)
		}
	}
}

func TestHonestPlayersNeverFail(t *testing.T) {
	penalties := 0
	for seed := range uint64(cmp.Or(*simGames, scaled(30))) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newRefereedGame(t, seed)
			for range 2 + g.IntN(5) {
				g.add(g.upTo(30*time.Second), proto.Play).stall()
			}
			g.after(8*time.Second, func() { g.add(0, proto.Watch) })
			teams := []int{0, 0, 2, 3}[g.IntN(4)]
			g.play(teams)
			g.check(g.players)
			if g.result.Rated != (teams == 0) {
				t.Errorf("with %d teams, rated is %t", teams, g.result.Rated)
			}
			penalties += len(g.penalties)
		})
	}
	t.Logf("%d penalties", penalties)
	if penalties == 0 {
		t.Error("no penalty was sent")
	}
}

func TestCheatingGainsNothing(t *testing.T) {
	say := func(messages ...proto.Message) func(*tunnelPlayer) {
		return func(p *tunnelPlayer) {
			p.game.after(9*time.Second, func() {
				for _, message := range messages {
					p.do([]proto.Effect{proto.Send{Link: p.starboard, Message: message}})
				}
			})
		}
	}
	for name, test := range map[string]struct {
		cheat    func(*tunnelPlayer)
		playsFor time.Duration // the honest player's is 40 s
		fails    bool
	}{
		"a false I LOST":     {cheat: say(proto.Lost{Side: proto.Larboard, Successor: netip.MustParseAddrPort("10.0.0.4:5001")})},
		"unearned penalties": {cheat: say(proto.Penalty(30), proto.Penalty(30))},
		"another's name":     {cheat: say(proto.Hello{Name: "p1"}, proto.Penalty(30), proto.Lost{Side: proto.Larboard, Successor: netip.MustParseAddrPort("10.0.0.3:5001")})},
		"not calling": {cheat: func(p *tunnelPlayer) {
			p.tamper = func(effect proto.Effect) proto.Effect {
				if dial, ok := effect.(proto.Dial); ok && dial.Speaker == proto.FromPeer {
					return nil
				}
				return effect
			}
		}},
		"refusing calls": {playsFor: time.Minute, fails: true, cheat: func(p *tunnelPlayer) {
			p.game.after(4*time.Second, func() { clear(p.listeners) })
		}},
		"a false Report": {playsFor: time.Minute, cheat: func(p *tunnelPlayer) {
			p.game.after(9*time.Second, func() { p.step(player.Request{Message: proto.Report{Won: true, Sent: 99}}) })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRefereedGame(t, 1)
			cheater, honest := g.add(cmp.Or(test.playsFor, 8*time.Second), proto.Play), g.add(40*time.Second, proto.Play)
			test.cheat(cheater)
			g.play(0)
			g.check([]*tunnelPlayer{honest})
			if !honest.own().Won || !g.result.Rated || cheater.own().Place != 2 || (cheater.own().Failure != "") != test.fails {
				t.Errorf("rated: %t; the cheater ends as %+v", g.result.Rated, cheater.own())
			}
			if got, sent := honest.Round().Game().Stats().Received, g.result.Placings[cheater.Field().Own].Sent; got > sent || sent >= 30 {
				t.Errorf("the honest player got %d lines, and the cheater is credited with %d", got, sent)
			}
		})
	}
}
