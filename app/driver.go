package app

import (
	"cmp"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// driver steps a player, and chooses the screens of its matches.
type driver struct {
	player   *player.Player
	deadline time.Time

	round   *player.Round // the running or last one
	screens roundScreens
	ended   bool // the round has no screen left to show
}

func playerConfig(env *ui.Env, c client.Config) player.Config {
	c.Name = cmp.Or(c.Name, env.Name())
	return player.Config{Config: c, Handling: env.Settings.Handling, Seed: player.NewSeed()}
}

func (d *driver) step(now time.Time, msg player.Msg) (effects []proto.Effect) {
	effects, d.deadline = d.player.Step(now, msg)
	return effects
}

func (d *driver) playing() bool { return d.round != nil && !d.round.Over() }

// justStarted reports a round that has started since the last call.
func (d *driver) justStarted() bool {
	round := d.player.Round()
	if round == d.round {
		return false
	}
	d.round, d.ended = round, false
	return true
}

// justEnded reports the end of the round, once.
func (d *driver) justEnded() bool {
	if d.round == nil || d.ended || !d.round.Over() {
		return false
	}
	d.ended = true
	return true
}

func worthSaving(round *player.Round) bool { return round.Game().Stats().Pieces > 0 }
