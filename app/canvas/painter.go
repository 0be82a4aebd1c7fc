package canvas

import (
	"bytes"
	"math"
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

// stroke is a run of narrow cells that one pen can draw.
type stroke struct {
	cursor
	end    int
	sample cell // a cell of the run: one that is not blank, if it has any
}

// maxStrokes is how many strokes are put in order together. A piece and its
// ghost that move make at most 16.
const maxStrokes = 16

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
func sameCells(a, b []cell) bool {
	const chunk = 40
	for ; len(a) >= chunk; a, b = a[chunk:], b[chunk:] {
		if *(*[chunk]cell)(a) != *(*[chunk]cell)(b) {
			return false
		}
	}
	return slices.Equal(a, b)
}

func (p *Painter) paintRow(dst []byte, frame *Canvas, y int) []byte {
	row, old := frame.row(y), p.shown.row(y)
	end := frame.rowEnd(y, p.palette)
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
func (p *Painter) paintDoubtful(dst []byte, frame *Canvas, at cursor, seen cell) []byte {
	dst = p.prepare(p.stopWrapping(dst), at, seen)
	if seen.shape&leftHalf != 0 {
		dst = appendCSI(dst, 2, 'X') // erases both columns, for a terminal that fills only one
	}
	p.cursor.x = lost
	return frame.appendGlyph(dst, seen)
}

// queue adds a narrow cell to the last stroke, or starts another.
func (p *Painter) queue(dst []byte, frame *Canvas, at cursor, seen cell) []byte {
	if n := len(p.strokes); n > 0 && p.strokes[n-1].extend(frame, p.palette, at, seen) {
		return dst
	}
	if len(p.strokes) == maxStrokes {
		dst = p.flush(dst, frame)
	}
	p.strokes = append(p.strokes, stroke{cursor: at, end: at.x + 1, sample: seen})
	return dst
}

// extend takes in a cell if the stroke's pen can draw it, along with the few
// cells before it that are shorter to draw again than to jump.
func (s *stroke) extend(frame *Canvas, palette *Palette, at cursor, seen cell) bool {
	if at.y != s.y || at.x-s.end > len(csi+"C") {
		return false
	}
	sample := s.sample
	for x := s.end; x <= at.x; x++ {
		next := seen
		if x < at.x {
			if next = frame.seen(x, at.y, palette); next.shape != 0 || next.code >= utf8.RuneSelf {
				return false
			}
		}
		if sample.blank() {
			sample, next = next, sample
		}
		if next.pen(sample.style) != sample.style {
			return false
		}
	}
	s.end, s.sample = at.x+1, sample
	return true
}

// flush draws the waiting strokes, always taking the one that costs the fewest
// bytes to begin. A colour costs more than a jump, so like colours go together.
func (p *Painter) flush(dst []byte, frame *Canvas) []byte {
	for len(p.strokes) > 0 {
		start, cheapest, least := len(dst), 0, math.MaxInt
		for i, s := range p.strokes {
			dst = p.palette.appendChange(dst, p.pen, s.sample.pen(p.pen))
			if len(dst)-start < least {
				dst = p.cursor.appendMove(dst, s.cursor)
			}
			if cost := len(dst) - start; cost < least {
				cheapest, least = i, cost
			}
			dst = dst[:start]
		}
		dst = p.paintStroke(dst, frame, p.strokes[cheapest])
		p.strokes = slices.Delete(p.strokes, cheapest, cheapest+1)
	}
	return dst
}

func (p *Painter) paintStroke(dst []byte, frame *Canvas, s stroke) []byte {
	dst = p.prepare(dst, s.cursor, s.sample)
	p.cursor.x = s.end
	if s.end == frame.width {
		p.cursor.x = lost
		if s.y == frame.height-1 {
			dst = p.stopWrapping(dst) // some terminals scroll as soon as the last cell is filled
		}
	}
	for x := s.x; x < s.end; x++ {
		dst = frame.appendGlyph(dst, frame.seen(x, s.y, p.palette))
	}
	return dst
}

// prepare brings the cursor and the pen to where a seen cell can be drawn.
func (p *Painter) prepare(dst []byte, at cursor, seen cell) []byte {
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
