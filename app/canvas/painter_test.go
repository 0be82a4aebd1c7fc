package canvas

import (
	"cmp"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

var (
	profiles = []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII}
	glyphs   = []string{" ", " ", " ", "a", "b", "·", "░", "猫", "犬", "👍🏽", "é\u0323", "🇳🇴"}
)

// scene is a random drawing that changes a little from frame to frame.
type scene struct {
	random  *rand.Rand
	profile colorprofile.Profile
	marks   []mark
}

type mark struct {
	cursor
	glyph string
	style Style
}

// change adds a run of glyphs and takes some away.
func (s *scene) change(width, height int) {
	r := s.random
	for range r.IntN(6) {
		at, style := cursor{r.IntN(width), r.IntN(height)}, Style{}
		if r.IntN(4) > 0 {
			style = Style{FG: Ink(r.IntN(9)), BG: Ink(r.IntN(9) * r.IntN(2)), Attr: Attr(r.IntN(4) * r.IntN(2))}
		}
		for range 1 + r.IntN(8) {
			glyph := glyphs[r.IntN(len(glyphs))]
			s.marks = append(s.marks, mark{at, glyph, style})
			at.x += ansi.StringWidth(glyph)
		}
	}
	s.marks = s.marks[r.IntN(len(s.marks)/5+1):]
}

func (s *scene) colour(ink Ink) color.Color {
	if int(ink) >= len(colours) || colours[ink] == nil {
		return nil
	}
	return s.profile.Convert(colours[ink])
}

// draw draws the marks on the canvas and, cell by cell, on a plain grid of marks.
func (s *scene) draw(c *Canvas, width, height int) map[cursor]mark {
	c.Widths = ansi.GraphemeWidth // as the emulator measures
	c.Reset(width, height)
	want := make(map[cursor]mark)
	for _, m := range s.marks {
		end := c.Text(m.x, m.y, m.glyph, m.style)
		if end > width {
			m.glyph = " "
		}
		for x := m.x; x < end; x++ {
			want[cursor{x, m.y}] = m
		}
	}
	for at, m := range want {
		if ansi.StringWidth(m.glyph) == 2 && (want[m.cursor] != m || want[cursor{m.x + 1, m.y}] != m) {
			defer func() { want[at] = mark{at, " ", m.style} }()
		}
	}
	return want
}

func (s *scene) check(t *testing.T, term *vt.Emulator, want map[cursor]mark) {
	t.Helper()
	for y := range term.Height() {
		for x := range term.Width() {
			m, drawn := want[cursor{x, y}]
			if drawn && m.x != x {
				continue
			}
			got, glyph := term.CellAt(x, y), cmp.Or(m.glyph, " ")
			attr := styleOf(got.Style).Attr
			ok := got.Content == glyph && sameColour(got.Style.Bg, s.colour(m.style.BG)) && (attr^m.style.Attr)&Reverse == 0
			if glyph != " " || attr&Reverse != 0 {
				ok = ok && attr == m.style.Attr && sameColour(got.Style.Fg, s.colour(m.style.FG))
			}
			if !ok {
				t.Fatalf("cell %d,%d is %+v, want %+v, in\n%s", x, y, got, m, term)
			}
		}
	}
}

func sameColour(a, b color.Color) bool {
	return (&uv.Style{Fg: a}).Equal(&uv.Style{Fg: b})
}

func write(t *testing.T, term *vt.Emulator, text string) {
	t.Helper()
	if _, err := term.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func TestRandomFramesOnAnEmulatedTerminal(t *testing.T) {
	var (
		frame   Canvas
		painter Painter
		palette *Palette
	)
	painted, printed := vt.NewEmulator(1, 1), vt.NewEmulator(1, 1)
	s := scene{random: rand.New(rand.NewPCG(1, 2))}
	for step := range 1500 {
		if step%25 == 0 {
			painted.Resize(1+s.random.IntN(45), 1+s.random.IntN(12))
			printed.Resize(painted.Width(), painted.Height())
		}
		if step%60 == 0 {
			s.profile = profiles[step/60%len(profiles)]
			palette = NewPalette(s.profile, colours)
		}
		s.change(painted.Width(), painted.Height())
		want := s.draw(&frame, painted.Width(), painted.Height())

		// The client's terminal driver adds a carriage return to each line feed.
		write(t, painted, strings.ReplaceAll(string(painter.Paint(nil, &frame, palette)), "\n", "\r\n"))
		s.check(t, painted, want)
		if again := painter.Paint(nil, &frame, palette); len(again) > 0 {
			t.Fatalf("the same frame again took %q", again)
		}
		if step%5 == 0 {
			write(t, printed, "\x1b[H\x1b[2J"+strings.ReplaceAll(frame.String(palette), "\n", "\r\n"))
			s.check(t, printed, want)
		}
	}
}

func TestTerminalThatDisagreesOnAWidthShiftsNothing(t *testing.T) {
	for _, theirs := range []string{"?", "????"} {
		var painter Painter
		term := vt.NewEmulator(12, 2)
		for _, text := range []string{"xxabcdefghxx", "👍🏽abcdefgh👍🏽"} {
			c := sized(12, 2)
			c.Widths = ansi.GraphemeWidth
			c.Text(0, 0, "top", Style{})
			c.Text(0, 1, text, Style{})
			write(t, term, strings.ReplaceAll(string(painter.Paint(nil, c, colourless)), "👍🏽", theirs))
		}
		half := (theirs + " ")[:2]
		if got, want := term.String(), strings.TrimSpace("top\n"+half+"abcdefgh"+half); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRepaintSkipsBlanksAndGuardsTheLastCell(t *testing.T) {
	c := sized(80, 24)
	c.Text(0, 3, "      ", Style{FG: 1, Attr: Bold})
	c.Set(79, 23, 'x', Style{})
	got := string(new(Painter).Paint(nil, c, NewPalette(colorprofile.ANSI256, colours)))
	if want := "\x1b[m\x1b[H\x1b[2J\x1b[24;80H\x1b[?7lx\x1b[?7h"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEmojiThatLosesAPartIsPaintedAgain(t *testing.T) {
	for before, after := range map[string]string{"👨\u200d👩\u200d👧": "👨\u200d👩\u200d", "👨🏽": "👨"} {
		var painter Painter
		var got string
		for _, text := range []string{before, after} {
			c := sized(12, 1)
			c.Text(0, 0, text, Style{})
			got = string(painter.Paint(nil, c, colourless))
		}
		if !strings.Contains(got, "👨") || strings.Contains(got, zeroWidthJoiner) {
			t.Errorf("from %q to %q took %q", before, after, got)
		}
	}
}

func TestMoveTakesFewBytesAndNoAllocation(t *testing.T) {
	var (
		painter Painter
		out     []byte
		frame   Canvas
		step    int
	)
	palette := NewPalette(colorprofile.ANSI256, colours)
	move := func() {
		step++
		drawGame(&frame, 80, 24, step%2)
		frame.Text(0, 0, "猫 👍🏽", Style{})
		out = painter.Paint(out[:0], &frame, palette)
	}
	if allocs := testing.AllocsPerRun(10, move); allocs > 0 || len(out) >= 120 {
		t.Errorf("a move took %v allocations and %d bytes: %q", allocs, len(out), out)
	}
}
