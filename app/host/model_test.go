package host

import (
	"fmt"
	"image/color"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/canvas"
)

// fakeModel shows the messages that it was last given. It is in a game after "e" and
// until "d", quits on "q", panics on "!", works for a second on "w", runs commands on
// "c", rings and sets the title on "r", and fills the window with a digit.
type fakeModel struct {
	lines            []string
	size             tea.WindowSizeMsg
	fill             rune
	stale            bool
	engaged, closing bool
	title            string
	bells            int
}

var plain = canvas.NewPalette(colorprofile.ASCII, []color.Color{nil})

func newFakeModel(config app.Config) model {
	who := "a guest"
	if config.Host.Account != nil {
		who = "an account"
	}
	return &fakeModel{lines: []string{string(config.Name) + " is " + who, fmt.Sprint("ascii ", config.ASCII)}}
}

func (*fakeModel) Init() tea.Cmd         { return nil }
func (*fakeModel) View() tea.View        { return tea.View{} }
func (*fakeModel) Attach(func(tea.Msg))  {}
func (*fakeModel) Close()                {}
func (m *fakeModel) Stale() bool         { return m.stale }
func (m *fakeModel) WindowTitle() string { return m.title }
func (m *fakeModel) Bells() int          { return m.bells }
func (m *fakeModel) Engaged() bool       { return m.engaged }

func (m *fakeModel) KeyboardEnhancements() tea.KeyboardEnhancements {
	return tea.KeyboardEnhancements{ReportEventTypes: m.engaged}
}

func (m *fakeModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.lines, m.stale = append(m.lines[max(0, len(m.lines)-20):], describe(msg)), true
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = msg
	case app.Closing:
		m.closing = true
	case tea.KeyPressMsg:
		cmd = m.press(msg.Code)
	}
	if m.closing && !m.engaged {
		return m, tea.Quit
	}
	return m, cmd
}

func (m *fakeModel) press(key rune) tea.Cmd {
	say := func(text string) tea.Cmd { return func() tea.Msg { return app.Notice(text) } }
	switch {
	case key == '!':
		panic("a bug")
	case key == 'r':
		m.title = "hello\x1b[2J"
		m.bells++
	case key == 'q':
		return tea.Quit
	case key == 'w':
		time.Sleep(time.Second)
	case key == 'c':
		return tea.Sequence(say("first"), tea.Batch(say("both"), say("both")), say("last"))
	case key == 'e', key == 'd':
		m.engaged = key == 'e'
	case '0' <= key && key <= '9':
		m.fill = key
	}
	return nil
}

func (m *fakeModel) Draw(c *canvas.Canvas) *canvas.Palette {
	c.Reset(m.size.Width, m.size.Height)
	for y, line := range m.lines {
		c.Text(0, y, line, canvas.Style{})
	}
	for y := 0; m.fill != 0 && y < m.size.Height; y++ {
		c.Text(0, y, strings.Repeat(string(m.fill), m.size.Width), canvas.Style{})
	}
	m.stale = false
	return plain
}

func describe(msg tea.Msg) string {
	switch msg.(type) {
	case tea.KeyPressMsg, app.Notice:
		return fmt.Sprint(msg)
	}
	return fmt.Sprintf("%T%v", msg, msg)
}
