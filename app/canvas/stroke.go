package canvas

import (
	"math"
	"slices"
	"unicode/utf8"
)

// stroke is a block of narrow cells that one pen can draw.
type stroke struct {
	cursor
	end, rows int
	sample    Cell // a cell of the block: one that is not blank, if it has any
}

// maxStrokes is how many strokes are put in order together. A piece and its
// ghost that move make at most 16.
const maxStrokes = 16

// queue adds a narrow cell to the last stroke, or starts another.
func (p *Painter) queue(dst []byte, frame *Canvas, at cursor, visible Cell) []byte {
	if n := len(p.strokes); n > 0 && p.strokes[n-1].extend(frame, p.palette, at, visible) {
		return dst
	}
	if p.mergeLastStroke(); len(p.strokes) == maxStrokes {
		dst = p.flush(dst, frame)
	}
	p.strokes = append(p.strokes, stroke{cursor: at, end: at.x + 1, rows: 1, sample: visible})
	return dst
}

// extend takes in a cell if the stroke's pen can draw it, along with the few
// cells before it that are shorter to draw again than to jump.
func (s *stroke) extend(frame *Canvas, palette *Palette, at cursor, visible Cell) bool {
	if at.y != s.y || s.rows > 1 || at.x-s.end > len(csi+"C") {
		return false
	}
	longer := *s
	for x := s.end; x < at.x; x++ {
		if gap := frame.visible(x, at.y, palette); gap.shape != 0 || gap.code >= utf8.RuneSelf || !longer.include(gap) {
			return false
		}
	}
	if !longer.include(visible) {
		return false
	}
	s.end, s.sample = at.x+1, longer.sample
	return true
}

// include reports whether one pen can draw both the stroke and a cell, and takes that pen.
func (s *stroke) include(visible Cell) bool {
	sample := s.sample
	if sample.blank() {
		sample, visible = visible, sample
	}
	if visible.pen(sample.style) != sample.style {
		return false
	}
	s.sample = sample
	return true
}

// mergeLastStroke joins the last stroke to one just above it, so that a block is drawn with one pen.
func (p *Painter) mergeLastStroke() {
	last := len(p.strokes) - 1
	for i := range last {
		above, s := &p.strokes[i], p.strokes[last]
		if above.x == s.x && above.end == s.end && above.y+above.rows == s.y && above.include(s.sample) {
			above.rows, p.strokes = above.rows+s.rows, p.strokes[:last]
			return
		}
	}
}

// flush draws the waiting strokes, always taking the one that seems to cost the
// fewest bytes to begin. A colour costs more than a jump, so strokes of one colour end up together.
func (p *Painter) flush(dst []byte, frame *Canvas) []byte {
	for p.mergeLastStroke(); len(p.strokes) > 0; {
		cheapest, least := 0, math.MaxInt
		for i := range p.strokes {
			s := &p.strokes[i]
			if cost := p.palette.changeCost(p.pen, s.sample.pen(p.pen)) + p.cursor.moveCost(s.cursor); cost <= least {
				cheapest, least = i, cost
			}
		}
		for s := p.strokes[cheapest]; s.rows > 0; s.y, s.rows = s.y+1, s.rows-1 {
			dst = p.paintTopRow(dst, frame, s)
		}
		p.strokes = slices.Delete(p.strokes, cheapest, cheapest+1)
	}
	return dst
}

func (p *Painter) paintTopRow(dst []byte, frame *Canvas, s stroke) []byte {
	dst = p.prepare(dst, s.cursor, s.sample)
	if length := s.end - s.x; length >= len(csi+"4X") && frame.textEnd(s.y, s.x, s.end, p.palette) == s.x {
		return appendCSI(dst, length, 'X') // erases, and leaves the cursor above the next row
	}
	p.cursor.x = s.end
	if s.end == frame.width {
		p.cursor.x = unknownColumn
		if s.y == frame.height-1 {
			dst = p.stopWrapping(dst) // some terminals scroll as soon as the last cell is filled
		}
	}
	for x := s.x; x < s.end; x++ {
		dst = frame.appendGlyph(dst, frame.visible(x, s.y, p.palette))
	}
	return dst
}
