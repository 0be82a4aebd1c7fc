package theme_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

const (
	minTextContrast   = 4.5 // WCAG's level for body text
	minSymbolContrast = 3   // its level for bold text and symbols
	minBlockContrast  = 1.6 // a solid area also stands out by its hue
	minDistance       = 10  // between two colours with different meanings
	minChroma         = 0.15
)

var cellNames = map[engine.Cell]string{
	engine.I: "I", engine.S: "S", engine.Z: "Z", engine.J: "J", engine.L: "L", engine.T: "T", engine.O: "O", engine.Penalty: "penalty",
}

// block is the colour of a cell on a board, and whether the colour fills the cell.
func (d display) block(cell engine.Cell) (c colorful.Color, solid bool) {
	s := d.show(d.Sprites.Full[cell][0])
	if s.bg != hex(d.bg) {
		return s.bg, true
	}
	return s.fg, false
}

func (d display) ink(ink canvas.Ink) colorful.Color {
	return d.show(canvas.Narrow('x', canvas.Style{FG: ink})).fg
}

func TestTextIsReadable(t *testing.T) {
	styles := map[string]canvas.Style{
		"Quiet": theme.Quiet, "Title": theme.Title, "Chosen": theme.Chosen,
		"Bright": theme.Bright, "Alarm": theme.Alarm, "Success": theme.Success,
	}
	forEachDisplay(t, func(t *testing.T, d display) {
		want := minTextContrast
		if d.told == theme.Unknown || d.depth == colorprofile.ANSI {
			want = minSymbolContrast // no colour does better on every terminal
		}
		all := maps.Clone(styles)
		for team := 1; team <= 8 && d.depth > colorprofile.ANSI; team++ {
			all[fmt.Sprint("team ", team)] = theme.Team(team)
		}
		for name, style := range all {
			s := d.show(canvas.Narrow('x', style))
			if got := contrast(s.fg, s.bg); got < want {
				t.Errorf("%s is %s on %s: contrast %.1f, want %.1f", name, s.fg.Hex(), s.bg.Hex(), got, want)
			}
		}
		if got := contrast(d.ink(theme.Line), hex(d.bg)); got < 2 {
			t.Errorf("frames have contrast %.1f", got)
		}
	})
}

func TestPiecesStandOutFromTheBackground(t *testing.T) {
	forEachDisplay(t, func(t *testing.T, d display) {
		for cell, name := range cellNames {
			c, solid := d.block(cell)
			want := float64(minSymbolContrast)
			if solid {
				want = minBlockContrast
			}
			if got := contrast(c, hex(d.bg)); got < want {
				t.Errorf("%s is %s on #%s: contrast %.1f, want %.1f", name, c.Hex(), d.bg, got, want)
			}
		}
	})
}

func TestPiecesDiffer(t *testing.T) {
	forEachDisplay(t, func(t *testing.T, d display) {
		oneColour := d.Colourless || d.theme == profile.Retro
		if oneColour {
			if d.Block == d.Penalty {
				t.Error("penalty lines look like pieces")
			}
			return
		}
		for a := engine.I; a <= engine.Penalty; a++ {
			for b := engine.I; b < a; b++ {
				x, _ := d.block(a)
				y, _ := d.block(b)
				if got := distance(x, y); got < minDistance {
					t.Errorf("%s is %s and %s is %s: distance %.1f", cellNames[a], x.Hex(), cellNames[b], y.Hex(), got)
				}
			}
		}
	})
}

func TestColoursDoNotTurnGrey(t *testing.T) {
	forEachDisplay(t, func(t *testing.T, d display) {
		if d.Colourless {
			return
		}
		coloured := map[string]colorful.Color{"Accent": d.ink(theme.Accent), "Danger": d.ink(theme.Danger)}
		if d.depth > colorprofile.ANSI {
			coloured["Gold"], coloured["Good"] = d.ink(theme.Gold), d.ink(theme.Good)
			for piece := engine.I; piece <= engine.O; piece++ {
				coloured[cellNames[piece]], _ = d.block(piece)
			}
		}
		for name, c := range coloured {
			if _, chroma, _ := c.Hcl(); chroma < minChroma {
				t.Errorf("%s is grey: %s", name, c.Hex())
			}
		}
		if got := distance(d.ink(theme.Gold), d.ink(theme.Danger)); got < minDistance {
			t.Errorf("attacks sent and received look alike: distance %.1f", got)
		}
	})
}

func TestSmallBoardsShowBothHalvesOfACell(t *testing.T) {
	forEachDisplay(t, func(t *testing.T, d display) {
		for top := range cellNames {
			for bottom := range cellNames {
				s := d.show(d.Sprites.Half[top][bottom])
				if s.fg == hex(d.bg) || strings.ContainsAny(s.glyph, "▀▄") && s.bg == hex(d.bg) {
					t.Errorf("%s above %s leaves a hole", cellNames[top], cellNames[bottom])
				}
				if d.ASCII && contrast(s.fg, s.bg) < minSymbolContrast {
					t.Errorf("%s above %s is %q in %s on %s", cellNames[top], cellNames[bottom], s.glyph, s.fg.Hex(), s.bg.Hex())
				}
			}
		}
	})
}

// A ghost with gaps between its squares reads as four dots, not as a piece.
func TestGhostIsVisibleAndFillsItsSquares(t *testing.T) {
	forEachDisplay(t, func(t *testing.T, d display) {
		for piece := engine.I; piece <= engine.O; piece++ {
			for _, row := range &d.Sprites.Double {
				for _, cell := range row[theme.Ghost(piece)] {
					s := d.show(cell)
					if !strings.ContainsAny(s.glyph, "░▒:") || contrast(s.fg, s.bg) < minBlockContrast {
						t.Fatalf("the ghost of %s has %q in %s on %s", cellNames[piece], s.glyph, s.fg.Hex(), s.bg.Hex())
					}
				}
			}
		}
	})
}
