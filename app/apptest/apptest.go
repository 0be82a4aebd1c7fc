// Package apptest drives the whole client as a player would, on a virtual clock.
// The tests of every screen use it.
package apptest

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// What a terminal sends for these keys.
const (
	Left, Right, Up, Down = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B"
	Enter, Escape, Tab    = "\r", "\x1b", "\t"
)

// Client runs a model as a tea.Program would.
type Client struct {
	Quit     bool      // the model has asked to quit
	Commands []tea.Msg // the results of its other commands

	t      *testing.T
	config app.Config
	model  *app.Model
	inbox  chan tea.Msg
	calls  chan func()
	ctx    context.Context
	stop   func()
}

// Run runs a test on a virtual clock, with seeded pieces.
func Run(t *testing.T, test func(*testing.T)) {
	t.Helper()
	cryptotest.SetGlobalRandom(t, 2011)
	synctest.Test(t, test)
}

// Start runs a client in a window of 80×24 until the test ends. Unless the config
// says otherwise it is called mia, and is on a computer of its own.
func Start(t *testing.T, config app.Config) *Client {
	t.Helper()
	if config.Profile == nil {
		config.Profile = profile.InMemory()
	}
	if config.Host == nil && config.Machine == nil {
		config.Machine = MachineTo(NewLobby(t))
	}
	settled := make(chan struct{})
	if config.Host != nil {
		host := *config.Host
		if host.Solo == nil {
			host.Solo = referee.Solo{Profile: config.Profile, Trusted: true, DealDaily: func(_ context.Context, now time.Time) (int, bool, error) {
				return profile.DailySeed([]byte("a host's secret"), now), true, nil
			}}
		}
		host.Solo = lateDealer{host.Solo, settled}
		config.Host = &host
	}
	config.Name = cmp.Or(config.Name, "mia")
	ctx, cancel := context.WithCancel(context.Background())
	x := &Client{t: t, config: config, model: app.New(config), inbox: make(chan tea.Msg), calls: make(chan func()), ctx: ctx}
	x.model.Attach(x.Send)
	var running sync.WaitGroup
	running.Go(x.loop)
	x.stop = func() { cancel(); running.Wait() }
	t.Cleanup(x.stop)
	x.Resize(80, 24)
	close(settled)
	x.Pass(0)
	return x
}

// lateDealer deals only once the client has started. The lobby's session draws on the same
// seeded source, so a deal beside it would not always get the same pieces.
type lateDealer struct {
	referee.Dealer
	settled <-chan struct{}
}

func (d lateDealer) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (referee.Game, error) {
	<-d.settled
	return d.Dealer.Deal(ctx, mode, name)
}

func (x *Client) loop() {
	defer x.model.Close()
	x.model.Init()
	for {
		select {
		case <-x.ctx.Done():
			return
		case call := <-x.calls:
			call()
		case msg := <-x.inbox:
			if _, cmd := x.model.Update(msg); cmd != nil {
				x.note(cmd())
			}
			x.model.View()
		}
	}
}

func (x *Client) note(result tea.Msg) {
	if _, quit := result.(tea.QuitMsg); quit {
		x.Quit = true
	} else {
		x.Commands = append(x.Commands, result)
	}
}

// Stop closes the model, which saves what is unsaved.
func (x *Client) Stop() { x.stop() }

// Send passes a message to the model, and does not wait for what follows from it.
func (x *Client) Send(msg tea.Msg) {
	select {
	case x.inbox <- msg:
	case <-x.ctx.Done():
	}
}

// Do passes a message to the model, and waits until everything is at rest.
func (x *Client) Do(msg tea.Msg) {
	x.Send(msg)
	x.Pass(0)
}

// Inspect calls look on the model's goroutine.
func (x *Client) Inspect(look func(*app.Model)) {
	x.calls <- func() { look(x.model) }
	synctest.Wait()
}

// Pass lets time go by.
func (x *Client) Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Resize changes the window.
func (x *Client) Resize(width, height int) { x.Do(tea.WindowSizeMsg{Width: width, Height: height}) }

// ReportReleases answers as a terminal with the kitty keyboard protocol does in a game.
func (x *Client) ReportReleases() { x.Do(tea.KeyboardEnhancementsMsg{Flags: ansi.KittyAllFlags}) }

// Press takes each key as the bytes that a terminal sends.
func (x *Client) Press(keys ...string) {
	for _, key := range keys {
		switch _, event := new(uv.EventDecoder).Decode([]byte(key)); event := event.(type) {
		case uv.KeyPressEvent:
			x.Do(tea.KeyPressMsg(event))
		case uv.KeyReleaseEvent:
			x.Do(tea.KeyReleaseMsg(event))
		default:
			x.t.Fatalf("%q is no key", key)
		}
	}
}

// Write types a line and presses Enter.
func (x *Client) Write(text string) { x.Press(append(strings.Split(text, ""), Enter)...) }

// Choose moves down a list to an item, and presses Enter.
func (x *Client) Choose(label string) {
	x.t.Helper()
	x.Point(label)
	x.Press(Enter)
}

// Point moves down a list to an item.
func (x *Client) Point(label string) {
	x.t.Helper()
	x.pressUntil(Down, "▸ "+label)
}

// Act moves along a room's actions, and runs one.
func (x *Client) Act(label string) {
	x.t.Helper()
	x.pressUntil(Tab, "enter "+label)
	x.Press(Enter)
}

func (x *Client) pressUntil(key, text string) {
	x.t.Helper()
	for tries := 0; tries < 20 && !strings.Contains(x.Screen(), text); tries++ {
		x.Press(key)
	}
	x.See(text)
}
