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
	Modern
	Sprint
	Marathon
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
	Leaderboard bool   // a host has a leaderboard for it
	Rules       Rules
}

var modes = [...]ModeInfo{
	Classic: {
		Name: "classic", Title: "Classic", Description: "the 2011 rules",
		Wire: "classic", Offered: true, Headline: FigureLines,
		Rules: Rules{Clear: attack2011},
	},
	Modern: {
		Name: "modern", Title: "Modern", Description: "bags of seven, T-spins and back-to-back",
		Wire: "modern", Offered: true, Headline: FigureLines,
		Rules: firstModernRules,
	},
	Sprint: {
		Name: "sprint", Group: "sprint", Title: "Sprint", Description: "40 lines, against the clock",
		Offered: true, Headline: FigureTime, Ranked: true, Leaderboard: true,
		Rules: Rules{Bag: true, Goal: 40, Clear: attack2011},
	},
	Marathon: {
		Name: "marathon", Title: "Marathon", Description: "the 2011 rules, ever faster",
		Offered: true, Headline: FigureLines, Ranked: true, Leaderboard: true,
		Rules: Rules{Clear: attack2011},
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
