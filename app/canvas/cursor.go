package canvas

import "strconv"

const (
	csi          = "\x1b["
	reverseIndex = "\x1bM" // one row up
	// unknownColumn is the cursor's column when terminals would disagree on it.
	unknownColumn = -1
)

// cursor is a terminal's cursor, counted from 0.
type cursor struct{ x, y int }

// appendMove appends the shortest way to another place. It never uses a line feed,
// to which the client's terminal driver may add a carriage return.
func (from cursor) appendMove(dst []byte, to cursor) []byte {
	if from == to {
		return dst
	}
	start := len(dst)
	switch down := to.y - from.y; {
	case down > 0:
		dst = appendCSI(dst, down, 'B')
	case down == -1:
		dst = append(dst, reverseIndex...)
	case down < 0:
		dst = appendCSI(dst, -down, 'A')
	}
	switch right := to.x - from.x; {
	case right == 0:
	case to.x == 0:
		dst = append(dst, '\r')
	case from.x == unknownColumn || -right > to.x:
		dst = appendCSI(dst, to.x+1, 'G')
	case right > 0:
		dst = appendCSI(dst, right, 'C')
	case right > -4:
		dst = append(dst, "\b\b\b"[:-right]...)
	default:
		dst = appendCSI(dst, -right, 'D')
	}
	second := len(dst)
	if second-start <= len(csi+"1;1H") {
		return dst
	}
	dst = appendNumber(append(appendNumber(append(dst, csi...), to.y+1), ';'), to.x+1)
	return keepShorter(append(dst, 'H'), start, second)
}

// moveCost is about the length of appendMove's escapes.
func (from cursor) moveCost(to cursor) int {
	const jump = len(csi + "4A")
	cost := 0
	if to.y != from.y {
		cost = jump
	}
	if left := from.x - to.x; left >= 0 {
		return cost + min(left, jump) // backspaces
	}
	return cost + jump
}

func appendCSI(dst []byte, n int, command byte) []byte {
	dst = append(dst, csi...)
	if n != 1 {
		dst = appendNumber(dst, n)
	}
	return append(dst, command)
}

func appendNumber(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

// keepShorter keeps one of two ways to do the same thing: dst[start:second] or
// dst[second:].
func keepShorter(dst []byte, start, second int) []byte {
	if len(dst)-second < second-start {
		return append(dst[:start], dst[second:]...)
	}
	return dst[:second]
}
