package solo

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
	"github.com/lolgrid/lolgrid/engine/coach"
)

// hint is the bot's move for one piece of a zen game. It lasts until the stack changes.
type hint struct {
	waiting bool // for the bot; nothing more is asked meanwhile
	stack   engine.Stack
	pieces  int
	move    search.Move
}

func (h *hint) ask(budget *thinking.Budget, game engine.Game) ui.Request {
	if h.waiting || h.isFor(&game) {
		return nil
	}
	h.waiting = true
	return ui.Task{Failure: "The bot has no move", Run: func(context.Context, func(tea.Msg)) (tea.Msg, error) {
		found := hint{stack: game.Stack(), pieces: game.Stats().Pieces}
		budget.Think(func(effort float64) { found.move = coach.Hint(&game, effort) })
		return found, nil
	}}
}

// isFor reports whether the move can still be made. A hold may have used up its piece.
func (h *hint) isFor(game *engine.Game) bool {
	kind := h.move.Piece.Kind
	return kind != engine.Empty && h.stack == game.Stack() && h.pieces == game.Stats().Pieces &&
		(kind == game.Piece().Kind || game.CanHold())
}

// advice says in a few words what the outline on the board cannot show.
func (h *hint) advice(env *ui.Env, game *engine.Game) string {
	switch {
	case h.move.Piece.Kind != game.Piece().Kind:
		return "the bot holds first: " + keyName(env, engine.Hold)
	case h.move.Spin != engine.NoSpin:
		return "the bot spins it in"
	}
	return "the bot's move"
}

// shortestKeys names the fewest keys that drop a piece in its place.
func shortestKeys(env *ui.Env, piece engine.Piece) (names []string) {
	for _, action := range append(engine.ShortestKeys(piece), engine.HardDrop) {
		names = append(names, keyName(env, action))
	}
	return names
}

// keyName is the key that does an action. Holding a direction counts as one key
// only where the terminal reports releases, so elsewhere a wall has its own key.
func keyName(env *ui.Env, action engine.Action) string {
	at := slices.IndexFunc(profile.Controls, func(c profile.Control) bool { return ui.ControlInfo[c].Action == action })
	name := ui.FirstKeys(env.Settings.Keys, "", profile.Controls[at])
	switch {
	case action != engine.WallLeft && action != engine.WallRight:
		return name
	case !env.KeyReleases:
		return "wall (" + name + ")"
	case action == engine.WallLeft:
		return "hold " + keyName(env, engine.Left)
	}
	return "hold " + keyName(env, engine.Right)
}
