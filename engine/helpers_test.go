package engine

import (
	"strings"
	"testing"
	"time"
)

const (
	letters = ".iszjltop"
	ms      = time.Millisecond
)

// fieldOf returns a field with these rows at its bottom.
func fieldOf(rows ...string) (f field) {
	for i, row := range rows {
		for x, letter := range row {
			f[len(f)-len(rows)+i][x] = Cell(strings.IndexRune(letters, letter))
		}
	}
	return f
}

func boardOf(rows ...string) Board {
	f := fieldOf(rows...)
	return f.visible()
}

func draw(b Board) string {
	var text strings.Builder
	for _, row := range b {
		text.WriteByte('\n')
		for _, cell := range row {
			text.WriteByte(letters[cell])
		}
	}
	return text.String()
}

func gameWith(mode Mode, kind Cell, rows ...string) *Game {
	g := New(Setup{Mode: mode, PieceSeed: 1})
	g.arrange(kind, rows...)
	return &g
}

// arrange replaces the board and the piece, and keeps the rest of the game.
func (g *Game) arrange(kind Cell, rows ...string) {
	g.field = fieldOf(rows...)
	g.stack = stackOf(g.field[:])
	g.current = kind
	g.spawn()
}

// play presses keys and returns the last one's drop.
func (g *Game) play(keys ...Action) (d Drop) {
	for _, key := range keys {
		d, _ = g.Press(key)
	}
	return d
}

// wait advances by some time and returns the drops on the way.
func (g *Game) wait(span time.Duration) (drops []Drop) {
	for until := g.now + span; ; {
		d, locked := g.Advance(until)
		if !locked {
			return drops
		}
		drops = append(drops, d)
	}
}

// clearLines makes a drop that clears n lines and leaves the board not empty.
func (g *Game) clearLines(n int) Drop {
	g.arrange(I, append([]string{"...p......"}, repeat(n, ".ppppppppp")...)...)
	return g.play(TurnRight, WallLeft, HardDrop)
}

func repeat(n int, row string) []string { return strings.Fields(strings.Repeat(row+" ", n)) }

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantBoard(t *testing.T, g *Game, rows ...string) {
	t.Helper()
	want(t, "board", draw(g.Board()), draw(boardOf(rows...)))
}
