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
	lines        []string
	rows         int // of the window
	back         int // lines below it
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
		f.Styled(area.Min.X+1, area.Min.Y+at, line)
	}
}

// last is the end of a list, at most so long.
func last[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

func wrapChat(view *client.View, chat proto.Chat, width int) []string {
	text, style := proto.Clean(chat.Text), theme.Title
	if chat.From == view.Name {
		style = theme.Bright
	}
	if chat.From != proto.HostName {
		return strings.Split(ansi.WrapWc(draw.Paint(style, playerName(view, chat.From)+":")+" "+text, width, ""), "\n")
	}
	lines := strings.Split(ansi.WrapWc(text, width, ""), "\n")
	for at, line := range lines {
		lines[at] = draw.Paint(theme.Quiet, line)
	}
	return lines
}
