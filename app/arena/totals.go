package arena

import (
	"strconv"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/engine"
)

// Totals appends the counts that matter in a game's mode, such as its lines towards the goal.
func Totals(figures []draw.Figure, game *engine.Game) []draw.Figure {
	stats, rules := game.Stats(), game.Mode().Rules()
	add := func(label, value string) { figures = append(figures, draw.Figure{Label: label, Value: value}) }
	if rules.Scored {
		add("score", strconv.Itoa(stats.Score))
	}
	switch {
	case rules.Cheese:
		add("dug", strconv.Itoa(rules.Progress(stats))+"/"+strconv.Itoa(rules.Goal))
	case rules.Goal > 0:
		add("lines", strconv.Itoa(rules.Progress(stats))+"/"+strconv.Itoa(rules.Goal))
	case rules.Zen: // includes those from before it was resumed
		add("lines", strconv.Itoa(game.Position().Lines()))
	default:
		add("lines", strconv.Itoa(stats.Lines))
	}
	add("pieces", strconv.Itoa(stats.Pieces))
	if game.Mode() == engine.Marathon {
		figures = append(figures, Speed(game))
	}
	return figures
}

// Speed writes how fast pieces fall.
func Speed(game *engine.Game) draw.Figure {
	speed := rate("speed", game.Speed(), 1)
	speed.Value += "×"
	return speed
}
