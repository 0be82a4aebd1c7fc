package app

import (
	"context"
	"math/rand/v2"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto/client"
)

// soloSession is one game alone. It has no player until its setup is known.
type soloSession struct {
	driver
	from     *engine.Setup // set if a screen gave the setup
	below    int           // how many screens lie between the menu and its own
	refereed referee.Game  // nil unless a host follows the game
}

// dealtMsg brings the setup of a solo game.
type dealtMsg struct {
	session  *soloSession
	setup    engine.Setup
	refereed referee.Game // if set, it has the setup
	err      error
}

// deal returns the setup for a mode, or a command that gets it from a disk or a host.
func (s *soloSession) deal(env *ui.Env, saved profile.Profile, play ui.PlaySolo) (engine.Setup, *ui.Command) {
	mode := play.Mode
	setup := match.Deal(mode, 1, rand.New(rand.NewPCG(player.NewSeed(), 0)))[0]
	host, name := env.Host, env.Name()
	switch {
	case mode == engine.Zen && !play.Fresh:
		return engine.Setup{}, &ui.Command{Run: func(ctx context.Context) (tea.Msg, error) {
			zen, err := saved.Zen(ctx)
			if resumed, ok := zen.Setup(); ok {
				return dealtMsg{session: s, setup: resumed}, nil
			}
			return dealtMsg{session: s, setup: setup, err: err}, nil
		}}
	case host != nil && mode.Info().Leaderboard:
		return engine.Setup{}, &ui.Command{Run: func(ctx context.Context) (tea.Msg, error) {
			game, err := host.Solo.Deal(ctx, mode, name)
			return dealtMsg{session: s, refereed: game, err: err}, nil
		}}
	case mode == engine.Daily:
		setup.PieceSeed = profile.DailySeed(nil, env.Now)
	}
	return setup, nil
}

// begin starts the countdown.
func (s *soloSession) begin(env *ui.Env, dealt dealtMsg) ui.Request {
	config := playerConfig(env, client.Config{})
	if dealt.refereed != nil {
		config.SendTrack, dealt.setup = true, dealt.refereed.Setup()
	}
	s.player, s.refereed = player.SoloFrom(env.Now, config, dealt.setup), dealt.refereed
	s.justStarted()
	session := ui.Session{Kind: ui.Solo, From: s.from}
	if s.refereed != nil {
		session.Unranked = s.refereed.Unranked()
	}
	s.screens = soloScreens(env, session, s.round)
	return ui.Show{Screen: s.screens.play, Keep: s.below}
}

// update passes a message to the player, and shows the result when the game ends.
func (s *soloSession) update(now time.Time, storage *storage, msg player.Msg) ui.Request {
	if !s.playing() {
		return nil
	}
	s.step(now, msg)
	if s.refereed != nil {
		s.refereed.Follow(s.round)
	}
	if !s.justEnded() {
		return nil
	}
	return ui.Show{Screen: s.screens.result(s.save(storage)), Keep: s.below}
}

// save returns the record that is being saved, if one is.
func (s *soloSession) save(storage *storage) *replay.Replay {
	if s.from != nil {
		return nil
	}
	if game := s.round.Game(); game.Mode() == engine.Zen {
		storage.saveZen(game)
	}
	if !worthSaving(s.round) {
		if s.refereed != nil {
			s.refereed.Abandon()
		}
		return nil
	}
	record, save := s.round.Replay(), storage.profile.Record
	if s.refereed != nil {
		save = s.refereed.Finish
	}
	storage.record(record, save)
	return record
}
