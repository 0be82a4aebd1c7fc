package engine

// Action is what one key press asks for. Replays store these numbers.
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
)

func (a Action) turns() bool { return a == TurnRight || a == TurnLeft || a == TurnHalf }
