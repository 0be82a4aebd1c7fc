package apptest

import (
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
)

// Sprinter is in a sprint whose countdown is over.
func Sprinter(t *testing.T) *Client {
	t.Helper()
	x := Start(t, app.Config{Open: Sprint})
	x.Pass(player.Countdown)
	return x
}

// Game is a copy of the running game, or of the last one.
func (x *Client) Game() (game engine.Game) {
	x.Inspect(func(m *app.Model) { game = *m.Round().Game() })
	return game
}

// Over reports whether no game is running.
func (x *Client) Over() (over bool) {
	x.Inspect(func(m *app.Model) { over = m.Round() == nil || m.Round().Over() })
	return over
}

// Column is the leftmost column of the falling piece.
func (x *Client) Column() int {
	game, column := x.Game(), engine.Width
	for _, cell := range game.Piece().Cells() {
		column = min(column, cell.X)
	}
	return column
}

// TopOut drops pieces until the game is over.
func (x *Client) TopOut() {
	x.t.Helper()
	for drops := 0; !x.Over(); drops++ {
		if drops == 200 {
			x.t.Fatalf("the game goes on:\n%s", x.Screen())
		}
		x.Press(" ")
	}
}

var keysByAction = map[engine.Action]string{
	engine.Left: Left, engine.Right: Right, engine.WallLeft: "\x1b[1;2D", engine.WallRight: "\x1b[1;2C",
	engine.SoftDrop: Down, engine.HardDrop: " ", engine.TurnRight: Up, engine.TurnLeft: "z", engine.TurnHalf: "a", engine.Hold: "c",
}

// heldKeys stay down until they are released, if the terminal reports releases.
var heldKeys = map[engine.Action]rune{
	engine.Left: tea.KeyLeft, engine.Right: tea.KeyRight, engine.SoftDrop: tea.KeyDown, engine.SonicDrop: tea.KeyDown,
}

// PlayWell lets a good bot press the keys until the game is over.
func (x *Client) PlayWell() { x.PlayUntil(func(*engine.Game) bool { return false }) }

// PlayUntil is PlayWell that also stops when a test of the game passes.
func (x *Client) PlayUntil(done func(*engine.Game) bool) {
	const level, piecesPerSecond, seed = 5, 5, 1
	brain := bot.New(level, piecesPerSecond, seed)
	for !x.Over() {
		game := x.Game()
		if done(&game) {
			return
		}
		x.Pass(max(brain.Deadline()-game.Now(), time.Millisecond))
		x.Do(app.Tick{})
		game = x.Game()
		for _, action := range brain.Keys(&game) {
			if action == engine.SonicDrop { // which has no key
				x.Press(slices.Repeat([]string{Down}, engine.Height)...)
			} else {
				x.Press(keysByAction[action])
			}
			if code, held := heldKeys[action]; held {
				x.Do(tea.KeyReleaseMsg{Code: code})
			}
		}
	}
}
