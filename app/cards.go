package app

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const cardWidth = 56

// cardScreen says one thing, and offers a few ways on.
type cardScreen struct {
	m           *Model
	title, text string
	choices     []binding
	back        func() // nil goes back one screen
}

func (s *cardScreen) keys() []binding {
	back := s.back
	if back == nil {
		back = s.m.pop
	}
	return s.m.exits(s.choices, "back", back)
}

func (s *cardScreen) draw(f *draw.Frame) {
	f.Header("")
	f.Card(s.title, theme.Title, cardWidth, lipgloss.Center, s.text)
}

// waitScreen stands in while something connects.
type waitScreen struct {
	m      *Model
	text   string
	cancel func() // called when the screen goes; may be nil
}

func (s *waitScreen) keys() []binding { return s.m.exits(nil, "cancel", s.m.home) }

func (s *waitScreen) draw(f *draw.Frame) {
	f.Header("")
	f.Centre(f.Body(), f.Window().Dy()/2-1, proto.Clean(s.text), theme.Quiet)
}

// troubleScreen says why the player is out of the lobby.
type troubleScreen struct {
	m       *Model
	trouble client.Trouble
}

func (s troubleScreen) keys() []binding {
	m, view := s.m, s.m.session.view
	retry := func(name proto.Name) { m.step(player.Retry(name)) }
	rename := func() { m.askName(view.Name, retry) }
	keys := []binding{bind("enter r", "enter", "retry", func() { retry(view.Name) }), bind("n", "n", "rename", rename)}
	if s.trouble.Rename {
		keys = []binding{bind("enter n", "enter", "rename", rename), bind("r", "r", "retry", func() { retry(view.Name) })}
	}
	return m.exits(keys, "menu", m.leave)
}

func (s troubleScreen) draw(f *draw.Frame) {
	f.Header("")
	f.Card("Oh noes", theme.Alarm, cardWidth, lipgloss.Center, proto.Clean(s.trouble.Reason))
}

// promptScreen asks for one line of text.
type promptScreen struct {
	m           *Model
	title, text string
	field       field
	fault       error
	submit      func(string) error
}

// ask keeps the prompt up until submit accepts what was typed.
func (m *Model) ask(title, text, value string, submit func(string) error) {
	m.push(&promptScreen{m: m, title: title, text: text, field: newField(value, "", 200), submit: submit})
}

func (m *Model) askName(old proto.Name, chosen func(proto.Name)) {
	m.ask("Name", "What do they call you?", string(old), func(text string) error {
		name := proto.Name(text)
		if err := name.Check(); err != nil {
			return err
		}
		m.pop()
		chosen(name)
		return nil
	})
}

func (s *promptScreen) listen(msg tea.Msg) bool { return s.field.edit(msg) }

func (s *promptScreen) keys() []binding {
	return s.m.exits([]binding{bind("enter", "enter", "ok", func() { s.fault = s.submit(s.field.text()) })}, "cancel", s.m.pop)
}

func (s *promptScreen) draw(f *draw.Frame) {
	area := f.Page(s.title, cardWidth, 7)
	y := f.Paragraph(area, theme.Plain, s.text)
	s.field.draw(f, draw.At(area.Min.X, y+1, area.Dx(), 1))
	if s.fault != nil {
		f.Paragraph(draw.At(area.Min.X, y+3, area.Dx(), area.Max.Y-y-3), theme.Alarm, sentence(s.fault))
	}
}

// sentence writes an error as the screens write everything else.
func sentence(err error) string {
	text := proto.Clean(strings.ReplaceAll(err.Error(), "\n", " "))
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
