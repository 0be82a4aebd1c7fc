package player

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/link"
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
	events, done := make(chan proto.Event, botInbox), make(chan struct{})
	hub := link.NewInboxHub(net, events, done)
	defer hub.Wait()
	defer close(done)
	defer hub.Close()

	pilot := pilot{config: config, hub: hub, timer: time.NewTimer(0), player: Join(time.Now(), Config{
		Config: client.Config{
			Lobby: config.Lobby, Name: config.Name, Renumber: config.Renumber, Port: config.Port,
			Visit: proto.Join{Room: config.Room}, Bot: true,
		},
		Seed:  NewSeed(),
		Games: config.Games,
	})}
	pilot.step(time.Now(), StartAt(config.StartAt))
	for !pilot.player.Left() {
		select {
		case event := <-events:
			pilot.fly(Net{event})
		case <-pilot.timer.C:
			pilot.fly(Tick{})
		case <-ctx.Done():
			pilot.step(time.Now(), Quit{})
		}
		if trouble := pilot.player.Lobby().Trouble; trouble != nil && !pilot.player.playing() {
			return trouble
		}
	}
	return nil
}

// pilot presses a bot's keys.
type pilot struct {
	config   BotConfig
	player   *Player
	hub      *link.Hub
	timer    *time.Timer
	deadline time.Time
	brain    *bot.Bot // nil between games
	match    *Match
}

func (p *pilot) step(now time.Time, msg Msg) {
	var effects []proto.Effect
	effects, p.deadline = p.player.Step(now, msg)
	p.hub.Do(effects)
}

// fly takes one moment for all its steps, or gravity could lock a piece between a
// thought and its keys.
func (p *pilot) fly(msg Msg) {
	now := time.Now()
	p.step(now, msg)
	if match := p.player.Match(); match != p.match {
		p.match, p.brain = match, bot.New(p.config.Level, p.config.PPS, p.player.random.Uint64())
	}
	if wait, ok := p.nextKeys(); ok && wait <= 0 {
		p.step(now, taps(p.brain.Keys(&p.match.game)))
	}
	if p.brain != nil && p.match.Over() {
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
func (p *pilot) nextKeys() (time.Duration, bool) {
	if p.brain == nil || !p.match.Running() || p.match.Stranded() {
		return 0, false
	}
	return p.brain.Deadline() - p.match.game.Now(), true
}

func (p *pilot) finish(now time.Time) {
	p.brain = nil
	if stats, outcome := p.match.game.Stats(), p.match.outcome; p.config.Done != nil {
		p.config.Done(Result{p.player.Lobby().Name, outcome == ring.Won, stats.Pieces, stats.Lines, stats.Sent, outcome})
	}
	p.step(now, StartAt(p.config.StartAt))
}
