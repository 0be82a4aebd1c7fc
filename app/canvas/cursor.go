package canvas

import "strconv"

const (
	csi          = "\x1b["
	reverseIndex = "\x1bM" // one row up
	// lost is the cursor's column when terminals would disagree on it.
	lost = -1
)

// cursor is a terminal's cursor, counted from 0.
type cursor struct{ x, y int }

// appendMove appends the shortest way to another place. A line feed only moves
// down: no pty lies between the painter and the terminal, to add a return.
func (from cursor) appendMove(dst []byte, to cursor) []byte {
	if from == to {
		return dst
	}
	start := len(dst)
	switch down := to.y - from.y; {
	case down > 3:
		dst = appendCSI(dst, down, 'B')
	case down > 0:
		dst = append(dst, "\n\n\n"[:down]...)
	case down == -1:
		dst = append(dst, reverseIndex...)
	case down < 0:
		dst = appendCSI(dst, -down, 'A')
	}
	switch right := to.x - from.x; {
	case right == 0:
	case to.x == 0:
		dst = append(dst, '\r')
	case from.x == lost || -right > to.x:
		dst = appendCSI(dst, to.x+1, 'G')
	case right > 0:
		dst = appendCSI(dst, right, 'C')
	case right > -4:
		dst = append(dst, "\b\b\b"[:-right]...)
	default:
		dst = appendCSI(dst, -right, 'D')
	}
	rival := len(dst)
	if rival-start <= len(csi+"1;1H") {
		return dst
	}
	dst = appendNumber(append(appendNumber(append(dst, csi...), to.y+1), ';'), to.x+1)
	return keepShorter(append(dst, 'H'), start, rival)
}

// moveCost is about the length of appendMove's escapes.
func (from cursor) moveCost(to cursor) int {
	steps := func(n int) int { // line feeds go down, and backspaces left
		if n < 0 {
			return len(csi + "4A")
		}
		return min(n, len(csi+"4B"))
	}
	return steps(to.y-from.y) + steps(from.x-to.x)
}

func appendCSI(dst []byte, n int, command byte) []byte {
	dst = append(dst, csi...)
	if n != 1 {
		dst = appendNumber(dst, n)
	}
	return append(dst, command)
}

func appendNumber(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

// keepShorter keeps one of two ways to do the same thing: dst[start:rival] or
// dst[rival:].
func keepShorter(dst []byte, start, rival int) []byte {
	if len(dst)-rival < rival-start {
		return append(dst[:start], dst[rival:]...)
	}
	return dst[:rival]
}
