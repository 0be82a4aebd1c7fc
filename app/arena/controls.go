package arena

import (
	"maps"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// Controls is the player's keys as bindings.
type Controls struct {
	Pause, Retry key.Binding
	// Actions has every key that plays, and no entry in the footer.
	Actions key.Binding

	actions  map[string]engine.Action // by key name
	moves    []key.Binding
	softDrop key.Binding
}

func newControls(keys profile.Keys) Controls {
	// bind makes one binding, and one entry in the footer, of several controls.
	bind := func(help, separator string, controls ...profile.Control) key.Binding {
		var names []string
		for _, control := range controls {
			names = append(names, keys[control]...)
		}
		return ui.Bind(ui.FirstKeys(keys, separator, controls...), help, names...)
	}
	c := Controls{
		Pause:   bind("pause", "", profile.Pause),
		Retry:   bind("retry", "", profile.Retry),
		actions: map[string]engine.Action{},
		moves: []key.Binding{
			bind("move", "", profile.Left, profile.Right),
			bind("turn", " ", profile.TurnRight, profile.TurnLeft),
			bind("drop", "", profile.HardDrop),
			bind("hold", "", profile.Hold),
		},
		softDrop: bind("soft", "", profile.SoftDrop),
	}
	for control, names := range keys {
		for _, name := range names {
			if info := ui.ControlInfo[control]; info.HasAction {
				c.actions[name] = info.Action
			}
		}
	}
	c.Actions = ui.Bind("", "", slices.Collect(maps.Keys(c.actions))...)
	return c
}

// Press turns a key into a request, which is nil unless the key plays. Where the terminal
// reports releases, the game repeats held keys itself. The terminal's repeat then only
// shows that a key is down, which matters if it went down on another screen.
func (c *Controls) Press(msg ui.KeyMsg) ui.Request {
	switch action, ok := c.actions[msg.Name]; {
	case !ok:
		return nil
	case msg.Releases && (action == engine.Left || action == engine.Right || action == engine.SoftDrop):
		return ui.HoldKey{Key: msg, Action: action}
	case stillHeld(msg):
		return nil
	default:
		return ui.Play{Msg: player.Tap(action)}
	}
}

func stillHeld(msg ui.KeyMsg) bool { return msg.Releases && msg.Press.IsRepeat }

// KeyGuard is how long the player must stop playing before a key leaves a result.
const KeyGuard = 700 * time.Millisecond

// Guard keeps the last frantic keys of a game from acting on its result.
type Guard struct{ until time.Time }

// NewGuard guards a result that opens now.
func NewGuard(now time.Time) Guard { return Guard{now.Add(KeyGuard)} }

// Blocks reports whether a key came too soon. One that plays starts the wait again.
func (g *Guard) Blocks(now time.Time, c *Controls, msg ui.KeyMsg) bool {
	if !now.Before(g.until) {
		return false
	}
	if key.Matches(msg, c.Actions) && !stillHeld(msg) {
		*g = NewGuard(now)
	}
	return true
}
