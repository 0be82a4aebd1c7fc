package engine

import (
	"slices"
	"sync"
)

// finesseKeys are the keys that finesse counts. A wall move stands for a held direction too.
var finesseKeys = [...]Action{WallLeft, WallRight, Left, Right, TurnRight, TurnLeft, TurnHalf}

// maxCountedKeys bounds the keys counted for one piece. Past it a blocked key
// changes nothing in the game, so a replay need not store it.
const maxCountedKeys = 20

// footprint is a piece's cells without their height, as one bit for each cell of
// four rows. Two facings of an I, S or Z that cover the same cells share one.
type footprint uint64

func footprintOf(p Piece) (f footprint) {
	for _, c := range p.Cells() {
		f |= 1 << ((p.Bottom()-c.Y)*Width + c.X)
	}
	return f
}

// shortestKeys holds the fewest keys to every footprint, found by a
// breadth-first search on an empty board.
var shortestKeys = sync.OnceValue(func() map[footprint][]Action {
	var empty Stack
	var queue []Piece
	paths := map[Piece][]Action{}
	for kind := I; kind <= O; kind++ {
		queue, paths[Spawn(kind)] = append(queue, Spawn(kind)), nil
	}
	shortest := map[footprint][]Action{}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if _, found := shortest[footprintOf(from)]; !found {
			shortest[footprintOf(from)] = paths[from]
		}
		for _, key := range finesseKeys {
			to, _ := empty.Move(from, key)
			if _, seen := paths[to]; !seen {
				queue, paths[to] = append(queue, to), append(slices.Clone(paths[from]), key)
			}
		}
	}
	return shortest
})

// ShortestKeys returns the fewest moves and turns that bring a new piece above
// the place of p, ready for a hard drop. WallLeft and WallRight stand for a held direction.
func ShortestKeys(p Piece) []Action { return slices.Clone(shortestKeys()[footprintOf(p)]) }

// faults returns how many of the keys that placed p were not needed. It is 0 for
// a spin, and if the shortest keys do not reach the place, as with a tuck.
func (r *Rules) faults(s *Stack, p Piece, last LastMove, keys int) int {
	shortest := shortestKeys()[footprintOf(p)]
	if keys <= len(shortest) || r.SpinOf(s, p, last) != NoSpin {
		return 0
	}
	direct, _ := r.Spawn(s, p.Kind)
	for _, key := range shortest {
		direct, _ = s.Move(direct, key)
	}
	direct = s.Landing(direct)
	if footprintOf(direct) != footprintOf(p) || direct.Bottom() != p.Bottom() {
		return 0
	}
	return keys - len(shortest)
}
