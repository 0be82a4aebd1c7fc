package engine

// The score for a drop, by lines cleared.
var (
	clearScore = [5]int{0, 100, 300, 500, 800}
	spinScore  = [5]int{400, 800, 1200, 1600}
	miniScore  = [5]int{100, 200, 400}
)

const (
	comboScore   = 50 // for each clear in a row after the first
	perfectScore = 3000
)

// rowScore is the score for each row that a key drops the piece.
var rowScore = [Repeated]int{SoftDrop: 1, SonicDrop: 1, HardDrop: 2}

// Score returns what a drop earns under scored rules, apart from the rows that it fell.
func (d Drop) Score() int {
	score := clearScore[d.Cleared]
	switch {
	case d.Mini:
		score = miniScore[d.Cleared]
	case d.Spin:
		score = spinScore[d.Cleared]
	}
	if d.BackToBack {
		score += score / 2
	}
	if d.Perfect {
		score += perfectScore
	}
	return score + comboScore*max(d.Combo-1, 0)
}
