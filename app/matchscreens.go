package app

import (
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/screen/solo"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func ringScreens(env *ui.Env, session ui.Session, match *player.Match) matchScreens {
	play := game.New(env, session, match)
	return matchScreens{play, func(*replay.Replay) ui.Screen { return game.NewResult(env, play) }}
}

// The screens of a game alone.

func soloScreens(env *ui.Env, session ui.Session, match *player.Match) matchScreens {
	play := solo.New(env, session, match)
	return matchScreens{play, func(saving *replay.Replay) ui.Screen { return solo.NewResult(env, play, saving) }}
}
