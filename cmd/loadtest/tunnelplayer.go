package main

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/remote"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// skill clears lines, and so sends penalties, with a search that costs next to nothing.
const skill bot.Level = 3

// tunnelPlayer is lolgrid ssh without its screen. It plays one game after another in a
// room, at a person's pace, or watches them.
type tunnelPlayer struct {
	name       proto.Name
	key        ssh.Signer
	visit      proto.Join
	seats      int           // it says ready once so many are seated
	gameLength time.Duration // it resigns after about so long; 0 for never
	retries    bool          // it joins again when it is turned away, or left in no room
	observe    func(time.Time, *player.Player)

	host        *remote.Client
	player      *player.Player
	connections *player.Connections
	deadline    time.Time // the player's own

	match    *player.Round
	bot      *bot.Bot
	resignAt time.Duration
	keys     []engine.Action // still to press
	pieces   int             // the count for which the keys are meant
	nextAct  time.Time
}

func (p *tunnelPlayer) connect(ctx context.Context, address string) (err error) {
	start := tunnelStarter(address, string(p.name), p.key)
	p.host, err = remote.Connect(ctx, remote.Config{Start: start, Terminal: io.Discard, Local: profile.InMemory()})
	return err
}

// run plays until ctx ends or the host turns the player away, and then disconnects.
func (p *tunnelPlayer) run(ctx context.Context) error {
	defer p.host.Close()
	inbox, done := make(chan player.Msg, 32), make(chan struct{})
	p.connections = player.Connect(p.host, link.KeepGoroutine, func(msg player.Msg) {
		select {
		case inbox <- msg:
		case <-done:
		}
	})
	defer p.connections.Close()
	defer close(done)
	p.player = player.Join(time.Now(), player.Config{Seed: player.NewSeed(), Config: client.Config{
		Lobby: network.Lobby, Name: p.name, AutoRename: true, Join: p.visit, Relayed: true, Reconnect: remote.ReconnectTime,
	}})

	timer := time.NewTimer(0)
	for {
		var msg player.Msg = player.Tick{}
		select {
		case msg = <-inbox:
		case <-timer.C:
		case <-p.host.Done():
			return p.host.Close()
		case <-ctx.Done():
			return nil
		}
		now := time.Now()
		p.step(now, msg)
		if !now.Before(p.nextAct) {
			p.nextAct = now.Add(p.act(now))
		}
		if trouble := p.player.Lobby().Err; trouble != nil && !p.retries {
			return trouble
		}
		if p.deadline.IsZero() || p.nextAct.Before(p.deadline) {
			p.deadline = p.nextAct
		}
		timer.Reset(p.deadline.Sub(now))
	}
}

func (p *tunnelPlayer) step(now time.Time, msg player.Msg) {
	var effects []proto.Effect
	effects, p.deadline = p.player.Step(now, msg)
	p.observe(now, p.player)
	p.connections.Do(effects)
}

// act presses one key, and returns how long to wait before the next.
func (p *tunnelPlayer) act(now time.Time) time.Duration {
	match, lobby := p.player.Round(), p.player.Lobby()
	if match != p.match {
		p.match, p.keys, p.bot = match, nil, bot.New(skill, 0, player.NewSeed())
		p.resignAt = p.gameLength/2 + rand.N(p.gameLength+1)
	}
	switch {
	case lobby.Err != nil && (match == nil || match.Over()):
		p.step(now, player.Retry(p.name))
		return 2 * time.Second
	case p.retries && lobby.Joined && !lobby.Reconnecting && lobby.Room.Name == "":
		p.step(now, player.JoinRoom(p.visit))
		return 5 * time.Second
	case match == nil || match.Over():
		seat, seated := lobby.Seat(lobby.Name)
		if seated && seat.Presence != proto.Ready && !lobby.Room.Playing && lobby.Present() >= p.seats {
			p.step(now, player.Request{Message: proto.SetPresence{Presence: proto.Ready}})
		}
		return time.Second/2 + rand.N(time.Second)
	case !match.Running():
	case p.gameLength > 0 && match.Game().Now() > p.resignAt:
		p.step(now, player.Resign{})
	default:
		p.pressKey(now, match.Game())
	}
	return keyPause()
}

func (p *tunnelPlayer) pressKey(now time.Time, game *engine.Game) {
	if len(p.keys) == 0 || p.pieces != game.Stats().Pieces {
		p.keys = slices.Clone(p.bot.Keys(game))
	}
	if len(p.keys) > 0 {
		p.step(now, player.Tap(p.keys[0]))
		p.keys, p.pieces = p.keys[1:], game.Stats().Pieces
	}
}
