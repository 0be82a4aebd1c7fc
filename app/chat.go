package app

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const maxChatLines = 150

// chatLog is a window on a room's chat, wrapped once for each width of its panel.
type chatLog struct {
	room         string
	width, heard int
	lines        []chatLine
	rows         int // of the window
	back         int // lines below it
}

// chatLine is one row of the chat: its start in a style, and the rest plain.
type chatLine struct {
	start draw.Span
	rest  string
}

func (c *chatLog) keys() (keys []binding) {
	if c.back+c.rows < len(c.lines) {
		keys = append(keys, bind("pgup", "pgup", "older", func() { c.back += c.rows }))
	}
	if c.back > 0 {
		keys = append(keys, bind("pgdown", "pgdn", "newer", func() { c.back -= c.rows }))
	}
	return keys
}

func (c *chatLog) draw(f *draw.Frame, area draw.Rect, view *client.View) {
	width := area.Dx() - 2
	if width < 2 || area.Empty() {
		return
	}
	if len(view.Chat) == 0 && view.More {
		f.Text(area.Min.X+1, area.Min.Y, draw.Fit("O hai! /help lists the commands.", width), theme.Quiet)
	}
	if c.width != width || c.room != view.Room.Name {
		*c = chatLog{room: view.Room.Name, width: width}
	}
	for _, chat := range last(view.Chat, view.Heard-c.heard) {
		c.lines = last(append(c.lines, wrapChat(view, chat, width)...), maxChatLines)
	}
	c.heard, c.rows = view.Heard, area.Dy()
	c.back = max(min(c.back, len(c.lines)-c.rows), 0)
	for at, line := range last(c.lines[:len(c.lines)-c.back], c.rows) {
		y := area.Min.Y + at
		f.Text(f.Text(area.Min.X+1, y, line.start.Text, line.start.Style), y, line.rest, theme.Plain)
	}
}

// last is the end of a list, at most so long.
func last[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

func wrapChat(view *client.View, chat proto.Chat, width int) (lines []chatLine) {
	text := proto.Clean(chat.Text)
	if chat.From == proto.HostName {
		for row := range strings.SplitSeq(ansi.WrapWc(text, width, ""), "\n") {
			lines = append(lines, chatLine{start: draw.Span{Text: row, Style: theme.Quiet}})
		}
		return lines
	}
	name := draw.Span{Text: playerName(view, chat.From) + ":", Style: theme.Title}
	if chat.From == view.Name {
		name.Style = theme.Bright
	}
	for row := range strings.SplitSeq(ansi.WrapWc(name.Text+" "+text, width, ""), "\n") {
		lines = append(lines, chatLine{rest: row})
	}
	rest, whole := strings.CutPrefix(lines[0].rest, name.Text)
	if !whole { // the name alone is too wide for the panel
		name.Text, rest = rest, ""
	}
	lines[0] = chatLine{name, rest}
	return lines
}
