package theme

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/lolgrid/lolgrid/engine"
)

// A terminal of 16 colours has one set of them for every theme, listed by ink, because
// the nearest colours would make two pieces alike. Nil is the terminal's own text colour.
var (
	basicOnDark = []color.Color{
		1: ansi.Cyan, ansi.Green, ansi.BrightRed, ansi.BrightBlue, ansi.Yellow, ansi.BrightMagenta, ansi.BrightYellow, ansi.White,
		Grid: ansi.BrightBlack, Accent: ansi.BrightMagenta, Gold: ansi.Yellow, Danger: ansi.BrightRed, Good: ansi.Green,
	}
	// Only red and magenta can be read on both black and white, and bright yellow cannot even be seen.
	basicOnAny = []color.Color{
		1: ansi.Cyan, ansi.Green, ansi.Red, ansi.BrightBlue, ansi.Yellow, ansi.Magenta, nil, ansi.BrightBlack,
		Line: ansi.BrightBlack, Grid: ansi.BrightBlack, Accent: ansi.BrightMagenta, Danger: ansi.BrightRed,
	}
)

// luminanceRange is a range of relative luminance, from 0 for black to 1 for white.
type luminanceRange struct{ min, max float64 }

// backgrounds says what shows well on each background. The text ranges give
// a WCAG contrast of 4.5 on a known background, and of 3 on an unknown one.
var backgrounds = map[Background]struct {
	text, blocks luminanceRange
	greys        string // Dim, Line and Grid
}{
	Unknown: {luminanceRange{0.17, 0.27}, luminanceRange{0.1, 0.59}, "808080 767684 767676"},
	Dark:    {luminanceRange{0.27, 1}, luminanceRange{0.1, 1}, "94949c 5a5a6c 3a3a3a"},
	Light:   {luminanceRange{0, 0.16}, luminanceRange{0, 0.5}, "68686c 9c9ca8 c6c6c6"},
}

// colours lists the scheme's colours by ink.
func (s scheme) colours(depth colorprofile.Profile, background Background) []color.Color {
	switch {
	case depth < colorprofile.ANSI:
		return nil
	case depth == colorprofile.ANSI && background == Dark:
		return completeBasic(basicOnDark)
	case depth == colorprofile.ANSI:
		return completeBasic(basicOnAny)
	}
	on := backgrounds[background]
	cells, cellRange := parseHex(s.cells), on.text
	if s.glyphs.Filled {
		cellRange = on.blocks
		darkenTogether(cells, cellRange.max)
	}
	greys := parseHex(on.greys)
	return slices.Concat(
		[]color.Color{nil},
		cellRange.fit(depth, cells),
		cellRange.fit(depth, cellRange.shades(cells[:engine.O])),
		on.text.fit(depth, greys[:1]),
		luminanceRange{0, 1}.fit(depth, greys[1:2]),
		// Every move redraws some of the grid, and an indexed colour takes fewer bytes.
		luminanceRange{0, 1}.fit(colorprofile.ANSI256, greys[2:]),
		on.text.fit(depth, parseHex(s.text)),
		on.text.fit(depth, ofTeams(parseHex(s.cells))),
	)
}

// completeBasic gives a piece's second shade and its team the piece's own colour, as 16 colours have none to spare.
func completeBasic(basic []color.Color) []color.Color {
	colours, pieces := make([]color.Color, teams), basic[engine.I:engine.O+1]
	copy(colours, basic)
	copy(colours[engine.I.Shaded():], pieces)
	return slices.Concat(colours, ofTeams(pieces))
}

// ofTeams picks the teams' colours from those of the pieces.
func ofTeams[C any](pieces []C) (colours []C) {
	for _, cell := range teamCells {
		colours = append(colours, pieces[cell-engine.I])
	}
	return colours
}

// shades makes each colour darker, or lighter if the range has no room for that.
func (r luminanceRange) shades(colours []colorful.Color) []colorful.Color {
	const factor = 0.6
	shades := make([]colorful.Color, len(colours))
	for i, c := range colours {
		shades[i] = scale(c, factor)
		if luminance(shades[i]) < r.min {
			shades[i] = scale(c, 1/factor)
		}
	}
	return shades
}

func parseHex(list string) (colours []colorful.Color) {
	for hex := range strings.FieldsSeq(list) {
		colours = append(colours, toColorful(ansi.XParseColor("#"+hex)))
	}
	return colours
}

func toColorful(c color.Color) colorful.Color {
	converted, _ := colorful.MakeColor(c) // fails only for a transparent colour
	return converted
}

func luminance(c colorful.Color) float64 {
	_, y, _ := c.Xyz()
	return y
}

// scale multiplies a colour's luminance and keeps its hue.
func scale(c colorful.Color, factor float64) colorful.Color {
	r, g, b := c.LinearRgb()
	return colorful.LinearRgb(r*factor, g*factor, b*factor).Clamped()
}

// darkenTogether brings the lightest colour down to the limit, and the others by the same
// factor. Colour-blind players tell pieces apart by their differences in lightness.
func darkenTogether(colours []colorful.Color, limit float64) {
	lightest := limit
	for _, c := range colours {
		lightest = max(lightest, luminance(c))
	}
	for i, c := range colours {
		colours[i] = scale(c, limit/lightest)
	}
}

// fit gives, for each colour, the nearest one in the range that the terminal can show.
func (r luminanceRange) fit(depth colorprofile.Profile, colours []colorful.Color) []color.Color {
	fitted := make([]color.Color, len(colours))
	for i, c := range colours {
		c = scale(c, min(max(luminance(c), r.min), r.max)/luminance(c))
		fitted[i] = c
		if depth == colorprofile.ANSI256 {
			fitted[i] = r.nearestIndexed(c)
		}
	}
	return fitted
}

// nearestIndexed replaces ansi.Convert256, which turns some pale colours grey.
// It leaves out the first 16 colours, because each terminal has its own.
func (r luminanceRange) nearestIndexed(want colorful.Color) color.Color {
	var candidates []color.Color
	for index := 16; index < 256; index++ {
		c := ansi.IndexedColor(index)
		if l := luminance(toColorful(c)); r.min <= l && l <= r.max {
			candidates = append(candidates, c)
		}
	}
	return slices.MinFunc(candidates, func(a, b color.Color) int {
		return cmp.Compare(want.DistanceCIEDE2000(toColorful(a)), want.DistanceCIEDE2000(toColorful(b)))
	})
}
