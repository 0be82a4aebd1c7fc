package app

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// chatLog is the end of the chat, wrapped once for each size of its panel.
type chatLog struct {
	heard int
	area  draw.Rect
	lines []string
}

func (c *chatLog) draw(f *draw.Frame, area draw.Rect, view *client.View) {
	if area.Dx() < 4 || area.Empty() {
		return
	}
	if len(view.Chat) == 0 && view.More {
		f.Text(area.Min.X+1, area.Min.Y, draw.Fit("O hai! /help lists the commands.", area.Dx()-2), theme.Quiet)
	}
	if c.area != area {
		*c = chatLog{area: area}
	}
	if c.heard != view.Heard {
		for _, chat := range last(view.Chat, min(view.Heard-c.heard, area.Dy())) {
			c.lines = slices.AppendSeq(c.lines, strings.SplitSeq(lipgloss.Wrap(styleChat(view, chat), area.Dx()-2, ""), "\n"))
		}
		c.heard, c.lines = view.Heard, last(c.lines, area.Dy())
	}
	for at, line := range c.lines {
		f.Styled(area.Min.X+1, area.Min.Y+at, line)
	}
}

// last is the end of a list, at most so long.
func last[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

func styleChat(view *client.View, chat proto.Chat) string {
	text, style := proto.Clean(chat.Text), theme.Title
	switch chat.From {
	case proto.HostName:
		return draw.Paint(theme.Quiet, text)
	case view.Name:
		style = theme.Bright
	}
	return draw.Paint(style, playerName(view, chat.From)+":") + " " + text
}
