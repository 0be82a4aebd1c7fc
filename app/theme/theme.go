package theme

import (
	"sync"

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
	Filled                bool // blocks are drawn in reverse video
	Colourless            bool
	ASCII                 bool
	plainGlyphs           bool // only solid areas get a piece's colour
}

var (
	filled   = Glyphs{Block: pair("  "), Penalty: pair("  "), Ghost: pair("▒▒"), Filled: true}
	shaded   = Glyphs{Block: pair("██"), Penalty: pair("▒▒"), Ghost: pair("░░")}
	brackets = Glyphs{Block: pair("[]"), Penalty: pair("▒▒"), Ghost: pair("::")}
	ascii    = Glyphs{Block: pair("[]"), Penalty: pair("##"), Ghost: pair("::"), ASCII: true}
)

func pair(columns string) [2]rune { return [2]rune([]rune(columns)) }

// scheme defines a theme. Its colours are in hex, and are adjusted for each terminal.
type scheme struct {
	cells  string // I, S, Z, J, L, T, O and Penalty
	text   string // Accent, Gold, Danger and Good
	glyphs Glyphs
}

var schemes = map[profile.Theme]scheme{
	profile.Neon:   {"22c7e6 4fd16b f5506b 4d7dfb fb8a14 b565f5 f5cd2f 74748a", "bc69ff e5a000 ff5258 32b468", filled},
	profile.Pastel: {"7fd4dc 9bd494 ee8fa5 87b0f0 f5b183 dca0ec ebdc7c 868690", "d274db c99637 f76d8b 54b084", filled},
	profile.Retro:  {"20a848 20a848 20a848 20a848 20a848 20a848 20a848 7c8c80", "23b34f c09600 f76431 23b34f", brackets},
	// Okabe and Ito's colours, which differ in lightness as well as in hue.
	profile.Colorblind: {"56b4e9 009e73 d55e00 0072b2 e69f00 cc79a7 e8dc34 7c7c7c", "36a3ed ce9c00 f35b00 00b483", filled},
	profile.ASCII:      {"0fa0a8 2c9e4b e5484d 4d7dfb d9731a c055e0 a89c00 808080", "bc69ff e5a000 ff5258 32b468", ascii},
}

type lookKey struct {
	theme      profile.Theme
	depth      colorprofile.Profile
	background Background
}

// looks are few and never change, so all of a host's visitors share them.
var looks = struct {
	sync.Mutex
	cache map[lookKey]*Look
}{cache: map[lookKey]*Look{}}

// For gives the look of a theme on a terminal.
func For(name profile.Theme, depth colorprofile.Profile, background Background) *Look {
	looks.Lock()
	defer looks.Unlock()
	key := lookKey{name, depth, background}
	if looks.cache[key] == nil {
		looks.cache[key] = schemes[name].look(depth, background)
	}
	return looks.cache[key]
}

func (s scheme) look(depth colorprofile.Profile, background Background) *Look {
	look := &Look{Glyphs: s.glyphs, Palette: canvas.NewPalette(depth, s.colours(depth, background))}
	switch {
	case depth < colorprofile.ANSI:
		if look.Filled {
			look.Glyphs = shaded
		}
		look.Colourless = true
	case depth == colorprofile.ANSI && background != Dark:
		// On white, the basic yellow, cyan and green show only as solid blocks.
		look.Filled, look.plainGlyphs = true, true
	}
	look.Sprites = look.sprites()
	return look
}
