package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

var cursorStyle = canvas.Style{FG: theme.Accent, Attr: canvas.Reverse}

// Field is a line of text being typed.
type Field struct{ input textinput.Model }

// NewField makes a field of at most limit runes.
func NewField(value, placeholder string, limit int) *Field {
	input := textinput.New()
	input.Placeholder, input.CharLimit = placeholder, limit
	// Ctrl+V would read the clipboard of the machine that hosts the game.
	input.KeyMap.Paste.SetEnabled(false)
	input.SetVirtualCursor(false) // it would start a timer to blink on every key
	input.SetValue(value)
	input.Focus()
	return &Field{input}
}

// Text is what was typed, cleaned and trimmed.
func (f *Field) Text() string { return strings.TrimSpace(proto.Clean(f.input.Value())) }

// Empty reports whether nothing was typed.
func (f *Field) Empty() bool { return f.input.Value() == "" }

// Reset empties the field.
func (f *Field) Reset() { f.input.Reset() }

// Update edits the text on a key or a paste.
func (f *Field) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.input, _ = f.input.Update(msg)
	case KeyMsg:
		press := msg.Press
		if press.Code <= unicode.MaxASCII { // otherwise Ctrl+Z on AZERTY would be Ctrl+W
			press.BaseCode = 0
		}
		for range f.runesFor(press) {
			f.input, _ = f.input.Update(press)
		}
	}
}

// runesFor is how many times a key must act to pass one whole character. The
// input works in runes, and a joined emoji has several.
func (f *Field) runesFor(press tea.KeyPressMsg) int {
	keys := &f.input.KeyMap
	before, after := f.split()
	var character string
	switch {
	case key.Matches(press, keys.DeleteCharacterBackward, keys.CharacterBackward):
		for ; before != ""; before = before[len(character):] {
			character, _ = ansi.FirstGraphemeCluster(before, ansi.WcWidth)
		}
	case key.Matches(press, keys.DeleteCharacterForward, keys.CharacterForward):
		character, _ = ansi.FirstGraphemeCluster(after, ansi.WcWidth)
	}
	return max(utf8.RuneCountInString(character), 1)
}

func (f *Field) split() (beforeCursor, fromCursor string) {
	typed, at := []rune(f.input.Value()), f.input.Position()
	return string(typed[:at]), string(typed[at:])
}

// Draw scrolls the text as far as it takes to show the cursor. The input's own
// View would put the cursor inside a joined emoji.
func (f *Field) Draw(frame *draw.Frame, area draw.Rect) {
	y, style := area.Min.Y, theme.Plain
	before, after := f.split()
	if f.Empty() {
		after, style = f.input.Placeholder, theme.Quiet
	}
	after += " "
	under, width := ansi.FirstGraphemeCluster(after, ansi.WcWidth)
	x := frame.Text(area.Min.X, y, "› ", theme.Title)
	x = frame.Text(x, y, ansi.TruncateLeftWc(before, x+draw.Width(before)+width+1-area.Max.X, ""), style)
	x = frame.Text(x, y, under, cursorStyle)
	frame.Text(x, y, ansi.TruncateWc(after[len(under):], area.Max.X-x, ""), style)
}
