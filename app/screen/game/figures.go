package game

import (
	"strconv"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
)

// figureList is the figures beside the player's board. They change only with a drop or
// a knock-out, so they are not written again for each frame.
type figureList struct {
	rows []draw.Figure
	of   figureValues
}

type figureValues struct {
	pps, kpp, apm, vs      float64
	sent, lines, knockOuts int
	keyReleases            bool
}

// refresh puts the most important first, because a small window cuts the list short.
func (l *figureList) refresh(env *ui.Env, game *engine.Game, rates figures.Figures, knockOuts int) {
	stats := game.Stats()
	values := figureValues{rates.PPS, rates.KPP, rates.APM, rates.VS, stats.Sent, stats.Lines, knockOuts, env.KeyReleases}
	if l.rows != nil && values == l.of {
		return
	}
	l.of, l.rows = values, append(l.rows[:0],
		draw.Figure{Label: "sent", Value: strconv.Itoa(stats.Sent)},
		draw.Figure{Label: "KOs", Value: strconv.Itoa(knockOuts)},
		draw.Figure{Label: "lines", Value: strconv.Itoa(stats.Lines)},
		arena.Speed(game))
	l.rows = arena.AppendOwnRates(l.rows, env, rates)
}
