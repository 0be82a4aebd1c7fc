package engine

// Action is what one key press asks for. Replays store these numbers, which are all below 32.
type Action uint8

// The actions.
const (
	Left Action = iota
	Right
	WallLeft
	WallRight
	SoftDrop  // down one cell
	SonicDrop // down to the floor, without locking
	HardDrop
	TurnRight
	TurnLeft
	TurnHalf
	Hold
	Undo          // take back the last drop; only in zen
	ToggleGravity // only in zen
)

// Repeated is added to a sideways move or a soft or sonic drop that comes from a
// key being held. The action works the same, but does not count as a key press.
const Repeated Action = 16

// Base returns the action without [Repeated].
func (a Action) Base() Action { return a &^ Repeated }

// Valid reports whether a is one of the actions, or the repeat of one that can repeat.
func (a Action) Valid() bool { return a <= ToggleGravity || a.Base() <= SonicDrop }

func (a Action) turns() bool { return a == TurnRight || a == TurnLeft || a == TurnHalf }
