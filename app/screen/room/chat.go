package room

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const maxChatLines = 150

// A player's message starts at the panel's edge, with a name. Its further rows and
// all of the lobby's own start with a mark that is not part of the text, so that
// no text can pass for the start of a message.
const (
	wrapMark  = "  "
	lobbyMark = "│ "
)

var (
	keyOlder = ui.Bind("pgup", "older", "pgup")
	keyNewer = ui.Bind("pgdn", "newer", "pgdown")
)

// chatLog is a scrolling view of a room's chat, wrapped once for each width of its panel.
type chatLog struct {
	room        string
	width, rows int
	count       int // messages taken in so far
	lines       []chatLine
	below       int  // lines scrolled out at the bottom
	tall        bool // it is being read, and takes the summary's rows too
}

// chatLine is one row of the chat.
type chatLine struct{ start, rest draw.Span }

// greeting stands in an empty chat.
var greeting = []chatLine{
	{rest: draw.Span{Text: "O hai!", Style: theme.Quiet}}, {rest: draw.Span{Text: "/help lists the commands.", Style: theme.Quiet}},
}

// refresh takes in new messages, and fits them to the panel.
func (c *chatLog) refresh(lobby *client.View, panel draw.Rect) {
	width := panel.Dx() - 2
	if c.width != width || c.room != lobby.Room.Name {
		*c = chatLog{room: lobby.Room.Name, width: width, tall: c.tall}
	}
	if width < len(wrapMark)+2 {
		return
	}
	for _, chat := range lobby.ChatSince(c.count) {
		c.lines = last(append(c.lines, wrapChat(lobby, chat, width)...), maxChatLines)
	}
	c.count, c.rows = lobby.ChatCount, panel.Dy()
	c.below = max(min(c.below, len(c.lines)-c.rows), 0)
}

// scroll may go too far, which the next refresh corrects.
func (c *chatLog) scroll(msg ui.KeyMsg) {
	if key.Matches(msg, keyOlder) {
		c.below, c.tall = c.below+c.rows, c.tall || c.rows < len(c.lines)
	} else {
		c.below, c.tall = c.below-c.rows, c.below > 0
	}
}

func (c *chatLog) keys() (keys []key.Binding) {
	if c.below+c.rows < len(c.lines) {
		keys = append(keys, keyOlder)
	}
	if c.below > 0 || c.tall {
		keys = append(keys, keyNewer)
	}
	return keys
}

func (c *chatLog) draw(f *draw.Frame, panel draw.Rect, lobby *client.View) {
	lines := c.lines[:len(c.lines)-c.below]
	if len(lobby.Chat) == 0 && lobby.HasExtensions() && c.width >= len(greeting[1].rest.Text) {
		lines = greeting
	}
	for at, line := range last(lines, c.rows) {
		y := panel.Min.Y + at
		f.Text(f.Text(panel.Min.X+1, y, line.start.Text, line.start.Style), y, line.rest.Text, line.rest.Style)
	}
}

// last is the end of a list, at most so long.
func last[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

func wrapChat(lobby *client.View, chat proto.Chat, width int) (lines []chatLine) {
	wrap := func(text string) []string { return strings.Split(ansi.WrapWc(text, width-len(wrapMark), ""), "\n") }
	text := proto.Clean(chat.Text)
	if chat.From == proto.HostName {
		for _, row := range wrap(text) {
			lines = append(lines, chatLine{draw.Span{Text: lobbyMark, Style: theme.Title}, draw.Span{Text: row, Style: theme.Quiet}})
		}
		return lines
	}
	name := draw.Span{Text: ui.Speaker(lobby, chat.From), Style: theme.Title}
	if chat.From == lobby.Name {
		name.Style = theme.Bright
	}
	rows := wrap(name.Text + " " + text)
	rest, whole := strings.CutPrefix(rows[0], name.Text)
	if !whole { // the name alone is too wide for the panel
		name.Text, rest = rest, ""
	}
	lines = append(lines, chatLine{name, draw.Span{Text: rest}})
	for _, row := range rows[1:] {
		lines = append(lines, chatLine{draw.Span{Text: wrapMark}, draw.Span{Text: row}})
	}
	return lines
}
