package game

import (
	"charm.land/bubbles/v2/key"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// keyMap is the player's controls as key bindings.
type keyMap struct {
	actions                map[string]engine.Action // by key name
	moves                  []key.Binding            // every control with an action, but the soft drop
	softDrop, pause, retry key.Binding
}

func newKeyMap(keys profile.Keys) keyMap {
	// bind makes one binding, and one entry in the footer, of several controls.
	bind := func(help, separator string, controls ...profile.Control) key.Binding {
		var names []string
		for _, control := range controls {
			names = append(names, keys[control]...)
		}
		if help == "" {
			return ui.Bind("", "", names...)
		}
		return ui.Bind(ui.FirstKeys(keys, separator, controls...), help, names...)
	}
	k := keyMap{
		actions: map[string]engine.Action{},
		moves: []key.Binding{
			bind("move", "", profile.Left, profile.Right),
			bind("turn", " ", profile.TurnRight, profile.TurnLeft),
			bind("drop", "", profile.HardDrop),
			bind("hold", "", profile.Hold),
			bind("", "", profile.WallLeft, profile.WallRight, profile.TurnHalf),
		},
		softDrop: bind("soft", "", profile.SoftDrop),
		pause:    bind("pause", "", profile.Pause),
		retry:    bind("retry", "", profile.Retry),
	}
	for control, names := range keys {
		for _, name := range names {
			if info := ui.ControlInfo[control]; info.Moves {
				k.actions[name] = info.Action
			}
		}
	}
	return k
}

func (k *keyMap) action(msg ui.KeyMsg) (engine.Action, bool) {
	action, ok := k.actions[msg.Name]
	return action, ok
}

// press turns a key into a request. Where the terminal reports releases, the game
// repeats held keys itself. The terminal's repeat then only shows that a key is
// down, which matters if it went down on another screen.
func press(msg ui.KeyMsg, action engine.Action) ui.Request {
	switch {
	case msg.Releases && (action == engine.Left || action == engine.Right || action == engine.SoftDrop):
		return ui.HoldKey{Key: msg, Action: action}
	case msg.Releases && msg.Press.IsRepeat:
		return nil
	}
	return ui.Play{Msg: player.Tap(action)}
}
