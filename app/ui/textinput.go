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

// TextInput is a line of text being typed.
type TextInput struct{ input textinput.Model }

// NewTextInput makes an input of at most limit runes.
func NewTextInput(value, placeholder string, limit int) *TextInput {
	input := textinput.New()
	input.Placeholder, input.CharLimit = placeholder, limit
	// Ctrl+V would read the clipboard of the machine that hosts the game.
	input.KeyMap.Paste.SetEnabled(false)
	input.SetVirtualCursor(false) // it would start a timer to blink on every key
	input.SetValue(value)
	input.Focus()
	return &TextInput{input}
}

// Text is what was typed, cleaned and trimmed.
func (t *TextInput) Text() string { return strings.TrimSpace(proto.Clean(t.input.Value())) }

// Empty reports whether nothing was typed.
func (t *TextInput) Empty() bool { return t.input.Value() == "" }

// Reset removes the text.
func (t *TextInput) Reset() { t.input.Reset() }

// Update edits the text on a key or a paste.
func (t *TextInput) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		t.input, _ = t.input.Update(msg)
	case KeyMsg:
		press := msg.Press
		if press.Code <= unicode.MaxASCII { // otherwise Ctrl+Z on AZERTY would be Ctrl+W
			press.BaseCode = 0
		}
		for range t.runesFor(press) {
			t.input, _ = t.input.Update(press)
		}
	}
}

// runesFor is how many times a key must act to pass one whole character. The
// input works in runes, and a joined emoji has several.
func (t *TextInput) runesFor(press tea.KeyPressMsg) int {
	keys := &t.input.KeyMap
	before, after := t.split()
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

func (t *TextInput) split() (beforeCursor, fromCursor string) {
	typed, at := []rune(t.input.Value()), t.input.Position()
	return string(typed[:at]), string(typed[at:])
}

// Draw scrolls the text as far as it takes to show the cursor. The input's own
// View would put the cursor inside a joined emoji.
func (t *TextInput) Draw(f *draw.Frame, area draw.Rect) {
	y, style := area.Min.Y, theme.Plain
	before, after := t.split()
	if t.Empty() {
		after, style = t.input.Placeholder, theme.Quiet
	}
	after += " "
	under, width := ansi.FirstGraphemeCluster(after, ansi.WcWidth)
	x := f.Text(area.Min.X, y, "› ", theme.Title)
	x = f.Text(x, y, ansi.TruncateLeftWc(before, x+draw.Width(before)+width+1-area.Max.X, ""), style)
	x = f.Text(x, y, under, cursorStyle)
	f.Text(x, y, ansi.TruncateWc(after[len(under):], area.Max.X-x, ""), style)
}
