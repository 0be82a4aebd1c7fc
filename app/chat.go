package app

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// chatLog is a window on the chat, restyled only when what it shows changes.
type chatLog struct {
	back  int  // pages above the latest line
	more  bool // there are lines above the window
	shown chatWindow
	block string
}

type chatWindow struct {
	heard, lines, back int
	area               draw.Rect
}

func (c *chatLog) keys() (keys []binding) {
	if c.more {
		keys = append(keys, bind("pgup", "pgup", "older", func() { c.back++ }))
	}
	if c.back > 0 {
		keys = append(keys, bind("pgdown", "pgdn", "newer", func() { c.back-- }))
	}
	return keys
}

func (c *chatLog) draw(f *draw.Frame, area draw.Rect, view *client.View) {
	if area.Dx() < 4 || area.Empty() {
		return
	}
	if len(view.Chat) == 0 && view.More {
		f.Text(area.Min.X+1, area.Min.Y, draw.Fit("O hai! /help lists the commands.", area.Dx()-2), theme.Quiet)
	}
	if window := (chatWindow{view.Heard, len(view.Chat), c.back, area}); window != c.shown {
		rows := area.Dy() * (c.back + 1)
		var lines []string
		for _, chat := range slices.Backward(view.Chat) {
			if len(lines) > rows {
				break
			}
			lines = append(wrapChat(view, chat, area.Dx()-2), lines...)
		}
		lines, c.more = lines[max(len(lines)-rows, 0):], len(lines) > rows
		c.shown, c.block = window, strings.Join(lines[:min(len(lines), area.Dy())], "\n")
	}
	f.Styled(area.Min.X+1, area.Min.Y, c.block)
}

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
