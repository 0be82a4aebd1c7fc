package app

import (
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/screen/solo"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// matchScreens are the screens of one match.
type matchScreens struct {
	play ui.Screen
	// result is given the record that a ui.SavedMsg will be about, or nil.
	result func(saving *replay.Replay) ui.Screen
}

func ringScreens(env *ui.Env, session ui.Session, match *player.Match) matchScreens {
	play := game.New(env, session, match)
	return matchScreens{play, func(*replay.Replay) ui.Screen { return game.NewResult(env, play) }}
}

func soloScreens(env *ui.Env, session ui.Session, match *player.Match) matchScreens {
	play := solo.New(env, session, match)
	return matchScreens{play, func(saving *replay.Replay) ui.Screen { return solo.NewResult(env, play, saving) }}
}
