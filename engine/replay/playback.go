package replay

import (
	"sort"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// A playback takes a snapshot every so many steps. When it has too many, it keeps
// every second one and doubles the spacing, so its memory does not grow with the track.
const (
	firstSpacing = 256
	maxSnapshots = 128
)

// Playback shows one track at any moment. Each part of the track is played through
// once; after that, a seek to it starts from the nearest snapshot.
type Playback struct {
	track     Track
	shown     cursor
	snapshots []cursor // number i is after i*spacing steps
	spacing   int
}

// NewPlayback returns a playback at the start of a track.
func NewPlayback(t Track) *Playback {
	start := newCursor(t.Setup)
	return &Playback{track: t, shown: start, snapshots: []cursor{start}, spacing: firstSpacing}
}

// Game returns the game as it stands at the last Seek. It is only to be read.
func (p *Playback) Game() *engine.Game { return &p.shown.game }

// LastDrop returns the latest drop up to the last Seek, and its game time.
func (p *Playback) LastDrop() (engine.Drop, time.Duration) { return p.shown.lastDrop, p.shown.lockedAt }

// Seek goes to a game time, which is kept within the track.
func (p *Playback) Seek(at time.Duration) { p.shown = p.cursorAt(at) }

// NextPiece returns the first moment after at when a piece locks, or else the end of the track.
func (p *Playback) NextPiece(at time.Duration) time.Duration {
	c := p.cursorAt(at)
	for c.lockedAt <= at && c.step(p.track.Inputs, p.track.Length) {
	}
	return c.at
}

// PreviousPiece returns the last moment before at when a piece locked, or else 0.
func (p *Playback) PreviousPiece(at time.Duration) time.Duration {
	return p.cursorAt(at - time.Nanosecond).lockedAt
}

func (p *Playback) cursorAt(at time.Duration) cursor {
	at = max(0, min(at, p.track.Length))
	c := p.nearest(at)
	for c.step(p.track.Inputs, at) {
		if c.steps == len(p.snapshots)*p.spacing {
			p.keep(c)
		}
	}
	return c
}

// nearest returns the latest cursor that is not past a moment.
func (p *Playback) nearest(at time.Duration) cursor {
	later := sort.Search(len(p.snapshots), func(i int) bool { return p.snapshots[i].at > at })
	if p.shown.at <= at && p.shown.steps >= p.snapshots[later-1].steps {
		return p.shown
	}
	return p.snapshots[later-1]
}

func (p *Playback) keep(c cursor) {
	if len(p.snapshots) == maxSnapshots {
		for i := range maxSnapshots / 2 {
			p.snapshots[i] = p.snapshots[2*i]
		}
		p.snapshots, p.spacing = p.snapshots[:maxSnapshots/2], 2*p.spacing
	}
	p.snapshots = append(p.snapshots, c)
}
