// Package headless runs a player with no screen, whose keys a bot presses.
package headless

import (
	"context"
	"time"

	"github.com/lolgrid/lolgrid/actors/background"
	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Config describes a headless player.
type Config struct {
	Lobby      string
	Name       proto.Name
	AutoRename bool // a taken name gets a number
	Room       string
	Port       uint16
	StartAt    int          // as master, start once so many are in; 0 for never
	Games      int          // 0 for no end
	Done       func(Result) // may be nil

	Level   bot.Level
	PPS     float64          // 0 for the level's own pace
	Budget  *thinking.Budget // shared with other bots; nil for no limit
	Gate    *background.Gate // that each step goes through; nil for none
	Chooser bot.Chooser      // if not nil, it decides the moves, and the level only the pace
}

// Result is how one game went.
type Result struct {
	Name    proto.Name   `json:"name"`
	Won     bool         `json:"won"`
	Pieces  int          `json:"pieces"`
	Lines   int          `json:"lines"`
	Sent    int          `json:"sent"`
	Outcome ring.Outcome `json:"-"`
}

// inboxSize has room for all the messages that start a game.
const inboxSize = 32

// Run plays until it has played its games, ctx ends, or the lobby turns it away.
func Run(ctx context.Context, net network.Network, config Config) error {
	inbox, done := make(chan player.Msg, inboxSize), make(chan struct{})
	connections := player.Connect(net, link.ReleaseGoroutine, func(msg player.Msg) {
		select {
		case inbox <- msg:
		case <-done:
		}
	})
	defer connections.Wait()
	defer close(done)
	defer connections.Close()

	d := driver{config: config, connections: connections, timer: time.NewTimer(0), player: player.Join(time.Now(), player.Config{
		Config: client.Config{
			Lobby: config.Lobby, Name: config.Name, AutoRename: config.AutoRename, Port: config.Port,
			Join: proto.Join{Room: config.Room}, Bot: true,
		},
		Seed:  player.NewSeed(),
		Games: config.Games,
	})}
	d.step(time.Now(), player.StartAt(config.StartAt))
	for !d.player.Left() {
		select {
		case msg := <-inbox:
			config.Gate.Do(func() { d.handle(msg) })
		case <-d.timer.C:
			config.Gate.Do(func() { d.handle(player.Tick{}) })
		case <-ctx.Done():
			d.step(time.Now(), player.Quit{})
		}
		if err := d.player.Lobby().Err; err != nil && (d.round == nil || d.round.Over()) {
			return err
		}
	}
	return nil
}

// driver steps a player, and presses a bot's keys.
type driver struct {
	config      Config
	player      *player.Player
	connections *player.Connections
	timer       *time.Timer
	deadline    time.Time // the player's own
	round       *player.Round
	bot         *bot.Bot // nil between games
}

func (d *driver) step(now time.Time, msg player.Msg) {
	var effects []proto.Effect
	effects, d.deadline = d.player.Step(now, msg)
	d.connections.Do(effects)
}

// handle uses one moment for all its steps, or gravity could lock a piece between a search and its keys.
func (d *driver) handle(msg player.Msg) {
	now := time.Now()
	d.step(now, msg)
	if round := d.player.Round(); round != d.round {
		d.round, d.bot = round, d.newBot()
	}
	if wait, ok := d.nextKeys(); ok && wait <= 0 {
		d.step(now, player.Taps(d.bot.Keys(d.round.Game())))
	}
	if d.bot != nil && d.round.Over() {
		d.finish(now)
	}

	sleep := proto.Never
	if !d.deadline.IsZero() {
		sleep = d.deadline.Sub(now)
	}
	if wait, ok := d.nextKeys(); ok {
		sleep = min(sleep, max(wait, time.Millisecond))
	}
	d.timer.Reset(sleep)
}

func (d *driver) newBot() *bot.Bot {
	level, chooser := d.config.Level, d.config.Chooser
	if chooser == nil {
		chooser = budgeted{level, search.NewPlanner(level.Skill(1), player.NewSeed()), d.config.Budget}
	}
	return bot.WithChooser(chooser, level.Pace(d.config.PPS))
}

// nextKeys is how long until the bot wants to play, if it can.
func (d *driver) nextKeys() (time.Duration, bool) {
	if d.bot == nil || !d.round.Running() || d.round.Stranded() {
		return 0, false
	}
	return d.bot.Deadline() - d.round.Game().Now(), true
}

func (d *driver) finish(now time.Time) {
	d.bot = nil
	if d.config.Done != nil {
		stats, outcome := d.round.Game().Stats(), d.round.Outcome()
		d.config.Done(Result{d.player.Lobby().Name, outcome == ring.Won, stats.Pieces, stats.Lines, stats.Sent, outcome})
	}
	d.step(now, player.StartAt(d.config.StartAt))
}

// budgeted searches as widely as its level and the budget allow.
type budgeted struct {
	level   bot.Level
	planner *search.Planner
	budget  *thinking.Budget
}

func (b budgeted) Choose(position *search.Position) (move search.Move, ready bool) {
	b.budget.Think(func(effort float64) {
		b.planner.Skill = b.level.Skill(effort)
		move = b.planner.Choose(position)
	})
	return move, true
}
