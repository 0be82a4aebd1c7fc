package bot

import "github.com/lolgrid/lolgrid/engine/bot/search"

// Level is how well a bot plays.
type Level int

// The weakest and the strongest level.
const (
	MinLevel Level = 1
	MaxLevel Level = 8
)

type levelInfo struct {
	pps   float64
	skill search.Skill
}

var levels = [...]levelInfo{
	1: {0.4, search.Skill{Width: 1, Depth: 1, Noise: 5400, NoHold: true}},
	2: {0.7, search.Skill{Width: 1, Depth: 1, Noise: 1500, NoHold: true}},
	3: {1.1, search.Skill{Width: 1, Depth: 1, Noise: 700, Ambition: 50}},
	4: {1.7, search.Skill{Width: 3, Depth: 2, Noise: 120, Ambition: 70}},
	5: {3.0, search.Skill{Width: 4, Depth: 3, Noise: 20, Ambition: 100}},
	6: {3.2, search.Expert(12)},
	7: {3.7, search.Expert(60)},
	8: {4.5, search.Expert(400)},
}

// leastWidth is the width of a search at effort 0. Levels up to 5 are no wider, so they never weaken.
const leastWidth = 4

func (l Level) info() levelInfo { return levels[max(MinLevel, min(l, MaxLevel))] }

// Pace returns pps if that is above zero, or else the level's own pace in pieces a second.
func (l Level) Pace(pps float64) float64 {
	if pps > 0 {
		return pps
	}
	return l.info().pps
}

// Skill returns the level's search, narrowed to a share of its width: an effort from 0 to 1.
func (l Level) Skill(effort float64) search.Skill {
	skill := l.info().skill
	skill.Width = min(max(int(effort*float64(skill.Width)), leastWidth), skill.Width)
	return skill
}
