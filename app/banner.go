package app

import (
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/proto"
)

// banner is a notice over the footer, there for as long as it takes to read.
type banner struct {
	text  string
	until time.Time
}

func (m *Model) notify(text string) {
	reading := 3*time.Second + time.Duration(len(text))*60*time.Millisecond
	m.banner, m.stale = banner{proto.Clean(text), m.now.Add(reading)}, true
}

func (m *Model) warn(what string, err error) { m.notify(what + ": " + err.Error()) }

func (b *banner) draw(f *draw.Frame, playing bool) {
	if !f.Before(b.until) {
		return
	}
	if playing {
		f.Banner(draw.Fit(b.text, f.Window().Dx()-2), 1)
	} else {
		f.Banner(b.text, 4)
	}
}
