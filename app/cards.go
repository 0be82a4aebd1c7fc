package app

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const cardWidth = 64

// cardScreen says one thing, and offers a few ways on.
type cardScreen struct {
	m           *Model
	title, text string
	alarm       bool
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
	style := theme.Title
	if s.alarm {
		style = theme.Alarm
	}
	f.Card(s.title, style, cardWidth, s.text)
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

func (m *Model) errorCard(text string, choices ...binding) *cardScreen {
	return &cardScreen{m: m, title: "Oh noes", alarm: true, text: text, choices: choices}
}

// troubleCard says why the player is out of the lobby.
func (m *Model) troubleCard(view *client.View) *cardScreen {
	retry := func(name proto.Name) { m.step(player.Retry(name)) }
	card := m.errorCard(proto.Clean(view.Trouble.Reason), bind("enter r", "enter", "retry", func() { retry(view.Name) }))
	if view.Trouble.Rename {
		card.choices = []binding{
			bind("enter n", "enter", "rename", func() { m.askName(view.Name, retry) }),
			bind("r", "r", "retry", func() { retry(view.Name) }),
		}
	}
	card.back = m.leave
	return card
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
