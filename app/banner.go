package app

import (
	"time"

	"charm.land/lipgloss/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/proto"
)

// banner is a notice, there for as long as it takes to read. In a game it keeps
// to the last two rows, clear of the board.
type banner struct {
	text    string
	until   time.Time
	passing bool // of no use once the room is in view
}

func (m *Model) notify(text string) {
	reading := 3*time.Second + time.Duration(len(text))*60*time.Millisecond
	m.banner, m.stale = banner{text: proto.Clean(text), until: m.now.Add(reading)}, true
}

func (m *Model) warn(what string, err error) { m.notify(what + ": " + err.Error()) }

func (b *banner) draw(f *draw.Frame, playing bool) {
	if !f.Before(b.until) {
		return
	}
	if playing {
		f.Banner(lipgloss.Bottom, 2, b.text)
	} else {
		f.Banner(lipgloss.Top, 4, b.text)
	}
}
