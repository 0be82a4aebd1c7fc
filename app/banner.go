package app

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const (
	tipTime = 15 * time.Second
	// minTipTime is how long no key removes a tip, because that key was pressed before the tip was seen.
	minTipTime = time.Second
)

// banner is a notice or a line of chat, shown for as long as it takes to read.
type banner struct {
	line
	tip string // waits until no game is running
}

type line struct {
	kind    lineKind
	speaker string // empty unless a player said it
	text    string
	until   time.Time
}

type lineKind uint8

const (
	noticeLine lineKind = iota
	chatLine
	tipLine
)

func newLine(now time.Time, speaker, text string) line {
	reading := 3*time.Second + time.Duration(len(text))*60*time.Millisecond
	return line{speaker: speaker, text: proto.Clean(text), until: now.Add(reading)}
}

func (b *banner) notify(now time.Time, text string) { b.line = newLine(now, "", text) }

func (b *banner) showChat(now time.Time, lobby *client.View, chat proto.Chat) {
	b.notify(now, chat.Text)
	if chat.From != proto.HostName {
		b.line = newLine(now, ui.Speaker(lobby, chat.From), strings.Join(strings.Fields(chat.Text), " "))
	}
	b.kind = chatLine
}

// dropChat removes a line of chat, for when its room comes into view or is left.
func (b *banner) dropChat() {
	if b.kind == chatLine {
		b.line = line{}
	}
}

// showTip reports whether a waiting tip has come into view.
func (b *banner) showTip(now time.Time, playing bool) bool {
	if b.tip == "" || playing || now.Before(b.until) {
		return false
	}
	*b = banner{line: line{kind: tipLine, text: proto.Clean(b.tip), until: now.Add(tipTime)}}
	return true
}

func (b *banner) dropTip(now time.Time) {
	if b.kind == tipLine && b.until.Sub(now) < tipTime-minTipTime {
		b.line = line{}
	}
}

// draw starts at the given row. In a game it uses the bottom rows, clear of the board.
// A player's line is one plain row that starts with their name, so that it cannot
// pass for a notice or for somebody else's.
func (b *banner) draw(f *draw.Frame, top int, playing bool) {
	if !f.ShowUntil(b.until) {
		return
	}
	window, rows := f.Window(), []string{b.text}
	if b.speaker == "" {
		text := b.text
		if b.kind == tipLine { // its command gets a row of its own, to be copied
			text = strings.Replace(text, ": ", ":\n", 1)
		}
		rows = strings.Split(ansi.WrapWc(text, max(window.Dx()-2, 1), ""), "\n")
	}
	rows = rows[:min(len(rows), 4)]
	if playing {
		rows = rows[:min(len(rows), 2)]
		top = window.Dy() - len(rows)
	}
	area := draw.At(0, top, window.Dx(), len(rows))
	// A short notice shares the header's row, if that has room in its middle.
	if b.speaker != "" || playing || len(rows) > 1 || !isBlank(f, draw.Centred(area, draw.Width(rows[0])+2, 1)) {
		f.Clear(area)
	}
	if b.speaker != "" {
		x := f.Text(1, top, b.speaker, theme.Title) + 1
		f.Text(x, top, draw.Fit(b.text, window.Dx()-x), theme.Plain)
		return
	}
	for at, row := range rows {
		f.Centre(window, top+at, row, theme.Bright)
	}
}
