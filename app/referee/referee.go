// Package referee judges the solo games that count on a host. The host deals the
// setup, plays the player's track as it arrives, and records what it saw.
package referee

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Dealer starts refereed solo games, in this process or across a network.
type Dealer interface {
	// Deal starts the host's countdown, so the player must start as soon as it returns.
	Deal(ctx context.Context, mode engine.Mode, name proto.Name) (Game, error)
}

// Game is a solo game that a referee follows. It ends with Finish or Abandon.
type Game interface {
	Setup() engine.Setup
	// Unranked says in a sentence why the game cannot rank, if that is known from the start.
	Unranked() string
	// Follow takes what is new in the player's round. Call it after each step. It never blocks.
	Follow(track Track)
	// Err says why the game no longer counts, or is nil.
	Err() error
	// Finish records the referee's replay, with the results of Profile.Record. The
	// player's own replay is kept only if a host across a network cannot count the game.
	Finish(ctx context.Context, own *replay.Replay) (profile.Entry, error)
	// Abandon ends the game with nothing recorded. It never blocks.
	Abandon()
}

// Track is what a referee needs of a [player.Round].
type Track interface {
	TakeChunks() []replay.Chunk
	Paused() bool
}

// Solo is the Dealer in the host's own process.
type Solo struct {
	Profile profile.Profile
	// Trusted is for a player in this process, whose timing is never held against them.
	Trusted bool
	// DealDaily returns the piece seed of a day, and whether the player is yet to see it.
	// Without it there is no daily game.
	DealDaily func(ctx context.Context, now time.Time) (seed int, first bool, err error)
}

// Deal starts a game on seeds that the player cannot choose.
func (s Solo) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (Game, error) {
	if !mode.Valid() || !mode.Solo() || mode == engine.Daily && s.DealDaily == nil {
		return nil, fmt.Errorf("this host has no solo game of %v", mode)
	}
	if err := name.Check(); err != nil {
		return nil, err
	}
	now := time.Now()
	setup := match.Deal(mode, 1, rand.New(rand.NewPCG(player.NewSeed(), player.NewSeed())))[0]
	var unranked string
	if mode == engine.Daily {
		seed, first, err := s.DealDaily(ctx, now)
		if err != nil {
			return nil, err
		}
		setup.PieceSeed = seed
		if !first {
			unranked = "Only your first attempt of the day is ranked."
		}
	}
	m, err := match.New(match.Config{
		Played: now, Start: player.Countdown,
		Seats: []match.Seat{{Name: string(name), Setup: setup, Trusted: s.Trusted}},
	})
	if err != nil {
		return nil, err
	}
	return &game{profile: s.Profile, setup: setup, unranked: unranked, referee: m, dealtAt: time.Now()}, nil
}

var errStopped = errors.New("the game does not count, because it ran or was paused for too long")

// game needs no timer, because the referee checks its deadlines before each change.
type game struct {
	profile  profile.Profile
	setup    engine.Setup
	unranked string
	referee  *match.Referee
	dealtAt  time.Time
	err      error // why the game does not count
}

func (g *game) Setup() engine.Setup { return g.setup }

func (g *game) Unranked() string { return g.unranked }

func (g *game) Follow(track Track) {
	now := time.Since(g.dealtAt)
	g.note(g.referee.Pause(now, track.Paused()))
	for _, chunk := range track.TakeChunks() {
		g.note(g.referee.Play(now, 0, chunk))
	}
}

func (g *game) Err() error { return g.err }

func (g *game) note(events []match.Event) {
	for _, event := range events {
		switch e := event.(type) {
		case match.Out:
			if e.Cause == match.Failed {
				g.err = fmt.Errorf("the game does not count. %v", e.Failure)
			}
		case match.Ended:
			if e.Stopped {
				g.err = errStopped
			}
		}
	}
}

func (g *game) Finish(ctx context.Context, _ *replay.Replay) (profile.Entry, error) {
	g.note(g.referee.Resign(time.Since(g.dealtAt), 0))
	if g.err != nil {
		return profile.Entry{}, g.err
	}
	return g.profile.Record(ctx, g.referee.Replay())
}

func (g *game) Abandon() {}
