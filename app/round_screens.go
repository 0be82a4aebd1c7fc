package app

import (
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/screen/solo"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// roundScreens are the screens of one round.
type roundScreens struct {
	play ui.Screen
	// result is given the record that a ui.SavedMsg will be about, or nil.
	result func(saving *replay.Replay) ui.Screen
}

func ringScreens(env *ui.Env, session ui.Session, round *player.Round) roundScreens {
	play := game.New(env, session, round)
	return roundScreens{play, func(*replay.Replay) ui.Screen { return game.NewResult(env, play) }}
}

func soloScreens(env *ui.Env, session ui.Session, round *player.Round) roundScreens {
	play := solo.New(env, session, round)
	return roundScreens{play, func(saving *replay.Replay) ui.Screen { return solo.NewResult(env, play, saving) }}
}
