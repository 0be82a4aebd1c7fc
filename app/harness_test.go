package app

import (
	"context"
	"strings"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
)

// What a terminal sends for these keys.
const (
	left, right, up, down = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B"
	enter, escape, tab    = "\r", "\x1b", "\t"
)

// tester runs a model as a tea.Program would, on the virtual clock of a bubble.
type tester struct {
	t     *testing.T
	m     *Model
	inbox chan tea.Msg
	ctx   context.Context
	stop  func()
	quit  bool
}

// inspect runs on the model's goroutine.
type inspect func()

func start(t *testing.T, config Config) *tester {
	t.Helper()
	if config.Profile == nil {
		config.Profile = profile.InMemory()
	}
	if config.Name == "" {
		config.Name = "mia"
	}
	ctx, cancel := context.WithCancel(context.Background())
	x := &tester{t: t, m: New(config), inbox: make(chan tea.Msg), ctx: ctx}
	x.m.Attach(x.send)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer x.m.Close()
		x.m.Init()
		x.loop()
	}()
	x.stop = func() { cancel(); <-done }
	t.Cleanup(x.stop)
	x.resize(80, 24)
	return x
}

func (x *tester) loop() {
	for {
		select {
		case <-x.ctx.Done():
			return
		case msg := <-x.inbox:
			if look, ok := msg.(inspect); ok {
				look()
			} else if _, cmd := x.m.Update(msg); cmd != nil {
				_, x.quit = cmd().(tea.QuitMsg)
			}
			x.checkFresh()
		}
	}
}

// checkFresh fails if the model saw no need to draw, though its screen has changed.
func (x *tester) checkFresh() {
	m := x.m
	skipped := !m.Stale() && (m.redrawAt.IsZero() || m.now.Add(m.config.MaxFrameDelay).Before(m.redrawAt))
	shown := m.View().Content
	if m.stale = skipped || m.stale; skipped && m.View().Content != shown {
		x.t.Errorf("the screen still shows\n%s\nand not\n%s", ansi.Strip(shown), ansi.Strip(m.view))
	}
}

func (x *tester) send(msg tea.Msg) {
	select {
	case x.inbox <- msg:
	case <-x.ctx.Done():
	}
}

func (x *tester) do(msg tea.Msg) {
	x.send(msg)
	synctest.Wait()
}

func (x *tester) resize(width, height int) { x.do(tea.WindowSizeMsg{Width: width, Height: height}) }

// press takes each key as the bytes that a terminal sends.
func (x *tester) press(keys ...string) {
	for _, key := range keys {
		switch _, event := new(uv.EventDecoder).Decode([]byte(key)); event := event.(type) {
		case uv.KeyPressEvent:
			x.do(tea.KeyPressMsg(event))
		case uv.KeyReleaseEvent:
			x.do(tea.KeyReleaseMsg(event))
		default:
			x.t.Fatalf("%q is no key", key)
		}
	}
}

func (x *tester) write(text string) { x.press(append(strings.Split(text, ""), enter)...) }

// choose moves down a list to an item, and presses Enter.
func (x *tester) choose(label string) {
	x.t.Helper()
	x.point(label)
	x.press(enter)
}

func (x *tester) point(label string) {
	x.t.Helper()
	for range 20 {
		if screen := x.screen(); strings.Contains(screen, "▸ "+label) || strings.Contains(screen, "> "+label) {
			return
		}
		x.press(down)
	}
	x.t.Fatalf("no %q to choose on\n%s", label, x.screen())
}

func (x *tester) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (x *tester) styled() (view string) {
	x.do(inspect(func() { view = x.m.View().Content }))
	return view
}

func (x *tester) screen() string { return ansi.Strip(x.styled()) }

func (x *tester) see(texts ...string) {
	x.t.Helper()
	screen := x.screen()
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			x.t.Fatalf("no %q on\n%s", text, screen)
		}
	}
}

func (x *tester) seeNo(text string) {
	x.t.Helper()
	if screen := x.screen(); strings.Contains(screen, text) {
		x.t.Fatalf("%q is on\n%s", text, screen)
	}
}

func (x *tester) game() (game engine.Game) {
	x.do(inspect(func() { game = *x.m.session.player.Match().Game() }))
	return game
}

func (x *tester) over() (over bool) {
	x.do(inspect(func() { over = !x.m.session.playing() }))
	return over
}

func (x *tester) column() int {
	game := x.game()
	column := engine.Width
	for _, cell := range game.Piece().Cells() {
		column = min(column, cell.X)
	}
	return column
}

func (x *tester) topOut() {
	for !x.over() {
		x.press(" ")
	}
}

var keysByAction = map[engine.Action]string{
	engine.Left: left, engine.Right: right, engine.WallLeft: "\x1b[1;2D", engine.WallRight: "\x1b[1;2C",
	engine.SoftDrop: down, engine.HardDrop: " ", engine.TurnRight: up, engine.TurnLeft: "z", engine.TurnHalf: "a", engine.Hold: "c",
}

// playWell lets a good bot press the keys until the game is over.
func (x *tester) playWell() {
	brain := bot.New(bot.MaxLevel, 10, 1)
	for !x.over() {
		game := x.game()
		x.pass(brain.Deadline() - game.Now())
		x.do(tick{})
		game = x.game()
		for _, action := range brain.Keys(&game) {
			x.press(keysByAction[action])
		}
	}
}

// sprinter is in a sprint whose countdown is over.
func sprinter(t *testing.T) *tester {
	t.Helper()
	x := start(t, Config{Open: Opening{Screen: Sprint}})
	x.pass(player.Countdown)
	return x
}

// newLobby serves in memory until the test ends.
func newLobby(t *testing.T) *server.Server {
	t.Helper()
	lobby := server.Start(server.Config{})
	t.Cleanup(lobby.Close)
	return lobby
}

func visitor(hall *server.Server, open Opening) Config {
	return Config{Open: open, Host: &HostServices{Network: hall.Admit(lobby.Visitor{}), SSH: "ssh -t host", MaxBots: 7}}
}

// machineTo reaches the lobby whatever address is typed.
func machineTo(hall *server.Server) *Machine {
	join := func(ctx context.Context, _ string, _ Trust) (Lobby, error) {
		return Lobby{Network: hall.Admit(lobby.Visitor{}), Address: network.Lobby}, ctx.Err()
	}
	return &Machine{Join: join, Host: func() (Lobby, error) { return join(context.Background(), "", nil) }}
}

// bubble runs a test on a virtual clock, with seeded pieces.
func bubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	cryptotest.SetGlobalRandom(t, 2011)
	synctest.Test(t, test)
}
