package tbp

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

const (
	boardRows = 40 // in a start message
	maxHeight = 28 // of those, the rows that lolgrid plays in
	garbage   = "G"
)

// game is what both sides of the protocol know of a game.
type game struct {
	stack       engine.Stack
	penaltyRows int
	held        engine.Cell
	queue       []engine.Cell // the falling piece first
	chain       engine.Chain
}

func gameOf(p *search.Position) game {
	return game{p.Stack, p.PenaltyRows, p.Held, append([]engine.Cell{p.Piece.Kind}, p.Next...), p.Chain}
}

// leadsTo reports whether the other game is this one with more pieces in view.
func (g *game) leadsTo(other *game) bool {
	return g.stack == other.stack && g.held == other.held &&
		len(g.queue) <= len(other.queue) && slices.Equal(g.queue, other.queue[:len(g.queue)])
}

// position returns false if there is no piece, or no room for it.
func (g *game) position(rules engine.Rules) (search.Position, bool) {
	if len(g.queue) == 0 || g.stack.Height() > maxHeight {
		return search.Position{}, false
	}
	piece, fits := rules.Spawn(&g.stack, g.queue[0])
	return search.Position{
		Rules: rules, Stack: g.stack, Piece: piece, Held: g.held, CanHold: true, Next: g.queue[1:],
		Chain: g.chain, PenaltyRows: g.penaltyRows,
	}, fits
}

// play makes a move, and reports false if its piece is not in play or does not fit.
func (g *game) play(rules *engine.Rules, m search.Move) bool {
	switch k := m.Piece.Kind; {
	case len(g.queue) == 0 || !g.stack.Fits(m.Piece):
		return false
	case k == g.queue[0]:
		g.queue = g.queue[1:]
	case k == g.held:
		g.held, g.queue = g.queue[0], g.queue[1:]
	case g.held == engine.Empty && len(g.queue) > 1 && k == g.queue[1]:
		g.held, g.queue = g.queue[0], g.queue[2:]
	default:
		return false
	}
	g.penaltyRows -= search.Dug(m.Play(rules, &g.stack, &g.chain), g.penaltyRows)
	return true
}

// start describes the game. Its cells have no colours: above the penalty lines they are all sent as an O's.
func (g *game) start() startMessage {
	s := startMessage{header: header{typeStart}, Combo: g.chain.Combo, BackToBack: g.chain.BackToBack}
	if g.held != engine.Empty {
		s.Hold = new(kind(g.held))
	}
	for _, k := range g.queue {
		s.Queue = append(s.Queue, kind(k))
	}
	for y := range boardRows {
		row, filled := make([]*string, engine.Width), new(garbage)
		if y >= g.penaltyRows {
			filled = &kindWords[engine.O]
		}
		for x, column := range g.stack {
			if column>>y&1 != 0 {
				row[x] = filled
			}
		}
		s.Board = append(s.Board, row)
	}
	return s
}

// game reads a start message. Any cell above maxHeight makes a game that has no position.
func (s *startMessage) game() (game, error) {
	g := game{chain: engine.Chain{Combo: max(s.Combo, 0), BackToBack: s.BackToBack}}
	if s.Hold != nil {
		g.held = engine.Cell(*s.Hold)
	}
	for _, k := range s.Queue {
		if err := g.add(k); err != nil {
			return g, err
		}
	}
	var penalties uint32
	for y, row := range s.Board {
		if len(row) != engine.Width {
			return g, fmt.Errorf("row %d of the board has %d cells, not %d", y, len(row), engine.Width)
		}
		bit, filled := uint32(1)<<min(y, maxHeight), 0
		for x, cell := range row {
			if cell != nil {
				g.stack[x] |= bit
				filled++
			}
		}
		if filled == engine.Width {
			return g, fmt.Errorf("row %d of the board is full", y)
		}
		if slices.ContainsFunc(row, func(cell *string) bool { return cell != nil && *cell == garbage }) && filled == engine.Width-1 {
			penalties |= bit
		}
	}
	g.penaltyRows = min(bits.TrailingZeros32(^penalties), engine.Height)
	return g, nil
}

func (g *game) add(k kind) error {
	if engine.Cell(k) == engine.Empty {
		return fmt.Errorf("piece %d of the queue is missing", len(g.queue)+1)
	}
	g.queue = append(g.queue, engine.Cell(k))
	return nil
}

// randomizerOf tells what is left in the bag. The pieces taken from it are all still in view.
func randomizerOf(p *search.Position) *randomizer {
	if !p.Rules.Bag {
		return &randomizer{Type: "unknown"}
	}
	r, queue := &randomizer{Type: "seven_bag"}, gameOf(p).queue
	taken := queue[len(queue)-p.Dealt%7:]
	for k := engine.I; k <= engine.O; k++ {
		if !slices.Contains(taken, k) {
			r.BagState = append(r.BagState, kind(k))
		}
	}
	return r
}
