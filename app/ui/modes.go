package ui

import (
	"slices"

	"github.com/lolgrid/lolgrid/engine"
)

// OfferedModes returns the modes that players can choose and that pass a test.
func OfferedModes(wanted func(engine.Mode) bool) []engine.Mode {
	return slices.DeleteFunc(engine.Modes(), func(mode engine.Mode) bool { return !mode.Info().Offered || !wanted(mode) })
}

// SoloModes returns the modes that the menu and the command line offer.
func SoloModes() []engine.Mode { return OfferedModes(engine.Mode.Solo) }
