package canvas

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const zeroWidthJoiner = "\u200d"

// Painter keeps a terminal showing the latest frame. It remembers the cells,
// the cursor and the pen, so nothing else may move or restyle them. The zero
// value starts with a full repaint.
type Painter struct {
	shown   Canvas
	palette *Palette
	cursor  cursor
	pen     Style
	noWrap  bool
	strokes []stroke // waiting to be drawn, in any order
}

// Paint appends to dst the escapes that turn the last frame into this one. A
// new size, palette or charset repaints everything.
func (p *Painter) Paint(dst []byte, frame *Canvas, palette *Palette) []byte {
	if palette != p.palette || frame.width != p.shown.width || frame.height != p.shown.height || frame.ASCII != p.shown.ASCII {
		p.shown.Reset(frame.Size())
		p.palette, p.shown.ASCII = palette, frame.ASCII
		dst = append(p.Home(dst), ansi.EraseEntireScreen...)
	}
	sameClusters := bytes.Equal(frame.clusters, p.shown.clusters)
	for y := range frame.height {
		if !sameClusters || !sameCells(frame.row(y), p.shown.row(y)) {
			dst = p.paintRow(dst, frame, y)
			copy(p.shown.row(y), frame.row(y))
		}
	}
	p.shown.clusters = append(p.shown.clusters[:0], frame.clusters...)
	dst = p.flush(dst, frame)
	if p.noWrap {
		dst, p.noWrap = append(dst, ansi.SetModeAutoWrap...), false
	}
	return dst
}

// Invalidate makes the next Paint repaint everything.
func (p *Painter) Invalidate() { p.palette = nil }

// Home appends the escapes that reset the cursor and the pen, for use after other
// output that may have changed them.
func (p *Painter) Home(dst []byte) []byte {
	p.cursor, p.pen = cursor{}, Style{}
	return append(dst, ansi.ResetStyle+ansi.CursorHomePosition...)
}

// sameCells is slices.Equal, several times as fast: arrays compare as memory.
func sameCells(a, b []Cell) bool {
	const chunk = 40
	for ; len(a) >= chunk; a, b = a[chunk:], b[chunk:] {
		if *(*[chunk]Cell)(a) != *(*[chunk]Cell)(b) {
			return false
		}
	}
	return slices.Equal(a, b)
}

func (p *Painter) paintRow(dst []byte, frame *Canvas, y int) []byte {
	row, old := frame.row(y), p.shown.row(y)
	end := frame.textEnd(y, 0, frame.width, p.palette)
	dirtyEnd := 0 // cells before this column are painted even if they are the same
	for x := range row {
		if row[x] == old[x] && row[x].shape == 0 && x >= dirtyEnd {
			continue
		}
		if row[x].shape != 0 && (x == 0 || row[x-1].shape == 0) {
			dirtyEnd = max(dirtyEnd, p.changedRunEnd(frame, x, y))
		}
		visible, was := frame.visible(x, y, p.palette), p.shown.visible(x, y, p.palette)
		switch at := (cursor{x, y}); {
		case visible.shape == rightHalf, x >= dirtyEnd && frame.looksLike(visible, &p.shown, was):
		case x >= end:
			return append(p.prepare(p.flush(dst, frame), at, visible), ansi.EraseLineRight...)
		case visible.shape != 0:
			dst = p.paintUncertainWidth(p.flush(dst, frame), frame, at, visible)
			if visible.shape&clustered != 0 {
				dirtyEnd = max(dirtyEnd, x+2*utf8.RuneCount(frame.cluster(visible)))
			}
		default:
			dst = p.queue(dst, frame, at, visible)
			if was.shape != 0 {
				dst = p.flush(dst, frame) // terminals blank the other half, so order matters
			}
		}
	}
	return dst
}

// changedRunEnd returns the end of the run of wide or clustered cells that starts at
// x, or 0 if none of it has changed. A run is painted whole because a terminal may
// have joined its cells into one, as tmux does with the parts of an emoji.
func (p *Painter) changedRunEnd(frame *Canvas, x, y int) int {
	row, old := frame.row(y), p.shown.row(y)
	changed := false
	for ; x < len(row) && (row[x].shape != 0 || old[x].shape != 0); x++ {
		changed = changed || !frame.looksLike(frame.visible(x, y, p.palette), &p.shown, p.shown.visible(x, y, p.palette))
	}
	if !changed {
		return 0
	}
	return x
}

// paintUncertainWidth draws a cell that a terminal may make narrower or wider than
// it is on the canvas.
func (p *Painter) paintUncertainWidth(dst []byte, frame *Canvas, at cursor, visible Cell) []byte {
	dst = p.prepare(p.stopWrapping(dst), at, visible)
	if visible.shape&leftHalf != 0 {
		dst = appendCSI(dst, 2, 'X') // erases both columns, for a terminal that fills only one
	}
	p.cursor.x = unknownColumn
	// A joiner at the end would pull the next character into this cell.
	return bytes.TrimSuffix(frame.appendGlyph(dst, visible), []byte(zeroWidthJoiner))
}

// prepare brings the cursor and the pen to where a visible cell can be drawn.
func (p *Painter) prepare(dst []byte, at cursor, visible Cell) []byte {
	pen := visible.pen(p.pen)
	dst = p.palette.appendChange(p.cursor.appendMove(dst, at), p.pen, pen)
	p.cursor, p.pen = at, pen
	return dst
}

func (p *Painter) stopWrapping(dst []byte) []byte {
	if p.noWrap {
		return dst
	}
	p.noWrap = true
	return append(dst, ansi.ResetModeAutoWrap...)
}
