package engine

import "time"

// Rules is everything that differs between modes. Stored replays depend on
// them, so the rules of a released mode never change.
type Rules struct {
	Bag      bool // deal shuffled sets of seven, not the 2011 order
	WideSeed bool // use all of the piece seed, not only its remainder by 32003

	Goal      int           // lines that finish the game; 0 for none
	Cheese    bool          // the game deals penalty lines, and only they count towards the goal
	TimeLimit time.Duration // when the game finishes; 0 for never
	Zen       bool          // a full board is emptied, drops can be undone, and gravity is optional
	Finesse   bool          // a piece placed with too many keys comes back
	Scored    bool          // drops earn a score

	HiddenRows    bool // the stack may rise above the top
	SteadyGravity bool // the speed does not rise with the lines cleared
	TurnO         bool // turning an O restarts the lock delay

	Clear        [5]int        // attack, by lines cleared
	Spin         [5]int        // the same for a T-spin; all 0 if spins do not count
	Mini         [5]int        // the same for a mini T-spin; all 0 if every spin is a full one
	BackToBack   int           // added to a quad or spin when the last clear was one too
	Perfect      int           // attack for emptying the board, in place of Clear or Spin
	FlatPerfect  bool          // nothing is added to Perfect for a combo or back-to-back
	ComboTable   bool          // a combo adds what comboAttack says, not half its length
	PenaltyDelay time.Duration // how long a penalty waits before it can land
}

var classicRules = Rules{Clear: [5]int{0, 0, 1, 2, 3}}

var firstModernRules = Rules{
	Bag:          true,
	Clear:        [5]int{0, 0, 1, 2, 4},
	Spin:         [5]int{0, 2, 4, 6},
	BackToBack:   1,
	Perfect:      10,
	PenaltyDelay: 500 * time.Millisecond,
}

func modernRules() Rules {
	r := firstModernRules
	r.Mini = [5]int{0, 0, 1}
	r.HiddenRows, r.TurnO, r.FlatPerfect, r.ComboTable = true, true, true, true
	return r
}

func sprintRules(lines int) Rules {
	r := classicRules
	r.Bag, r.Goal = true, lines
	return r
}

func dailyRules() Rules {
	r := sprintRules(40)
	r.WideSeed = true
	return r
}

// practiceRules are what cheese, ultra, zen and finesse have in common.
func practiceRules() Rules {
	r := modernRules()
	r.WideSeed, r.SteadyGravity = true, true
	return r
}

func cheeseRules(lines int) Rules {
	r := practiceRules()
	r.Cheese, r.Goal = true, lines
	return r
}

func ultraRules() Rules {
	r := practiceRules()
	r.Scored, r.TimeLimit = true, 2*time.Minute
	return r
}

func zenRules() Rules {
	r := practiceRules()
	r.Zen = true
	return r
}

func finesseRules() Rules {
	r := practiceRules()
	r.Finesse, r.Goal = true, 40
	return r
}

// Progress returns the lines of a game that count towards the goal.
func (r Rules) Progress(s Stats) int {
	if r.Cheese {
		return s.Dug
	}
	return s.Lines
}

// MaxHeight returns the height that penalty lines may push the stack to without ending the game.
func (r *Rules) MaxHeight() int {
	if r.HiddenRows {
		return Height + HiddenRows
	}
	return Height
}

// Spawn returns a new piece, and whether it has room. With hidden rows, a piece
// that does not fit in the top two rows starts up to two rows higher.
func (r *Rules) Spawn(s *Stack, kind Cell) (Piece, bool) {
	p := Spawn(kind)
	for r.HiddenRows && !s.Fits(p) && p.y > -2 {
		p.y--
	}
	return p, s.Fits(p)
}
