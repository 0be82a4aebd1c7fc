package term

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/background"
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
	// WindowTitle is empty to leave the title alone.
	WindowTitle() string
	// Bells counts how often the model has rung the bell.
	Bells() int
}

// Deferrable is a message that may have to wait for a turn, while keys do not.
type Deferrable interface{ CanWait() bool }

// Program is a running Bubble Tea program, which outlives the terminals that show it.
//
// It replaces Bubble Tea's input reader and renderer, which take five times the
// memory and hold each frame until a ticker fires.
type Program struct {
	tea     *tea.Program
	ctx     context.Context // done once the program ends, or is about to
	gate    *background.Gate
	adapter adapter
	done    chan struct{}
	err     error // set before done is closed
}

// Start runs a model, with no terminal yet, until it quits or ctx ends. Messages that
// can wait go through the gate.
func Start(ctx context.Context, model Model, gate *background.Gate) *Program {
	ctx, stop := context.WithCancelCause(ctx)
	p := &Program{ctx: ctx, gate: gate, adapter: adapter{model: model, stop: stop}, done: make(chan struct{})}
	// Bubble Tea ticks after each Update even with no renderer, so its rate is the lowest.
	p.tea = tea.NewProgram(&p.adapter,
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithEnvironment([]string{}),
		tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithFPS(1),
	)
	model.Attach(p.Send)
	go func() {
		defer close(p.done)
		defer stop(nil)
		_, err := p.tea.Run()
		p.err = cmp.Or(context.Cause(ctx), err)
	}()
	return p
}

// Send gives the model a message, unless the program has ended.
func (p *Program) Send(msg tea.Msg) {
	if deferrable, ok := msg.(Deferrable); !ok || !deferrable.CanWait() {
		p.tea.Send(msg)
		return
	}
	p.gate.Do(func() {
		p.tea.Send(msg)
		p.tea.Send(nil) // is ignored, but only once msg has been handled and painted
	})
}

// Done is closed when the program has ended.
func (p *Program) Done() <-chan struct{} { return p.done }

// Wait returns nil if the model quit, the cause of Start's ctx, or an error that
// wraps tea.ErrProgramPanic.
func (p *Program) Wait() error {
	<-p.done
	return p.err
}

// adapter is the tea.Model around a Model. It paints after each Update.
type adapter struct {
	model    Model
	stop     context.CancelCauseFunc
	terminal *terminal // nil while there is none
}

func (a *adapter) Init() tea.Cmd {
	defer a.recoverPanic()
	return a.model.Init()
}

func (a *adapter) Update(msg tea.Msg) (self tea.Model, cmd tea.Cmd) {
	self = a
	defer a.recoverPanic()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg, tea.ColorProfileMsg, tea.EnvMsg:
		// Bubble Tea's own, which describe no terminal.
	case attachMsg:
		defer msg.charge(time.Now())
		cmd = a.attach(msg.terminal)
	case detachMsg:
		close(a.terminal.released)
		a.terminal = nil
	case *bytesMsg:
		if t := a.terminal; t == msg.terminal {
			cmd = a.input(t.decoder.read(time.Now(), msg.text())...)
		}
	case timeoutMsg:
		if t := a.terminal; t == msg.terminal {
			cmd = a.input(t.overdue(a.model.Engaged())...)
		}
	case resizeMsg:
		cmd = a.input(tea.WindowSizeMsg(msg))
	case caughtUpMsg:
		if t := a.terminal; t != nil {
			defer t.charge(time.Now()) // the skipped frame may have been a key's
			t.paint(a.model)
		}
	default:
		cmd = a.update(msg)
	}
	return self, cmd
}

// View is empty because update paints.
func (*adapter) View() tea.View { return tea.View{} }

// attach tells the model its colours and size, so that no key can come before them.
func (a *adapter) attach(t *terminal) tea.Cmd {
	a.terminal, t.renderer.bells = t, a.model.Bells()
	_, colours := a.model.Update(tea.ColorProfileMsg{Profile: ColorProfile(t.config.Environ)})
	return tea.Batch(colours, a.update(t.config.Size))
}

// input gives the model what came from its terminal.
func (a *adapter) input(msgs ...tea.Msg) (cmd tea.Cmd) {
	defer a.terminal.charge(time.Now())
	for _, msg := range msgs {
		a.terminal.inspect(msg)
		cmd = tea.Batch(cmd, a.update(msg))
	}
	a.terminal.awaitRest(a.model.Engaged())
	return cmd
}

func (a *adapter) update(msg tea.Msg) tea.Cmd {
	_, cmd := a.model.Update(msg)
	if a.terminal != nil {
		a.terminal.paint(a.model)
	}
	return cmd
}

// recoverPanic ends the program with an error. Bubble Tea would recover too, but it
// prints the stack to standard error, where the caller cannot log or limit it.
func (a *adapter) recoverPanic() {
	if value := recover(); value != nil {
		a.stop(fmt.Errorf("%w: %v\n%s", tea.ErrProgramPanic, value, debug.Stack()))
	}
}
