package apptest

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
)

var update = flag.Bool("update", false, "write the golden pictures afresh")

// Golden pictures show dates, which must not depend on where the test runs.
func init() { time.Local = time.UTC }

// Screen is the text in the window. It fails the test if the picture has changed
// without the model asking for a frame.
func (x *Client) Screen() string {
	var shown, current string
	x.Inspect(func(m *app.Model) {
		shown = m.View().Content
		current = shown
		if x.config.MaxFrameDelay == 0 {
			c := canvas.Canvas{ASCII: x.config.ASCII}
			current = c.String(m.Draw(&c))
		}
	})
	if shown != current {
		x.t.Errorf("the screen still shows\n%s\nand not\n%s", ansi.Strip(shown), ansi.Strip(current))
	}
	return ansi.Strip(shown)
}

// See fails unless all the texts are on the screen.
func (x *Client) See(texts ...string) {
	x.t.Helper()
	screen := x.Screen()
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			x.t.Fatalf("no %q on\n%s", text, screen)
		}
	}
}

// SeeNo fails if the text is on the screen.
func (x *Client) SeeNo(text string) {
	x.t.Helper()
	if screen := x.Screen(); strings.Contains(screen, text) {
		x.t.Fatalf("%q is on\n%s", text, screen)
	}
}

// Golden compares the screen with testdata/NAME.txt, which the -update flag writes.
// It also checks the screen in windows of other sizes, and then goes back to 80×24.
func (x *Client) Golden(name string) {
	x.t.Helper()
	got, path := x.picture(), filepath.Join("testdata", name+".txt")
	if *update {
		if err := errors.Join(os.MkdirAll("testdata", 0o750), os.WriteFile(path, []byte(got), 0o600)); err != nil {
			x.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		x.t.Errorf("the screen is not as in %s (%v); if it is right, run the test with -update\ngot:\n%swant:\n%s", path, err, got, want)
	}
	for _, size := range [][2]int{{1, 1}, {2, 40}, {90, 2}, {5, 5}, {12, 14}, {30, 10}, {40, 15}, {60, 23}, {160, 50}, {200, 60}} {
		x.checkSize(size[0], size[1])
	}
	x.Resize(80, 24)
}

// picture is the screen in a theme without colour, where every piece has a glyph.
func (x *Client) picture() string {
	x.Do(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
	defer x.Do(tea.ColorProfileMsg{Profile: colorprofile.ANSI256})
	var picture strings.Builder
	for line := range strings.SplitSeq(x.Screen(), "\n") {
		picture.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return picture.String()
}

// checkSize checks that a window shows a key to leave, and only symbols that the ascii theme can replace.
func (x *Client) checkSize(width, height int) {
	x.t.Helper()
	x.Resize(width, height)
	screen := x.Screen()
	footer := screen[strings.LastIndex(screen, "\n")+1:]
	if width >= 30 && !strings.Contains(footer, "esc") && !strings.Contains(footer, "quit") {
		x.t.Errorf("no way out is shown in a window of %d×%d:\n%s", width, height, screen)
	}
	ascii := theme.For(profile.ASCII, colorprofile.ASCII, theme.Dark)
	for _, r := range screen {
		if isTile := r == '░' || r == '▒'; !isTile && ascii.Symbol(r) > unicode.MaxASCII {
			x.t.Fatalf("the ascii theme has no stand-in for %q", r)
		}
	}
}
