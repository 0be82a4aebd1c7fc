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

// chatLog is the end of the chat, restyled only when it or its panel changes.
type chatLog struct {
	heard int
	area  draw.Rect
	block string
}

func (c *chatLog) draw(f *draw.Frame, area draw.Rect, view *client.View) {
	if area.Dx() < 4 || area.Empty() {
		return
	}
	if len(view.Chat) == 0 && view.More {
		f.Text(area.Min.X+1, area.Min.Y, draw.Fit("O hai! /help lists the commands.", area.Dx()-2), theme.Quiet)
	}
	if c.heard != view.Heard || c.area != area {
		c.heard, c.area = view.Heard, area
		var lines []string
		for _, chat := range slices.Backward(view.Chat) {
			if len(lines) >= area.Dy() {
				break
			}
			lines = append(strings.Split(lipgloss.Wrap(styleChat(view, chat), area.Dx()-2, ""), "\n"), lines...)
		}
		c.block = strings.Join(lines[max(len(lines)-area.Dy(), 0):], "\n")
	}
	f.Styled(area.Min.X+1, area.Min.Y, c.block)
}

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
