package engine

import (
	"cmp"
	"time"
)

// Figure names a number that games are judged by.
type Figure uint8

// The figures that a result can lead with.
const (
	FigureTime  Figure = iota // the shorter the better
	FigureLines               // the more the better
	FigureScore               // the higher the better
)

// Result is what it takes to compare a game with others of its mode.
type Result struct {
	Mode     Mode
	Finished bool // the goal of the mode was reached
	Length   time.Duration
	Stats    Stats
}

// Result returns the game's result so far.
func (g *Game) Result() Result {
	return Result{Mode: g.mode, Finished: g.state == Finished, Length: g.now, Stats: g.stats}
}

// SortKey orders the games of one mode. The best comes first when they are
// sorted by Primary and then by Secondary, both ascending, as SQL does by default.
type SortKey struct{ Primary, Secondary int64 }

// Compare returns a negative number if k is better than other, and 0 for a tie.
func (k SortKey) Compare(other SortKey) int {
	return cmp.Or(cmp.Compare(k.Primary, other.Primary), cmp.Compare(k.Secondary, other.Secondary))
}

// SortKey returns the game's place in the order, and whether it can rank at all.
// A race ranks once it is finished, and any other ranked game once it has a line.
func (r Result) SortKey() (SortKey, bool) {
	if !r.Mode.Valid() || !r.Mode.Info().Ranked { // a stored game may have a mode that only a later release knows
		return SortKey{}, false
	}
	ms := r.Length.Milliseconds()
	switch r.Mode.Info().Headline {
	case FigureTime:
		return SortKey{Primary: ms}, r.Finished
	case FigureScore:
		return SortKey{-int64(r.Stats.Score), ms}, r.Stats.Lines > 0
	default:
		return SortKey{-int64(r.Stats.Lines), ms}, r.Stats.Lines > 0
	}
}

// Ranked reports whether the game can be a personal best or stand on a leaderboard.
func (r Result) Ranked() bool {
	_, ranked := r.SortKey()
	return ranked
}

// Beats reports whether r is better than another game of its mode.
// A ranked game beats any that is not.
func (r Result) Beats(other Result) bool {
	key, ranked := r.SortKey()
	otherKey, otherRanked := other.SortKey()
	return ranked && (!otherRanked || key.Compare(otherKey) < 0)
}
