package term

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
)

// Model is a Bubble Tea model that draws on a canvas. Its Update changes it in place.
type Model interface {
	tea.Model
	// Attach gives the model its program's Send, before Init.
	Attach(send func(tea.Msg))
	// Stale reports whether the screen may have changed since the last Draw.
	Stale() bool
	Draw(*canvas.Canvas) *canvas.Palette
	// KeyboardEnhancements is what the current screen needs of the kitty protocol.
	KeyboardEnhancements() tea.KeyboardEnhancements
	// Engaged reports whether a game is running.
	Engaged() bool
}

// Meter limits the processing time that a terminal's input may cause.
type Meter interface {
	// Charge records the time that one key or resize took. It does not block.
	Charge(time.Duration)
	// Wait returns when more input may be handled, or ctx has ended.
	Wait(ctx context.Context)
}

// Config describes a remote terminal.
type Config struct {
	Conn    io.ReadWriter // the caller closes it after Run, which ends the last read
	Environ []string      // the client's, with TERM
	Size    tea.WindowSizeMsg
	Resizes <-chan tea.WindowSizeMsg
	Meter   Meter
	Stalled func() // called when a write times out; it must make that write return
}

// Run runs a Bubble Tea program until the model quits or ctx ends, and restores the
// terminal. It returns nil, ctx's cause, or an error that wraps tea.ErrProgramPanic.
//
// It replaces Bubble Tea's input reader and renderer, which take five times the
// memory and hold each frame until a ticker fires.
func Run(ctx context.Context, model Model, config Config) error {
	reading, stopReading := context.WithCancel(context.Background())
	defer stopReading()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	a := &adapter{
		model: model, config: config, stop: stop,
		input:    input{chunks: make(chan string), resizes: config.Resizes},
		renderer: renderer{ascii: NeedsASCII(config.Environ)},
	}
	// Bubble Tea ticks after each Update even with no renderer, so its rate is the lowest.
	program := tea.NewProgram(a,
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithEnvironment([]string{}),
		tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithFPS(1),
		tea.WithColorProfile(ColorProfile(config.Environ)),
	)
	model.Attach(program.Send)
	a.writer = newFrameWriter(config.Conn, func() { program.Send(caughtUpMsg{}) }, config.Stalled)
	go a.input.read(reading, config.Conn)
	var delivering sync.WaitGroup
	delivering.Go(func() {
		defer a.recoverPanic()
		a.input.deliver(ctx, func(msg tea.Msg) {
			config.Meter.Wait(ctx)
			program.Send(inputMsg{msg})
		})
	})

	_, err := program.Run()
	err = cmp.Or(context.Cause(ctx), err)
	stop(nil)
	delivering.Wait()
	a.writer.close(a.renderer.restore() + ansi.RequestPrimaryDeviceAttributes)
	a.input.drain()
	return err
}

// caughtUpMsg says that the terminal can take a frame again, after one was skipped.
type caughtUpMsg struct{}

// adapter is the tea.Model around a Model. It paints after each Update.
type adapter struct {
	model    Model
	config   Config
	stop     context.CancelCauseFunc
	input    input
	renderer renderer
	writer   *frameWriter
}

// Init tells the model its colours and size, so that no key can come before them.
func (a *adapter) Init() tea.Cmd {
	defer a.recoverPanic()
	defer a.charge(time.Now())
	start := a.model.Init()
	_, colours := a.model.Update(tea.ColorProfileMsg{Profile: ColorProfile(a.config.Environ)})
	return tea.Batch(start, colours, a.update(a.config.Size))
}

func (a *adapter) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = a
	defer a.recoverPanic()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		// Bubble Tea's own, which describe no terminal.
	case inputMsg:
		defer a.charge(time.Now())
		a.inspect(msg.Msg)
		cmd = a.update(msg.Msg)
	case caughtUpMsg:
		defer a.charge(time.Now()) // the skipped frame may have been a key's
		a.paint()
	default:
		cmd = a.update(msg)
	}
	return self, cmd
}

// View is empty because update paints.
func (*adapter) View() tea.View { return tea.View{} }

// inspect handles the input that concerns the renderer.
func (a *adapter) inspect(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.Keystroke() == "ctrl+l" {
			a.renderer.redraw = true
		}
	case tea.CursorPositionMsg:
		if DrawsWide(msg) {
			a.renderer.wideAmbiguous, a.renderer.redraw = true, true
		}
	}
}

func (a *adapter) update(msg tea.Msg) tea.Cmd {
	_, cmd := a.model.Update(msg)
	a.input.inGame.Store(a.model.Engaged())
	a.paint()
	return cmd
}

func (a *adapter) paint() {
	if a.renderer.needsFrame(a.model) {
		a.writer.write(func(dst []byte) []byte { return a.renderer.appendFrame(dst, a.model) })
	}
}

func (a *adapter) charge(start time.Time) { a.config.Meter.Charge(time.Since(start)) }

// recoverPanic ends the program with an error. Bubble Tea would recover too, but it
// prints the stack to standard error, where the caller cannot log or limit it.
func (a *adapter) recoverPanic() {
	if value := recover(); value != nil {
		a.stop(fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, value, debug.Stack()))
	}
}
