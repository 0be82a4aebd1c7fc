package player

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// BotConfig describes a headless player.
type BotConfig struct {
	Lobby    string
	Name     proto.Name
	Renumber bool // a taken name gets a number
	Room     string
	Port     uint16
	Level    bot.Level
	PPS      float64      // 0 for the level's own pace
	StartAt  int          // as master, start once so many are in; 0 for never
	Games    int          // 0 for no end
	Done     func(Result) // may be nil
}

// Result is how one of a bot's games went.
type Result struct {
	Name    proto.Name   `json:"name"`
	Won     bool         `json:"won"`
	Pieces  int          `json:"pieces"`
	Lines   int          `json:"lines"`
	Sent    int          `json:"sent"`
	Outcome ring.Outcome `json:"-"`
}

// botInbox is more events than come at once at the start of a game.
const botInbox = 32

// RunBot plays until it has played its games, ctx ends, or the lobby turns it away.
func RunBot(ctx context.Context, net network.Network, config BotConfig) error {
	inbox, done := make(chan Msg, botInbox), make(chan struct{})
	connections := Connect(net, func(msg Msg) {
		select {
		case inbox <- msg:
		case <-done:
		}
	})
	defer connections.Wait()
	defer close(done)
	defer connections.Close()

	driver := botDriver{config: config, connections: connections, timer: time.NewTimer(0), player: Join(time.Now(), Config{
		Config: client.Config{
			Lobby: config.Lobby, Name: config.Name, Renumber: config.Renumber, Port: config.Port,
			Visit: proto.Join{Room: config.Room}, Bot: true,
		},
		Seed:  NewSeed(),
		Games: config.Games,
	})}
	driver.step(time.Now(), StartAt(config.StartAt))
	for !driver.player.Left() {
		select {
		case msg := <-inbox:
			driver.handle(msg)
		case <-driver.timer.C:
			driver.handle(Tick{})
		case <-ctx.Done():
			driver.step(time.Now(), Quit{})
		}
		if trouble := driver.player.Lobby().Trouble; trouble != nil && !driver.player.playing() {
			return trouble
		}
	}
	return nil
}

// botDriver presses a bot's keys.
type botDriver struct {
	config      BotConfig
	player      *Player
	connections *Connections
	timer       *time.Timer
	deadline    time.Time
	bot         *bot.Bot // nil between games
	match       *Match
}

func (p *botDriver) step(now time.Time, msg Msg) {
	var effects []proto.Effect
	effects, p.deadline = p.player.Step(now, msg)
	p.connections.Do(effects)
}

// handle takes one moment for all its steps, or gravity could lock a piece between a
// thought and its keys.
func (p *botDriver) handle(msg Msg) {
	now := time.Now()
	p.step(now, msg)
	if match := p.player.Match(); match != p.match {
		p.match, p.bot = match, bot.New(p.config.Level, p.config.PPS, p.player.random.Uint64())
	}
	if wait, ok := p.nextKeys(); ok && wait <= 0 {
		p.step(now, Taps(p.bot.Keys(&p.match.game)))
	}
	if p.bot != nil && p.match.Over() {
		p.finish(now)
	}

	sleep := proto.Never
	if !p.deadline.IsZero() {
		sleep = p.deadline.Sub(now)
	}
	if wait, ok := p.nextKeys(); ok {
		sleep = min(sleep, max(wait, time.Millisecond))
	}
	p.timer.Reset(sleep)
}

// nextKeys is how long until the bot wants to play, if it can.
func (p *botDriver) nextKeys() (time.Duration, bool) {
	if p.bot == nil || !p.match.Running() || p.match.Stranded() {
		return 0, false
	}
	return p.bot.Deadline() - p.match.game.Now(), true
}

func (p *botDriver) finish(now time.Time) {
	p.bot = nil
	if stats, outcome := p.match.game.Stats(), p.match.outcome; p.config.Done != nil {
		p.config.Done(Result{p.player.Lobby().Name, outcome == ring.Won, stats.Pieces, stats.Lines, stats.Sent, outcome})
	}
	p.step(now, StartAt(p.config.StartAt))
}
