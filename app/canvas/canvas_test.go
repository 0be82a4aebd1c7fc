package canvas

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

var (
	colourless = NewPalette(colorprofile.ASCII, nil)
	colours    = []color.Color{
		nil, lipgloss.Color("#22c7e6"), lipgloss.Color("#b565f5"), lipgloss.Color("#3c3c48"),
		ansi.Red, ansi.IndexedColor(200), nil, lipgloss.Color("#22c7e7"),
	}
)

func sized(width, height int) *Canvas {
	c := new(Canvas)
	c.Reset(width, height)
	return c
}

func TestASCIICanvasKeepsItsColumns(t *testing.T) {
	c := sized(12, 1)
	c.ASCII = true
	c.Set(c.Text(0, 0, "é猫e\u0301я👍a", Style{}), 0, '─', Style{})
	if got, want := c.String(colourless), "e??e???a?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := string(new(Painter).Paint(nil, c, colourless)); !strings.HasSuffix(got, "e??e???a?") {
		t.Errorf("painted %q", got)
	}
}

func TestAmbiguousCharactersCanBeWide(t *testing.T) {
	c := sized(12, 1)
	c.WideAmbiguous = true
	if got := c.Text(0, 0, "aя·猫", Style{}); got != 7 {
		t.Errorf("the text took %d columns, want 7", got)
	}
}

func TestText(t *testing.T) {
	for _, tc := range []struct {
		name, under string
		x           int
		text, want  string
		next        int
	}{
		{"clips left", "", -2, "abcd", "cd", 2},
		{"clips right", "", 4, "abcd", "    ab", 8},
		{"wide", "", 0, "猫a👍", "猫a👍", 5},
		{"spacing marks", "", 0, "हिन्दी", "हिन्दी", 5},
		{"a grapheme of two cells", "", 0, "👍🏽a", "👍🏽a", 5},
		{"wide cut by the left edge", "xy", -1, "猫", " y", 1},
		{"wide cut by the right edge", "abcdef", 5, "猫", "abcde", 7},
		{"over a left half", "猫猫", 2, "a", "猫a", 3},
		{"over a right half", "猫猫", 1, "a", " a猫", 2},
		{"over two halves", "猫猫z", 1, "犬", " 犬 z", 3},
		{"combining mark", "", 0, "e\u0301x", "e\u0301x", 2},
		{"pile of marks", "", 0, "e" + strings.Repeat("\u0301", 999) + "x", "ex", 2},
		{"controls", "", 0, "a\x1b\r\n\t\x7f\u009b\u202eb", "ab", 2},
		{"not UTF-8", "", 0, "a\x9bb", "a\ufffdb", 3},
	} {
		c := sized(6, 1)
		c.Text(0, 0, tc.under, Style{})
		if next := c.Text(tc.x, 0, tc.text, Style{}); next != tc.next || c.String(colourless) != tc.want {
			t.Errorf("%s: got %q and %d, want %q and %d", tc.name, c.String(colourless), next, tc.want, tc.next)
		}
	}
}

func TestSetClipsAndHidesControls(t *testing.T) {
	c := sized(2, 2)
	for _, at := range []cursor{{-1, 1}, {2, 0}, {0, -1}, {0, 2}} {
		c.Set(at.x, at.y, 'x', Style{})
	}
	c.Set(0, 0, ansi.ESC, Style{})
	if got := c.String(colourless); got != "\n" {
		t.Errorf("got %q", got)
	}
}

func TestPutClips(t *testing.T) {
	cells := []Cell{Narrow('a', Style{}), Narrow('b', Style{}), Narrow('c', Style{})}
	for at, want := range map[cursor]string{
		{-3, 0}: "\n", {-1, 0}: "bc\n", {2, 0}: "  ab\n", {4, 0}: "\n", {0, -1}: "\n", {1, 1}: "\n abc", {0, 2}: "\n",
	} {
		c := sized(4, 2)
		c.Put(at.x, at.y, cells)
		if c.String(colourless) != want {
			t.Errorf("at %v: got %q, want %q", at, c.String(colourless), want)
		}
	}
}

func TestEveryInkSurvivesLipGloss(t *testing.T) {
	for slot := range math.MaxUint8 + 1 {
		want := Style{FG: Ink(slot), BG: Ink(math.MaxUint8 - slot), Attr: Attr(slot % 4)}
		c := sized(1, 1)
		c.Styled(0, 0, lipgloss.NewStyle().Foreground(want.FG.Color()).Background(want.BG.Color()).
			Bold(want.Attr&Bold != 0).Reverse(want.Attr&Reverse != 0).
			Render("x"))
		if got := c.cells[0]; got != (Cell{code: 'x', style: want}) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestStyledHonoursOnlySGR(t *testing.T) {
	c := sized(8, 3)
	c.Styled(1, -1, "hidden\n\x1b[2Ja\x1b]0;title\ab\x1b[>4;1mc\r\n\x1b[1md\ne\x1b[mf\nhidden\x1b[")
	if got, want := c.String(colourless), " abc\n \x1b[1md\x1b[m\n \x1b[1me\x1b[mf"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPaletteReducesColours(t *testing.T) {
	c := sized(2, 1)
	c.Set(0, 0, 'a', Style{FG: 1, Attr: Reverse})
	c.Set(1, 0, 'b', Style{FG: 4, Attr: Reverse})
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "\x1b[7;38;2;34;199;230ma\x1b[31mb\x1b[m",
		colorprofile.ANSI256:   "\x1b[7;38;5;44ma\x1b[31mb\x1b[m",
		colorprofile.ANSI:      "\x1b[7;96ma\x1b[31mb\x1b[m",
		colorprofile.ASCII:     "\x1b[7mab\x1b[m",
	} {
		if got := c.String(NewPalette(profile, colours)); got != want {
			t.Errorf("%s: got %q, want %q", profile, got, want)
		}
	}
}

func TestPlainRunesAreNarrowAndStayApart(t *testing.T) {
	for r := range rune(0x3000) {
		if _, width := ansi.FirstGraphemeCluster(string(r), ansi.GraphemeWidth); plain(r) && (width != 1 || ansi.StringWidth(string([]rune{r, r, '·'})) != 3) {
			t.Errorf("%q is not plain", r)
		}
	}
}
