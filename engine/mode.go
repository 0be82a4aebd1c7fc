package engine

import (
	"strconv"
	"strings"
)

// Mode identifies a way to play. Replays and databases store these numbers.
type Mode uint8

// The modes. A new one takes the next number and a row in the table.
const (
	Classic Mode = iota
	Modern       // the first modern rules, kept for stored replays and level 1 clients
	Sprint
	Marathon
	Modern2 // the modern rules that rooms play now
	Sprint20
	Sprint100
	Cheese10
	Cheese18
	Cheese100
	Ultra
	Zen
	Finesse
	Daily
)

// ModeInfo is all that menus, commands, the wire and leaderboards know of a mode.
type ModeInfo struct {
	Name        string // what a player types; no two offered modes share one
	Group       string // shared by modes that differ only in their goal; otherwise empty
	Title       string
	Description string
	Wire        string // the rules word of a ring mode; empty for a solo mode
	Offered     bool   // players can choose it
	Headline    Figure // the figure that a result leads with
	Ranked      bool   // games are compared by that figure, and the best is kept
	Leaderboard bool   // a host has a leaderboard for it, once it is offered
	Rules       Rules
}

var modes = [...]ModeInfo{
	Classic: {
		Name: "classic", Title: "Classic", Description: "the 2011 rules",
		Wire: "classic", Offered: true, Headline: FigureLines,
		Rules: classicRules,
	},
	Modern: {
		Name: "modern", Title: "Modern", Description: "the first modern rules",
		Wire: "modern", Headline: FigureLines,
		Rules: firstModernRules,
	},
	Sprint: {
		Name: "sprint", Group: "sprint", Title: "Sprint", Description: "40 lines, against the clock",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: sprintRules(40),
	},
	Marathon: {
		Name: "marathon", Title: "Marathon", Description: "the 2011 rules, ever faster",
		Offered: true, Headline: FigureLines, Ranked: true, Leaderboard: true,
		Rules: classicRules,
	},
	Modern2: {
		Name: "modern", Title: "Modern", Description: "bags of seven, T-spins and back-to-back",
		Wire: "modern2", Offered: true, Headline: FigureLines,
		Rules: modernRules(),
	},
	Sprint20: {
		Name: "sprint20", Group: "sprint", Title: "Sprint 20", Description: "20 lines, against the clock",
		Offered: true, Headline: FigureTime, Ranked: true,
		Rules: sprintRules(20),
	},
	Sprint100: {
		Name: "sprint100", Group: "sprint", Title: "Sprint 100", Description: "100 lines, against the clock",
		Offered: true, Headline: FigureTime, Ranked: true,
		Rules: sprintRules(100),
	},
	Cheese10: {
		Name: "cheese10", Group: "cheese", Title: "Cheese 10", Description: "dig out 10 penalty lines",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: cheeseRules(10),
	},
	Cheese18: {
		Name: "cheese", Group: "cheese", Title: "Cheese 18", Description: "dig out 18 penalty lines",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: cheeseRules(18),
	},
	Cheese100: {
		Name: "cheese100", Group: "cheese", Title: "Cheese 100", Description: "dig out 100 penalty lines",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: cheeseRules(100),
	},
	Ultra: {
		Name: "ultra", Title: "Ultra", Description: "the best score in two minutes",
		Offered: true, Headline: FigureScore, Ranked: true, Leaderboard: true,
		Rules: ultraRules(),
	},
	Zen: {
		Name: "zen", Title: "Zen", Description: "no end and no hurry, with undo",
		Offered: true, Headline: FigureLines, Ranked: true,
		Rules: zenRules(),
	},
	Finesse: {
		Name: "finesse", Title: "Finesse", Description: "40 lines, with the fewest keys",
		Offered: true, Headline: FigureTime, Ranked: true,
		Rules: finesseRules(),
	},
	Daily: {
		Name: "daily", Title: "Daily", Description: "today's sprint, the same for all",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: dailyRules(),
	},
}

// Modes returns every mode in the order of their numbers, offered or not.
func Modes() []Mode {
	all := make([]Mode, len(modes))
	for i := range all {
		all[i] = Mode(i)
	}
	return all
}

// ModeByName returns the offered mode that a player means, in any letter case.
// A group followed by a goal, such as "sprint40", is a name too.
func ModeByName(name string) (Mode, bool) {
	name = strings.ToLower(name)
	return findMode(func(info ModeInfo) bool {
		inGroup := info.Group != "" && name == info.Group+strconv.Itoa(info.Rules.Goal)
		return info.Offered && (name == info.Name || inGroup)
	})
}

// ModeByWire returns the ring mode that has this rules word, offered or not.
func ModeByWire(word string) (Mode, bool) {
	return findMode(func(info ModeInfo) bool { return word != "" && word == info.Wire })
}

func findMode(matches func(ModeInfo) bool) (Mode, bool) {
	for i, info := range modes {
		if matches(info) {
			return Mode(i), true
		}
	}
	return 0, false
}

// Valid reports whether m is one of the modes.
func (m Mode) Valid() bool { return int(m) < len(modes) }

// Info returns the table row of a valid mode.
func (m Mode) Info() ModeInfo { return modes[m] }

// Rules returns the rules of a valid mode.
func (m Mode) Rules() Rules { return modes[m].Rules }

// Solo reports whether a valid mode is played alone and not in a ring.
func (m Mode) Solo() bool { return modes[m].Wire == "" }

// String returns the mode's name.
func (m Mode) String() string {
	if !m.Valid() {
		return "mode " + strconv.Itoa(int(m))
	}
	return modes[m].Name
}
