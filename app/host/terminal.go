package host

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
)

// Every key comes as an escape code, or Space and letters would report no release.
// Its text comes along for typing, and its place on the keyboard for other alphabets.
const kittyFlags = ansi.KittyDisambiguateEscapeCodes | ansi.KittyReportEventTypes | ansi.KittyReportAlternateKeys |
	ansi.KittyReportAllKeysAsEscapeCodes | ansi.KittyReportAssociatedKeys

// The alternate screen has kitty flags of its own, so they are set and dropped on it.
var (
	takeOver = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent +
		ansi.PushKittyKeyboard(kittyFlags) + ansi.RequestKittyKeyboard + ansi.RequestBackgroundColor
	handBack = ansi.PopKittyKeyboard(1) + ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste +
		ansi.ResetStyle + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// A visitor holds only the frame that its painter remembers; these are lent out.
var (
	canvases = sync.Pool{New: func() any { return new(canvas.Canvas) }}
	buffers  = sync.Pool{New: func() any { return new([]byte) }}
)

// maxWrite is small because the ssh library keeps two buffers of the largest write.
const maxWrite = 2 << 10

// What a terminal's writer is doing.
const (
	ready int32 = iota
	writing
	behind // writing, while a newer frame waits to be drawn
)

// terminal writes frames from a goroutine of its own, one at a time, so that a
// client who reads slowly skips frames and holds up nothing.
type terminal struct {
	painter canvas.Painter
	taken   bool // over, by the first frame
	state   atomic.Int32
	frames  chan *[]byte
	writer  sync.WaitGroup
}

// openTerminal calls caughtUp when a frame that had to wait can be painted, and
// stalled when a write is taking too long.
func openTerminal(out io.Writer, caughtUp, stalled func()) *terminal {
	t := &terminal{frames: make(chan *[]byte, 1)}
	t.writer.Go(func() {
		stall := time.AfterFunc(patience, stalled)
		defer stall.Stop()
		for frame := range t.frames {
			stall.Reset(patience)
			for part := range slices.Chunk(*frame, maxWrite) {
				_, _ = out.Write(part) // if this fails the channel has closed, which ends the visit
			}
			stall.Stop()
			buffers.Put(frame)
			if t.state.Swap(ready) == behind {
				caughtUp()
			}
		}
		if t.taken {
			_, _ = io.WriteString(out, handBack)
		}
	})
	return t
}

// paint sends what changed on the model's screen, unless the last frame is still
// on its way. It never blocks.
func (t *terminal) paint(m model) {
	if t.state.CompareAndSwap(writing, behind) || t.state.Load() == behind {
		return
	}
	screen, frame := canvases.Get().(*canvas.Canvas), buffers.Get().(*[]byte)
	defer canvases.Put(screen)
	palette := m.Draw(screen)
	if *frame = (*frame)[:0]; !t.taken {
		*frame, t.taken = append(*frame, takeOver...), true
	}
	if *frame = t.painter.Paint(*frame, screen, palette); len(*frame) == 0 {
		buffers.Put(frame)
		return
	}
	t.state.Store(writing)
	t.frames <- frame
}

// close restores the terminal, and calls giveUp if that takes too long.
func (t *terminal) close(giveUp func()) {
	defer time.AfterFunc(farewellTime, giveUp).Stop()
	close(t.frames)
	t.writer.Wait()
}
