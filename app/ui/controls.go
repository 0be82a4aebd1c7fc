package ui

import (
	"strings"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
)

// Control describes one of the game's controls.
type Control struct {
	Name      string
	Action    engine.Action
	HasAction bool
}

// ControlInfo describes every control.
var ControlInfo = map[profile.Control]Control{
	profile.Left:      {"Left", engine.Left, true},
	profile.Right:     {"Right", engine.Right, true},
	profile.WallLeft:  {"To the left wall", engine.WallLeft, true},
	profile.WallRight: {"To the right wall", engine.WallRight, true},
	profile.SoftDrop:  {"Soft drop", engine.SoftDrop, true},
	profile.HardDrop:  {"Hard drop", engine.HardDrop, true},
	profile.TurnRight: {"Turn clockwise", engine.TurnRight, true},
	profile.TurnLeft:  {"Turn back", engine.TurnLeft, true},
	profile.TurnHalf:  {"Half turn", engine.TurnHalf, true},
	profile.Hold:      {"Hold", engine.Hold, true},
	profile.Pause:     {Name: "Pause (alone)"},
	profile.Retry:     {Name: "Retry (alone)"},
	profile.Undo:      {"Undo (zen)", engine.Undo, true},
	profile.Gravity:   {"Gravity (zen)", engine.ToggleGravity, true},
	profile.Hint:      {Name: "Hint (zen)"},
}

// FirstKeys labels the first key of each control.
func FirstKeys(keys profile.Keys, separator string, controls ...profile.Control) string {
	labels := make([]string, 0, len(controls))
	for _, control := range controls {
		if names := keys[control]; len(names) > 0 {
			labels = append(labels, KeyLabel(names[0]))
		}
	}
	return strings.Join(labels, separator)
}

// AllKeys labels every key of a control.
func AllKeys(keys profile.Keys, control profile.Control) string {
	labels := make([]string, 0, len(keys[control]))
	for _, name := range keys[control] {
		labels = append(labels, KeyLabel(name))
	}
	return strings.Join(labels, " ")
}
