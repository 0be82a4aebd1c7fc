package term

import (
	"context"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Meter limits the processing time that a terminal's input may cause.
type Meter interface {
	// Charge records the time that one key or resize took. It does not block.
	Charge(time.Duration)
	// Wait returns when more input may be handled, or ctx has ended.
	Wait(ctx context.Context)
}

// Config describes a remote terminal.
type Config struct {
	Conn    io.ReadWriter // the caller closes it after Serve, which ends the last read
	Environ []string      // the client's, with TERM
	Size    tea.WindowSizeMsg
	Resizes <-chan tea.WindowSizeMsg
	Meter   Meter
	Stalled func() // called when a write times out; it must make that write return
}

// Messages from a terminal to its program.
type (
	attachMsg struct{ *terminal }
	detachMsg struct{}
	// caughtUpMsg says that the terminal can take a frame again, after one was skipped.
	caughtUpMsg struct{}
)

// terminal is the input and output of a Program, for as long as one Serve lasts.
type terminal struct {
	config   Config
	input    input
	renderer renderer
	writer   *frameWriter
	released chan struct{} // closed once the program paints here no more
}

// Serve shows the program on a terminal, which it restores at the end. It returns
// what Wait does, or ctx's cause if that ends first. Only one call may run at a time.
func (p *Program) Serve(ctx context.Context, config Config) error {
	reading, stopReading := context.WithCancel(context.Background())
	defer stopReading()
	t := &terminal{
		config: config, released: make(chan struct{}),
		input:    input{chunks: make(chan []byte), resizes: config.Resizes},
		renderer: renderer{ascii: NeedsASCII(config.Environ)},
		writer:   newFrameWriter(config.Conn, func() { p.Send(caughtUpMsg{}) }, config.Stalled),
	}
	go t.input.read(reading, config.Conn)
	p.Send(attachMsg{t})
	p.deliver(ctx, t)
	err := context.Cause(ctx)
	if p.ctx.Err() != nil {
		err = p.Wait()
	}
	p.Send(detachMsg{})
	select {
	case <-t.released:
	case <-p.done:
	}
	t.writer.close(t.renderer.restore() + ansi.RequestPrimaryDeviceAttributes)
	t.input.drain()
	return err
}

// deliver passes a terminal's input on until the program or ctx ends.
func (p *Program) deliver(ctx context.Context, t *terminal) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(p.ctx, stop)()
	defer p.adapter.recoverPanic()
	t.input.deliver(ctx, func(msg tea.Msg) {
		t.config.Meter.Wait(ctx)
		p.Send(inputMsg{msg})
	})
}

// inspect handles the input that concerns the renderer.
func (t *terminal) inspect(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.Keystroke() == "ctrl+l" {
			t.renderer.redraw = true
		}
	case tea.CursorPositionMsg:
		if DrawsWide(msg) {
			t.renderer.wideAmbiguous, t.renderer.redraw = true, true
		}
	}
}

func (t *terminal) paint(model Model) {
	t.input.inGame.Store(model.Engaged())
	if t.renderer.needsFrame(model) {
		t.writer.write(func(dst []byte) []byte { return t.renderer.appendFrame(dst, model) })
	}
}

func (t *terminal) charge(start time.Time) { t.config.Meter.Charge(time.Since(start)) }
