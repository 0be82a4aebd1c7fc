package term

import (
	"context"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/proto"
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
	decoder  decoder
	timeout  *time.Timer // for the rest of a sequence
	renderer renderer
	writer   *frameWriter
	released chan struct{} // closed once the program paints here no more
}

// Serve shows the program on a terminal, which it restores at the end. It returns
// what Wait does, or ctx's cause if that ends first. Only one call may run at a time.
func (p *Program) Serve(ctx context.Context, config Config) error {
	t := &terminal{
		config: config, released: make(chan struct{}),
		renderer: renderer{ascii: NeedsASCII(config.Environ)},
		writer:   newFrameWriter(config.Conn, func() { p.Send(caughtUpMsg{}) }, config.Stalled),
	}
	t.timeout = time.AfterFunc(proto.Never, func() { p.Send(timeoutMsg{t}) })
	defer t.timeout.Stop()
	p.Send(attachMsg{t})

	shown, hide := context.WithCancel(ctx)
	defer hide()
	defer context.AfterFunc(p.ctx, hide)()
	inputEnded := make(chan struct{})
	go func() {
		defer close(inputEnded)
		defer p.adapter.recoverPanic()
		t.read(shown, func(msg tea.Msg) {
			p.Send(msg)
			if p.ctx.Err() != nil { // Send has not waited, so the reader must not reuse a message.
				hide()
			}
		})
	}()
	p.sendResizes(shown, config)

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
	select {
	case <-inputEnded:
	case <-time.After(replyTimeout):
	}
	return err
}

// sendResizes returns when ctx ends.
func (p *Program) sendResizes(ctx context.Context, config Config) {
	for {
		select {
		case size := <-config.Resizes:
			config.Meter.Wait(ctx)
			p.Send(resizeMsg(size))
		case <-ctx.Done():
			return
		}
	}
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
	if t.renderer.needsFrame(model) {
		t.writer.write(func(dst []byte) []byte { return t.renderer.appendFrame(dst, model) })
	}
}

func (t *terminal) charge(start time.Time) { t.config.Meter.Charge(time.Since(start)) }
