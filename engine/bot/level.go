package bot

// Level is how well a bot plays.
type Level int

// The weakest and the strongest level.
const (
	MinLevel Level = 1
	MaxLevel Level = 5
)

// skill is what sets one level apart from another.
type skill struct {
	pps       float64
	holds     bool
	lookahead int // how many pieces it plans beyond the current one, at most maxLookahead
	breadth   int // how many plans it follows up at each piece, at most maxBreadth
	blur      int // the most by which it misjudges a placement
	ambition  int // 0 to 100: how far it builds for attacks, not just clearing what it can
}

var skills = [...]skill{
	1: {pps: 0.4, breadth: 1, blur: 5000},
	2: {pps: 0.7, breadth: 1, blur: 1500},
	3: {pps: 1.1, breadth: 1, blur: 700, holds: true, ambition: 50},
	4: {pps: 1.7, breadth: 3, blur: 120, holds: true, ambition: 70, lookahead: 1},
	5: {pps: 3.0, breadth: 4, blur: 20, holds: true, ambition: 100, lookahead: 2},
}
