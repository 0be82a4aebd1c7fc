package canvas

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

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
// new size or palette repaints everything.
func (p *Painter) Paint(dst []byte, frame *Canvas, palette *Palette) []byte {
	if palette != p.palette || frame.width != p.shown.width || frame.height != p.shown.height {
		p.shown.Reset(frame.Size())
		p.palette, p.cursor, p.pen = palette, cursor{}, Style{}
		dst = append(dst, ansi.ResetStyle+ansi.CursorHomePosition+ansi.EraseEntireScreen...)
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
	spoilt := 0 // cells before this column may have been drawn over
	for x := range row {
		if row[x] == old[x] && row[x].shape == 0 && x >= spoilt {
			continue
		}
		seen, was := frame.seen(x, y, p.palette), p.shown.seen(x, y, p.palette)
		switch at := (cursor{x, y}); {
		case seen.shape == rightHalf, x >= spoilt && frame.looksLike(seen, &p.shown, was):
		case x >= end:
			return append(p.prepare(p.flush(dst, frame), at, seen), ansi.EraseLineRight...)
		case seen.shape != 0:
			dst = p.paintDoubtful(p.flush(dst, frame), frame, at, seen)
			if seen.shape&clustered != 0 {
				spoilt = max(spoilt, x+2*utf8.RuneCount(frame.cluster(seen)))
			}
		default:
			dst = p.queue(dst, frame, at, seen)
			if was.shape != 0 {
				dst = p.flush(dst, frame) // terminals blank the other half, so order matters
			}
		}
	}
	return dst
}

// paintDoubtful draws a cell that a terminal may make narrower or wider than
// it is on the canvas.
func (p *Painter) paintDoubtful(dst []byte, frame *Canvas, at cursor, seen Cell) []byte {
	dst = p.prepare(p.stopWrapping(dst), at, seen)
	if seen.shape&leftHalf != 0 {
		dst = appendCSI(dst, 2, 'X') // erases both columns, for a terminal that fills only one
	}
	p.cursor.x = lost
	return frame.appendGlyph(dst, seen)
}

// prepare brings the cursor and the pen to where a seen cell can be drawn.
func (p *Painter) prepare(dst []byte, at cursor, seen Cell) []byte {
	pen := seen.pen(p.pen)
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
