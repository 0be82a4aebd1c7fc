package app

import (
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// banner is a notice or a line of chat, shown for as long as it takes to read.
type banner struct {
	speaker string // empty unless a player said it
	text    string
	until   time.Time
	isChat  bool
}

func newBanner(now time.Time, speaker, text string) banner {
	reading := 3*time.Second + time.Duration(len(text))*60*time.Millisecond
	return banner{speaker: speaker, text: proto.Clean(text), until: now.Add(reading)}
}

func chatBanner(now time.Time, lobby *client.View, chat proto.Chat) banner {
	b := newBanner(now, "", chat.Text)
	if chat.From != proto.HostName {
		b = newBanner(now, ui.Speaker(lobby, chat.From), strings.Join(strings.Fields(chat.Text), " "))
	}
	b.isChat = true
	return b
}

// dropChat removes a line of chat, for when its room comes into view or is left.
func (b *banner) dropChat() {
	if b.isChat {
		*b = banner{}
	}
}

// draw keeps to the bottom in a game, clear of the board. A player's line gets
// one plain row that starts with their name, so that it cannot pass for a notice
// or for somebody else's.
func (b *banner) draw(f *draw.Frame, playing bool) {
	if !f.Before(b.until) {
		return
	}
	edge, rows := lipgloss.Top, 4
	if playing {
		edge, rows = lipgloss.Bottom, 2
	}
	if b.speaker == "" {
		f.Banner(edge, rows, draw.Span{Text: b.text, Style: draw.NoticeStyle})
		return
	}
	width, y := f.Window().Dx(), int(edge)*(f.Window().Dy()-1)
	f.Clear(draw.At(0, y, width, 1))
	x := f.Text(1, y, b.speaker, theme.Title) + 1
	f.Text(x, y, draw.Fit(b.text, width-x), theme.Plain)
}
