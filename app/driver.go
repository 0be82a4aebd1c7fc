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

	match   *player.Match // the running or last one
	screens matchScreens
	ended   bool // the match has no screen left to show
}

func playerConfig(env *ui.Env, c client.Config) player.Config {
	c.Name = cmp.Or(c.Name, env.Name())
	return player.Config{Config: c, Handling: env.Settings.Handling, Seed: player.NewSeed()}
}

func (d *driver) step(now time.Time, msg player.Msg) (effects []proto.Effect) {
	effects, d.deadline = d.player.Step(now, msg)
	return effects
}

func (d *driver) playing() bool { return d.match != nil && !d.match.Over() }

// justStarted reports a match that has started since the last call.
func (d *driver) justStarted() bool {
	match := d.player.Match()
	if match == d.match {
		return false
	}
	d.match, d.ended = match, false
	return true
}

// justEnded reports the end of the match, once.
func (d *driver) justEnded() bool {
	if d.match == nil || d.ended || !d.match.Over() {
		return false
	}
	d.ended = true
	return true
}

func worthSaving(match *player.Match) bool { return match.Game().Stats().Pieces > 0 }
