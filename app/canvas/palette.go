package canvas

import (
	"image/color"
	"math"
	"slices"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Palette gives inks their colours on one kind of terminal. It never changes,
// so any number of goroutines may share it.
type Palette struct {
	alike [math.MaxUint8 + 1]Ink // for each ink, its place in codes: inks that look alike share one
	codes []colourCodes
}

// colourCodes are SGR parameters, each with its separator.
type colourCodes struct{ fg, bg string }

// NewPalette reduces colours, which are listed by ink, to what the profile can
// show. Ink 0, and any ink with a nil entry or none, is the terminal's own colour.
func NewPalette(profile colorprofile.Profile, colours []color.Color) *Palette {
	p := &Palette{codes: []colourCodes{codesOf(nil)}}
	for ink := 1; ink < min(len(colours), len(p.alike)); ink++ {
		if colours[ink] == nil {
			continue
		}
		codes := codesOf(profile.Convert(colours[ink]))
		if !slices.Contains(p.codes, codes) {
			p.codes = append(p.codes, codes)
		}
		p.alike[ink] = Ink(slices.Index(p.codes, codes))
	}
	return p
}

func codesOf(c color.Color) colourCodes {
	params := ansi.Style{}.ForegroundColor(c).BackgroundColor(c)
	return colourCodes{fg: params[0] + ";", bg: params[1] + ";"}
}

// appendChange appends the shortest escape between two styles of visible cells:
// either the parts that differ, or a reset and the parts that are set.
func (p *Palette) appendChange(dst []byte, from, to Style) []byte {
	switch to {
	case from:
		return dst
	case Style{}:
		return append(dst, ansi.ResetStyle...)
	}
	dst = append(dst, csi...)
	start := len(dst)
	dst = p.appendParams(dst, from, to)
	if from.Attr&^to.Attr != 0 || to.FG == 0 || to.BG == 0 {
		second := len(dst)
		dst = keepShorter(p.appendParams(append(dst, "0;"...), Style{}, to), start, second)
	}
	dst[len(dst)-1] = 'm'
	return dst
}

// changeCost is about the length of appendChange's escape.
func (p *Palette) changeCost(from, to Style) int {
	if from == to {
		return 0
	}
	cost := len(csi)
	if from.Attr != to.Attr {
		cost += len("7;")
	}
	if from.FG != to.FG {
		cost += len(p.codes[to.FG].fg)
	}
	if from.BG != to.BG {
		cost += len(p.codes[to.BG].bg)
	}
	return cost
}

var attrCodes = [...]struct {
	attr    Attr
	on, off string
}{{Bold, "1;", "22;"}, {Reverse, "7;", "27;"}}

func (p *Palette) appendParams(dst []byte, from, to Style) []byte {
	if from.Attr != to.Attr {
		for _, codes := range attrCodes {
			switch {
			case to.Attr&^from.Attr&codes.attr != 0:
				dst = append(dst, codes.on...)
			case from.Attr&^to.Attr&codes.attr != 0:
				dst = append(dst, codes.off...)
			}
		}
	}
	if from.FG != to.FG {
		dst = append(dst, p.codes[to.FG].fg...)
	}
	if from.BG != to.BG {
		dst = append(dst, p.codes[to.BG].bg...)
	}
	return dst
}
