package game

import (
	"slices"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// piecesPerHint is how long a hint stays if none of its keys is pressed.
const piecesPerHint = 4

// hint teaches one thing, in lines that fit a board.
type hint struct {
	lines []draw.Span
	keys  []string // pressing one shows that it is learned
}

// hints are those that a newcomer has yet to see. The zero value has none.
type hints struct {
	left    []hint
	learned bool // a key of the first was pressed
	since   int  // pieces dropped when the first came up
}

func newHints(keys profile.Keys) hints {
	teach := func(text string, controls ...profile.Control) hint {
		h := hint{lines: []draw.Span{{Text: ui.FirstKeys(keys, " ", controls...), Style: theme.Chosen}, {Text: text, Style: theme.Strong}}}
		for _, control := range controls {
			h.keys = append(h.keys, keys[control]...)
		}
		return h
	}
	explain := func(style canvas.Style, lines ...string) hint {
		h := hint{lines: []draw.Span{{Text: lines[0], Style: style}}}
		for _, line := range lines[1:] {
			h.lines = append(h.lines, draw.Span{Text: line, Style: theme.Strong})
		}
		return h
	}
	return hints{left: []hint{
		teach("move the piece", profile.Left, profile.Right),
		teach("turn it", profile.TurnRight, profile.TurnLeft),
		teach("drop it", profile.HardDrop),
		teach("hold it for later", profile.Hold),
		explain(theme.Bright, "You attack right ▸", "Clear 2 or more", "lines at once"),
		explain(theme.Alarm, "◂ Attacks wait as", "a red bar. Clear", "lines to block"),
	}}
}

func (h *hints) press(msg ui.KeyMsg) {
	if len(h.left) > 0 && slices.Contains(h.left[0].keys, msg.Name) {
		h.learned = true
	}
}

// advance moves on when a hint has had its turn, and reports whether that was the last.
func (h *hints) advance(pieces int) (finished bool) {
	if len(h.left) == 0 || !h.learned && pieces < h.since+piecesPerHint {
		return false
	}
	*h = hints{left: h.left[1:], since: pieces}
	return len(h.left) == 0
}

func (h *hints) show() []draw.Span {
	if len(h.left) == 0 {
		return nil
	}
	return h.left[0].lines
}
