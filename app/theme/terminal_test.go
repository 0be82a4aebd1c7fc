package theme_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
)

// The default 16 colours of real terminals.
const (
	xterm    = "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
	vga      = "000000 aa0000 00aa00 aa5500 0000aa aa00aa 00aaaa aaaaaa 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff"
	putty    = "000000 bb0000 00bb00 bbbb00 0000bb bb00bb 00bbbb bbbbbb 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff"
	tango    = "2e3436 cc0000 4e9a06 c4a000 3465a4 75507b 06989a d3d7cf 555753 ef2929 8ae234 fce94f 729fcf ad7fa8 34e2e2 eeeeec"
	campbell = "0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc 767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2"
	apple    = "000000 990000 00a600 999900 0000b2 b200b2 00a6b2 bfbfbf 666666 e50000 00d900 e5e500 0000ff e500e5 00e5e5 e5e5e5"
)

type terminal struct {
	name       string
	background theme.Background
	fg, bg     string
	basic      string
}

var terminals = []terminal{
	{"xterm", theme.Light, "000000", "ffffff", xterm},
	{"xterm-reversed", theme.Dark, "ffffff", "000000", xterm},
	{"linux", theme.Dark, "aaaaaa", "000000", vga},
	{"putty", theme.Dark, "bbbbbb", "000000", putty},
	{"ubuntu", theme.Dark, "ffffff", "300a24", tango},
	{"gnome-light", theme.Light, "171421", "ffffff", tango},
	{"windows", theme.Dark, "cccccc", "0c0c0c", campbell},
	{"macos", theme.Light, "000000", "ffffff", apple},
}

// display is one look on one terminal.
type display struct {
	*theme.Look
	terminal
	theme profile.Theme
	depth colorprofile.Profile
	told  theme.Background // what lolgrid knows of the background
}

func forEachDisplay(t *testing.T, check func(*testing.T, display)) {
	for _, name := range profile.Themes {
		for _, depth := range []colorprofile.Profile{colorprofile.ASCII, colorprofile.ANSI, colorprofile.ANSI256, colorprofile.TrueColor} {
			for _, term := range terminals {
				for label, told := range map[string]theme.Background{"known": term.background, "unknown": theme.Unknown} {
					t.Run(fmt.Sprintf("%s/%s/%s/%s", name, depth, term.name, label), func(t *testing.T) {
						check(t, display{theme.For(name, depth, told), term, name, depth, told})
					})
				}
			}
		}
	}
}

// shown is a cell as the eye sees it.
type shown struct {
	glyph  string
	fg, bg colorful.Color
}

// show reads a cell back from the escape codes that the terminal would be sent.
func (d display) show(cell canvas.Cell) shown {
	var c canvas.Canvas
	c.Reset(1, 1)
	c.Put(0, 0, []canvas.Cell{cell})
	screen := uv.NewScreenBuffer(1, 1)
	uv.NewStyledString(c.String(d.Palette)).Draw(screen, screen.Bounds())
	got := screen.CellAt(0, 0)
	s := shown{got.Content, d.resolve(got.Style.Fg, d.fg), d.resolve(got.Style.Bg, d.bg)}
	if got.Style.Attrs&uv.AttrReverse != 0 {
		s.fg, s.bg = s.bg, s.fg
	}
	return s
}

func (d display) resolve(c color.Color, otherwise string) colorful.Color {
	switch c := c.(type) {
	case nil:
		return hex(otherwise)
	case ansi.BasicColor:
		return hex(strings.Fields(d.basic)[c])
	}
	resolved, _ := colorful.MakeColor(c)
	return resolved
}

func hex(digits string) colorful.Color {
	c, _ := colorful.MakeColor(ansi.XParseColor("#" + digits))
	return c
}

// contrast is WCAG's ratio, from 1 to 21.
func contrast(a, b colorful.Color) float64 {
	_, x, _ := a.Xyz()
	_, y, _ := b.Xyz()
	return (max(x, y) + 0.05) / (min(x, y) + 0.05)
}

// distance is CIEDE2000, in which 2 is just noticeable and 100 is from black to white.
func distance(a, b colorful.Color) float64 { return 100 * a.DistanceCIEDE2000(b) }
