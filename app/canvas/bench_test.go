package canvas

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
)

// drawGame draws a dotted well with a T and its ghost, shifted by some columns.
func drawGame(c *Canvas, width, height, shift int) {
	c.Reset(width, height)
	left := width/2 - 10
	for y := 2; y < 22; y++ {
		c.Text(left-12, y, "lines 12", Style{Attr: Bold})
		c.Set(left-1, y, '│', Style{FG: 1})
		c.Set(left+20, y, '│', Style{FG: 1})
		for x := range 10 {
			c.Set(left+2*x+1, y, '·', Style{FG: 3})
		}
	}
	for _, at := range []cursor{{4, 0}, {3, 1}, {4, 1}, {5, 1}} {
		x := left + 2*(at.x+shift)
		c.Text(x, 4+at.y, "  ", Style{BG: 2})
		c.Text(x, 20+at.y, "░░", Style{FG: 2})
	}
}

// BenchmarkMove sends a piece that moves one column, with Painter and with
// ultraviolet's renderer. Each has its two frames drawn beforehand.
func BenchmarkMove(b *testing.B) {
	for _, size := range []cursor{{80, 24}, {200, 60}} {
		for _, profile := range []colorprofile.Profile{colorprofile.ANSI256, colorprofile.TrueColor} {
			var frames [2]Canvas
			for shift := range frames {
				drawGame(&frames[shift], size.x, size.y, shift)
			}
			palette := NewPalette(profile, colours)
			name := fmt.Sprintf("%dx%d/%s/", size.x, size.y, profile)
			b.Run(name+"painter", func(b *testing.B) {
				var (
					painter Painter
					out     []byte
				)
				alternate(b, func(frame int) int {
					out = painter.Paint(out[:0], &frames[frame], palette)
					return len(out)
				})
			})
			b.Run(name+"ultraviolet", func(b *testing.B) { alternate(b, stockRenderer(b, &frames, palette, profile)) })
		}
	}
}

func alternate(b *testing.B, send func(frame int) (bytes int)) {
	b.ReportAllocs()
	send(1)
	total := 0
	for i := 0; b.Loop(); i++ {
		total += send(i % 2)
	}
	b.ReportMetric(float64(total)/float64(b.N), "bytes/move")
}

// stockRenderer is told just which cells changed, the least work it can be given.
func stockRenderer(b *testing.B, frames *[2]Canvas, palette *Palette, profile colorprofile.Profile) func(int) int {
	width, height := frames[0].Size()
	var screens [3]uv.ScreenBuffer
	for i := range screens {
		screens[i] = uv.NewScreenBuffer(width, height)
		uv.NewStyledString(frames[i%2].String(palette)).Draw(screens[i], screens[i].Bounds())
	}
	var changed []cursor
	for i, c := range frames[0].cells {
		if c != frames[1].cells[i] {
			changed = append(changed, cursor{i % width, i / width})
		}
	}
	var out bytes.Buffer
	renderer := uv.NewTerminalRenderer(&out, []string{"TERM=xterm-256color"})
	renderer.SetColorProfile(profile)
	renderer.SetFullscreen(true)
	return func(frame int) int {
		out.Reset()
		for _, at := range changed {
			screens[2].SetCell(at.x, at.y, screens[frame].CellAt(at.x, at.y))
		}
		renderer.Render(screens[2].RenderBuffer)
		if err := renderer.Flush(); err != nil {
			b.Fatal(err)
		}
		return out.Len()
	}
}

func BenchmarkWholeFrame(b *testing.B) {
	var frame Canvas
	drawGame(&frame, 80, 24, 0)
	palette := NewPalette(colorprofile.ANSI256, colours)
	b.Run("Paint", func(b *testing.B) {
		for b.Loop() {
			new(Painter).Paint(nil, &frame, palette)
		}
	})
	b.Run("String", func(b *testing.B) {
		for b.Loop() {
			frame.String(palette)
		}
	})
}

func BenchmarkStyledTable(b *testing.B) {
	row := lipgloss.NewStyle().Foreground(Ink(2).Color()).Render("12  long cat is long") + "      1:02.345      40 lines\n"
	table := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderForeground(Ink(1).Color()).Render(strings.Repeat(row, 18))
	c := sized(80, 24)
	b.ReportAllocs()
	for b.Loop() {
		c.Styled(0, 0, table)
	}
}
