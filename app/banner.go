package app

import (
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/proto"
)

// banner is a notice, there for as long as it takes to read. In a game it keeps
// to the footer, clear of the board.
type banner struct {
	text  string
	until time.Time
	chat  bool // it stands in for the chat panel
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
	if window := f.Window(); playing {
		f.Banner(window.Dy()-1, 1, draw.Fit(b.text, window.Dx()-2))
	} else {
		f.Banner(0, 4, b.text)
	}
}
