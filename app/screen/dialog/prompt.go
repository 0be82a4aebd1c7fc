package dialog

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

const maxAnswerRunes = 200

// Prompt asks for one line of text, and closes once that is accepted.
type Prompt struct {
	Title, Text string
	Value       string // in the input at first
	// Parse turns the answer into a request, or says what is wrong with it.
	Parse func(answer string) (ui.Request, error)

	input *ui.TextInput // made on opening
	err   error
}

// AskName makes a prompt for a name that a person may have.
func AskName(old proto.Name, request func(proto.Name) ui.Request) *Prompt {
	return &Prompt{Title: "Name", Text: "What do they call you?", Value: string(old), Parse: func(answer string) (ui.Request, error) {
		name := proto.Name(answer)
		return request(name), name.CheckPerson()
	}}
}

// InputMode implements ui.InputModer.
func (*Prompt) InputMode() ui.InputMode { return ui.Text }

// Update implements ui.Screen.
func (p *Prompt) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	if _, opened := msg.(ui.OpenedMsg); opened {
		p.input, p.err = ui.NewTextInput(p.Value, "", maxAnswerRunes), nil
	}
	switch {
	case ui.Pressed(msg, keyCancel):
		return ui.Pop{}
	case ui.Pressed(msg, ui.KeyEnter):
		request, err := p.Parse(p.input.Text())
		if err == nil {
			return ui.Batch{ui.Pop{}, request}
		}
		p.err = err
	default:
		p.input.Update(msg)
	}
	return nil
}

// Keys implements ui.Screen. After other text, a question mark is typed.
func (p *Prompt) Keys(*ui.Env) []key.Binding {
	if p.input.Empty() {
		return []key.Binding{ui.KeyEnter, keyCancel, ui.KeyHelp}
	}
	return []key.Binding{ui.KeyEnter, keyCancel, ui.KeyQuit}
}

// Draw implements ui.Screen.
func (p *Prompt) Draw(_ *ui.Env, f *draw.Frame) {
	area := f.Page(p.Title, width, 7)
	y := f.Paragraph(area, theme.Plain, p.Text)
	p.input.Draw(f, draw.At(area.Min.X, y+1, area.Dx(), 1))
	if p.err != nil {
		f.Paragraph(draw.At(area.Min.X, y+3, area.Dx(), area.Max.Y-y-3), theme.Alarm, ui.Sentence(p.err.Error()))
	}
}
