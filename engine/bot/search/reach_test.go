package search

import (
	"math/rand/v2"
	"testing"

	"github.com/lolgrid/lolgrid/engine"
)

// roughStack returns a stack of any height that is full of overhangs and caves.
func roughStack(random *rand.Rand) (s engine.Stack) {
	height, sparse := 1+random.IntN(22), random.IntN(2) == 0
	for x := range s {
		s[x] = random.Uint32() & (1<<max(height-random.IntN(5), 0) - 1)
		if sparse {
			s[x] &= random.Uint32()
		}
	}
	return s
}

type cells struct{ facing, x, y int }

func cellsOf(p engine.Piece) cells {
	at := placeOf(p)
	return cells{at.first, at.x, at.y}
}

// bestSpins presses every key from every place, and returns the best spin for each place to lock in.
func bestSpins(p *Position) map[cells]engine.Spin {
	rules, stack, start := &p.Rules, &p.Stack, p.Piece
	best := map[cells]engine.Spin{cellsOf(stack.Landing(start)): engine.NoSpin}
	seen := map[engine.Piece]bool{start: true}
	for todo := []engine.Piece{start}; len(todo) > 0; todo = todo[1:] {
		for key := range engine.Hold {
			if key == engine.TurnHalf && p.NoHalfTurns {
				continue
			}
			to, last := stack.Step(todo[0], key)
			if to != todo[0] && stack.Landing(to) == to {
				best[cellsOf(to)] = max(best[cellsOf(to)], rules.SpinOf(stack, to, last))
			}
			if !seen[to] {
				seen[to], todo = true, append(todo, to)
			}
		}
	}
	return best
}

func TestTheSearchFindsExactlyWhatKeysCanReach(t *testing.T) {
	random, rules := rand.New(rand.NewPCG(1, 2)), engine.Modern2.Rules()
	spins := map[engine.Spin]int{}
	for range 150 {
		stack := roughStack(random)
		for kind := engine.I; kind <= engine.O; kind++ {
			start, fits := rules.Spawn(&stack, kind)
			if !fits {
				continue
			}
			if random.IntN(4) == 0 {
				start, _ = stack.Move(start, engine.Action(random.IntN(int(engine.Hold))))
			}
			position := Position{Rules: rules, Stack: stack, Piece: start, NoHalfTurns: random.IntN(4) == 0}
			want := bestSpins(&position)
			for _, move := range position.Moves() {
				if spin, ok := want[cellsOf(move.Piece)]; !ok || spin != move.Spin {
					t.Fatalf("on %b: found %+v; keys reach it: %v, with spin %d", stack, move, ok, spin)
				}
				delete(want, cellsOf(move.Piece))
				spins[move.Spin]++
				checkKeys(t, &position, move)
			}
			if len(want) > 0 {
				t.Fatalf("on %b: piece %+v misses %v", stack, start, want)
			}
		}
	}
	if spins[engine.MiniSpin] < 25 || spins[engine.FullSpin] < 25 {
		t.Errorf("too few spins were checked: %v", spins)
	}
}

func checkKeys(t *testing.T, position *Position, move Move) {
	t.Helper()
	keys, ok := position.AppendKeys(nil, move)
	piece, last := position.Piece, engine.Shifted
	for _, key := range append(keys, engine.HardDrop) {
		if to, how := position.Stack.Step(piece, key); to != piece {
			piece, last = to, how
		}
	}
	if !ok || !sameCells(piece, move.Piece) || position.Rules.SpinOf(&position.Stack, piece, last) != move.Spin {
		t.Fatalf("on %b: keys %v lead to %+v, want %+v", position.Stack, keys, piece, move)
	}
}
