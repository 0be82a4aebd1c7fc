package engine

import "math/rand/v2"

// The generator of the 2011 report.
const (
	multiplier = 15731
	modulus    = 32003
)

// dealer gives the pieces in the order that the seed fixes for every player.
type dealer struct {
	next [Previews]Cell

	generator int // the state of the 2011 generator

	useBag  bool
	shuffle rand.PCG
	bag     [kinds]Cell
	left    int // the first cells of bag are still to be dealt
}

func newDealer(seed int, r *Rules) dealer {
	d := dealer{generator: max(1, (seed%modulus+modulus)%modulus), useBag: r.Bag}
	if !r.WideSeed {
		seed = d.generator
	}
	d.shuffle.Seed(uint64(seed), 0)
	for i := range d.next {
		d.next[i] = d.draw()
	}
	return d
}

func (d *dealer) deal() Cell {
	kind := d.next[0]
	copy(d.next[:], d.next[1:])
	d.next[Previews-1] = d.draw()
	return kind
}

func (d *dealer) draw() Cell {
	if !d.useBag {
		d.generator = d.generator * multiplier % modulus
		return I + Cell(d.generator%kinds)
	}
	if d.left == 0 {
		d.bag, d.left = [...]Cell{I, S, Z, J, L, T, O}, kinds
	}
	i := pick(&d.shuffle, d.left)
	kind := d.bag[i]
	d.left--
	d.bag[i] = d.bag[d.left]
	return kind
}

// pick returns a number below n. Replays depend on it, so it uses the raw
// generator, whose output is specified, and not the helpers of package rand.
func pick(source *rand.PCG, n int) int { return int(source.Uint64() % uint64(n)) }
