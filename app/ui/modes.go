package ui

import (
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/engine"
)

// OfferedModes returns the modes that players can choose and that pass a test.
func OfferedModes(wanted func(engine.Mode) bool) []engine.Mode {
	return slices.DeleteFunc(engine.Modes(), func(mode engine.Mode) bool { return !mode.Info().Offered || !wanted(mode) })
}

// SoloModes returns the modes that the menu and the command line offer.
func SoloModes() []engine.Mode { return OfferedModes(engine.Mode.Solo) }

// RingModes returns the modes that a room can be set to.
func RingModes() []engine.Mode {
	return OfferedModes(func(mode engine.Mode) bool { return !mode.Solo() })
}

// GroupModes puts together the modes that differ only in their goal, the shortest first.
func GroupModes(modes []engine.Mode) (groups [][]engine.Mode) {
	for _, mode := range modes {
		name := mode.Info().Group
		at := slices.IndexFunc(groups, func(group []engine.Mode) bool { return name != "" && group[0].Info().Group == name })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], mode)
		slices.SortFunc(groups[at], func(a, b engine.Mode) int { return a.Rules().Goal - b.Rules().Goal })
	}
	return groups
}

// ModeTitle names a mode in a header or a row. A stored game may have one that only a later release knows.
func ModeTitle(mode engine.Mode) string {
	if !mode.Valid() {
		return mode.String()
	}
	return strings.ToLower(mode.Info().Title)
}
