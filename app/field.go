package app

import (
	"strings"
	"unicode"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

var cursorStyle = canvas.Style{FG: theme.Accent, Attr: canvas.Reverse}

// field is a line of text being typed.
type field struct{ input textinput.Model }

func newField(value, placeholder string, limit int) field {
	input := textinput.New()
	input.Placeholder, input.CharLimit = placeholder, limit
	// Ctrl+V would read the clipboard of the machine that hosts the game.
	input.KeyMap.Paste.SetEnabled(false)
	input.SetVirtualCursor(false) // it would start a timer to blink on every key
	input.SetValue(value)
	input.Focus()
	return field{input}
}

func (f *field) text() string { return strings.TrimSpace(proto.Clean(f.input.Value())) }

func (f *field) empty() bool { return f.input.Value() == "" }

// edit reports whether the message was for the field. Keys that move around a
// screen are not, and nor is a question mark with nothing before it.
func (f *field) edit(msg tea.Msg) bool {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		switch nameOf(press.Key()) {
		case "enter", "esc", "alt+esc", "tab", "shift+tab", "up", "down", "pgup", "pgdown":
			return false
		case "?", "left", "right":
			if f.empty() {
				return false
			}
		}
		if press.Code <= unicode.MaxASCII { // or Ctrl+Z on AZERTY would be Ctrl+W
			press.BaseCode = 0
			msg = press
		}
	}
	f.input, _ = f.input.Update(msg)
	return true
}

// draw scrolls the text as far as it takes to show the cursor. The input's own View
// would cost more than all the rest of a room.
func (f *field) draw(frame *draw.Frame, area draw.Rect) {
	y, typed, at := area.Min.Y, []rune(f.input.Value()), f.input.Position()
	before, after, style := string(typed[:at]), string(typed[at:])+" ", theme.Plain
	if len(typed) == 0 {
		after, style = f.input.Placeholder+" ", theme.Quiet
	}
	under, width := ansi.FirstGraphemeCluster(after, ansi.WcWidth)
	x := frame.Text(area.Min.X, y, "› ", theme.Title)
	x = frame.Text(x, y, ansi.TruncateLeftWc(before, x+draw.Width(before)+width+1-area.Max.X, ""), style)
	x = frame.Text(x, y, under, cursorStyle)
	frame.Text(x, y, ansi.TruncateWc(after[len(under):], area.Max.X-x, ""), style)
}
