package theme

import (
	"image/color"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
)

// Background is what is known of the terminal's background.
type Background uint8

// Many terminals never say, so the colours for Unknown read on both.
const (
	Unknown Background = iota
	Dark
	Light
)

// Look is a theme, as one terminal can show it.
type Look struct {
	Palette *canvas.Palette
	Glyphs
	Sprites Sprites
}

// Glyphs are the two columns of each kind of cell.
type Glyphs struct {
	Block, Penalty, Ghost [2]rune
	Filled                bool // blocks are blanks in reverse video, not glyphs
	Colourless            bool
	ASCII                 bool
}

// scheme is a theme's colours, in hex: i s z j l t o and penalty; then accent,
// gold, danger and good, in tones that read on black and on white.
type scheme struct {
	cells, text string
	glyphs      Glyphs
}

var (
	filled   = Glyphs{Block: pair("  "), Penalty: pair("  "), Ghost: pair("░░"), Filled: true}
	shaded   = Glyphs{Block: pair("██"), Penalty: pair("▒▒"), Ghost: pair("░░")}
	brackets = Glyphs{Block: pair("[]"), Penalty: pair("▒▒"), Ghost: pair("::")}
	ascii    = Glyphs{Block: pair("[]"), Penalty: pair("##"), Ghost: pair("::"), ASCII: true}
)

var schemes = map[profile.Theme]scheme{
	profile.Neon:   {"22c7e6 4fd16b f5506b 4d7dfb fb8a14 b565f5 f5cd2f 74748a", "a55cf0 c98a00 e5484d 2c9e5b", filled},
	profile.Pastel: {"7fd4dc 9bd494 ee97a5 8fa8f0 f5b183 c6a0ec ebd47c 9696a8", "b866c0 b08430 d9607a 4a9a74", filled},
	profile.Retro:  {"20a848 20a848 20a848 20a848 20a848 20a848 20a848 5c8c68", "1f9d45 a88400 d9582b 1f9d45", brackets},
	// Okabe and Ito's colours, which differ in lightness as well as in hue.
	profile.Colorblind: {"56b4e9 009e73 d55e00 0072b2 e69f00 cc79a7 e8dc34 7c7c7c", "2f8fd0 b58000 d55e00 009e73", filled},
	profile.ASCII:      {"0f9cb8 2c9e5b e5484d 4d7dfb d9731a a55cf0 b08c00 80808c", "a55cf0 c98a00 e5484d 2c9e5b", ascii},
}

// greys are Dim, Line and Grid.
var greys = map[Background]string{
	Unknown: "80808c 767684 74747e",
	Dark:    "8e8e9e 5a5a6c 3c3c48",
	Light:   "686874 9c9ca8 c8c8d0",
}

// sixteen is every theme on a terminal of 16 colours, where the nearest
// colours would make two pieces alike. Dim keeps the terminal's own colour.
var sixteen = []color.Color{
	nil, lipgloss.Cyan, lipgloss.Green, lipgloss.Red, lipgloss.Blue, lipgloss.Yellow, lipgloss.Magenta, lipgloss.BrightYellow,
	lipgloss.White, nil, nil, lipgloss.BrightBlack, lipgloss.Magenta, lipgloss.Yellow, lipgloss.Red, lipgloss.Green,
}

type terminal struct {
	theme      profile.Theme
	colours    colorprofile.Profile
	background Background
}

// looks are few and never change, so all of a host's visitors share them.
var looks = struct {
	sync.Mutex
	made map[terminal]*Look
}{made: map[terminal]*Look{}}

// For gives the look of a theme on a terminal.
func For(name profile.Theme, colours colorprofile.Profile, background Background) *Look {
	looks.Lock()
	defer looks.Unlock()
	key := terminal{name, colours, background}
	if looks.made[key] == nil {
		looks.made[key] = newLook(name, colours, background)
	}
	return looks.made[key]
}

func newLook(name profile.Theme, colours colorprofile.Profile, background Background) *Look {
	scheme := schemes[name]
	look := &Look{Glyphs: scheme.glyphs}
	switch {
	case colours == colorprofile.ANSI:
		look.Palette = canvas.NewPalette(colours, sixteen)
	case colours < colorprofile.ANSI:
		look.Palette = canvas.NewPalette(colours, nil)
		if look.Filled {
			look.Glyphs = shaded
		}
		look.Colourless = true
	default:
		look.Palette = canvas.NewPalette(colours, scheme.colours(background))
	}
	// A quarter of yellow is lost on white.
	if look.Filled && background != Dark {
		look.Ghost = pair("▒▒")
	}
	look.Sprites = look.sprites()
	return look
}

func (s scheme) colours(background Background) []color.Color {
	colours := make([]color.Color, 1, inks)
	for hex := range strings.FieldsSeq(s.cells + " " + greys[background] + " " + s.text) {
		colours = append(colours, lipgloss.Color("#"+hex))
	}
	// The dots are too small to show a tint, and every move sends their colour.
	colours[Grid] = colorprofile.ANSI256.Convert(colours[Grid])
	for ink := Accent; ink < inks; ink++ {
		switch background {
		case Dark:
			colours[ink] = lipgloss.Lighten(colours[ink], 0.14)
		case Light:
			colours[ink] = lipgloss.Darken(colours[ink], 0.14)
		}
	}
	return colours
}

func pair(columns string) [2]rune { return [2]rune([]rune(columns)) }
