package tbp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// connect runs an engine on the other end of a pipe, until the test ends.
func connect(t *testing.T, run func(conn net.Conn)) (*Client, error) {
	t.Helper()
	ours, theirs := net.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		defer theirs.Close()
		run(theirs)
	})
	t.Cleanup(running.Wait)
	client, err := Connect(t.Context(), ours)
	if err == nil {
		t.Cleanup(client.Close)
	}
	return client, err
}

// scripted is an engine that is ready for any rules, and answers each suggest by calling reply.
func scripted(reply func(out io.Writer) (goOn bool)) func(net.Conn) {
	return func(conn net.Conn) {
		fmt.Fprintln(conn, `{"type":"info"}`)
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if strings.Contains(lines.Text(), `"rules"`) {
				fmt.Fprint(conn, "\r\n{\"type\":\"news\"}\r\n{\"type\":\"ready\"}\r\n")
			}
			if strings.Contains(lines.Text(), `"suggest"`) && !reply(conn) {
				return
			}
		}
	}
}

func says(line string) func(io.Writer) bool {
	return func(out io.Writer) bool {
		fmt.Fprintln(out, line)
		return true
	}
}

func moveText(piece, orientation string, x, y int) string {
	return fmt.Sprintf(`{"location":{"type":%q,"orientation":%q,"x":%d,"y":%d},"spin":"none"}`, piece, orientation, x, y)
}

func suggests(moves ...string) func(io.Writer) bool {
	return says(`{"type":"suggestion","moves":[` + strings.Join(moves, ",") + `]}`)
}

func emptyBoard() *search.Position {
	return &search.Position{Rules: engine.Classic.Rules(), Piece: engine.Spawn(engine.T), CanHold: true, Next: []engine.Cell{engine.O, engine.I}}
}

func TestOurBotPlaysThroughTheProtocol(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Modern2, engine.Classic} {
		synctest.Test(t, func(t *testing.T) {
			var heard strings.Builder
			client, err := connect(t, func(conn net.Conn) {
				if err := Serve(io.TeeReader(conn, &heard), conn, 6, mode.Rules(), "test"); err != nil {
					t.Error(err)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
			ctx, stop := context.WithCancel(t.Context())
			chooser, failure := NewChooser(client), make(chan error)
			go func() { failure <- chooser.Run(ctx) }()

			game, player := engine.New(engine.Setup{Mode: mode, PieceSeed: 1}), bot.WithChooser(chooser, 5)
			for game.State() == engine.Playing && game.Stats().Pieces < 200 {
				synctest.Wait()
				game.Advance(player.Deadline())
				for _, key := range player.Keys(&game) {
					if _, locked := game.Press(key); locked && game.Stats().Pieces == 1 {
						game.Receive(6)
					}
				}
			}
			time.Sleep(idleLimit + time.Second)
			stop()
			if err := <-failure; err != nil || game.Stats().Sent < 60 || game.Now() != 40*time.Second {
				t.Errorf("%v: %+v after %v, with error %v", mode, game.Stats(), game.Now(), err)
			}
			synctest.Wait() // for the engine to finish writing to heard
			// It starts again only when the penalty lands, and stops when the game is idle.
			if starts, stops := strings.Count(heard.String(), `"start"`), strings.Count(heard.String(), `"stop"`); starts != 2 || stops != 2 {
				t.Errorf("%v: %d starts and %d stops", mode, starts, stops)
			}
		})
	}
}

func TestAFailingEngineGetsAClearError(t *testing.T) {
	flood := func(text string) func(io.Writer) bool {
		return func(out io.Writer) bool {
			for {
				if _, err := io.WriteString(out, text); err != nil {
					return false
				}
			}
		}
	}
	for want, run := range map[string]func(net.Conn){
		"it did not answer within 30s":       func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) },
		"it did not answer within 5s":        scripted(func(io.Writer) bool { return true }),
		"it closed its output":               scripted(func(io.Writer) bool { return false }),
		"1000 messages in a row":             scripted(flood(`{"type":"chatter"}` + "\n")),
		"over 1 MiB":                         scripted(flood(strings.Repeat("x", 4096))),
		`cannot read the message "\x1b[2J"`:  scripted(says("\x1b[2J")),
		`the error "unsupported_rules"`:      scripted(says(`{"type":"error","reason":"unsupported_rules"}`)),
		`there is no piece "X"`:              scripted(suggests(moveText("X", "north", 4, 0))),
		"made: T facing north at x=4, y=7":   scripted(suggests(moveText("T", "north", 4, 7))),
		"made: T facing north at x=0, y=0":   scripted(suggests(moveText("T", "north", 0, 0))),
		"made: I facing north at x=4, y=0":   scripted(suggests(moveText("I", "north", 4, 0))),
		"made: T facing east at x=4, y=-100": scripted(suggests(moveText("T", "east", 4, -100))),
		"cannot be made:  facing":            scripted(suggests("{}")),
	} {
		synctest.Test(t, func(t *testing.T) {
			client, err := connect(t, run)
			if err == nil {
				_, err = client.Suggest(t.Context(), emptyBoard())
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestTheFirstMoveThatKeysCanMakeIsPlayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		asked := 0
		client, _ := connect(t, scripted(func(out io.Writer) bool {
			if asked++; asked < 3 {
				return suggests()(out)
			}
			return suggests(moveText("T", "north", 4, 7), moveText("O", "north", 0, 0), moveText("T", "north", 4, 0))(out)
		}))
		move, err := client.Suggest(t.Context(), emptyBoard())
		keys, _ := emptyBoard().AppendKeys(nil, move)
		if want := []engine.Action{engine.Hold, engine.WallLeft}; err != nil || !slices.Equal(keys, want) {
			t.Errorf("got keys %v and error %v, want %v", keys, err, want)
		}
	})
}

// The cells are those that the protocol's text gives for a centre at 4, 4.
func TestCentres(t *testing.T) {
	for text, want := range map[string][4][2]int{
		moveText("I", "north", 4, 4): {{3, 4}, {4, 4}, {5, 4}, {6, 4}},
		moveText("I", "east", 4, 4):  {{4, 2}, {4, 3}, {4, 4}, {4, 5}},
		moveText("I", "south", 4, 4): {{2, 4}, {3, 4}, {4, 4}, {5, 4}},
		moveText("I", "west", 4, 4):  {{4, 3}, {4, 4}, {4, 5}, {4, 6}},
		moveText("O", "north", 4, 4): {{4, 4}, {4, 5}, {5, 4}, {5, 5}},
		moveText("O", "east", 4, 4):  {{4, 3}, {4, 4}, {5, 3}, {5, 4}},
		moveText("O", "south", 4, 4): {{3, 3}, {3, 4}, {4, 3}, {4, 4}},
		moveText("O", "west", 4, 4):  {{3, 4}, {3, 5}, {4, 4}, {4, 5}},
		moveText("L", "east", 4, 4):  {{4, 3}, {4, 4}, {4, 5}, {5, 3}},
	} {
		var m move
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			t.Fatal(err)
		}
		decoded, _ := m.decode()
		for _, cell := range decoded.Piece.Cells() {
			if !slices.Contains(want[:], [2]int{cell.X, engine.Height - 1 - cell.Y}) {
				t.Errorf("%s covers %v", text, decoded.Piece.Cells())
			}
		}
	}
}

func TestTheBagStateNamesThePiecesThatComeNext(t *testing.T) {
	game := engine.New(engine.Setup{Mode: engine.Zen, PieceSeed: 5})
	for piece := range 20 {
		if piece%5 == 4 {
			game.Press(engine.Hold)
		}
		game.Press(engine.HardDrop)
		position, later := search.PositionOf(&game), game
		bag := randomizerOf(&position).BagState
		for range slices.Clone(bag) {
			later.Press(engine.HardDrop)
			bag = slices.DeleteFunc(bag, func(k kind) bool { return k == kind(later.Next()[engine.Previews-1]) })
		}
		if len(bag) > 0 {
			t.Fatalf("after piece %d, %v did not come from the bag", piece, bag)
		}
	}
}

func TestServe(t *testing.T) {
	const start = `{"type":"start","queue":["O"],"hold":null,"board":[%s]}` + "\n"
	const suggest = `{"type":"suggest"}` + "\n"
	notch := `["G","G","G","G","G","G","G","G",null,null],`
	for _, c := range []struct{ in, want string }{
		{"\ufeff" + `{"type":"rules"}` + "\r\n\r\n" + `{"type":"later"}`, `{"type":"ready"}`},
		{fmt.Sprintf(start, strings.TrimSuffix(notch+notch, ",")) + suggest, moveText("O", "north", 8, 0)},
		{fmt.Sprintf(start, strings.TrimSuffix(strings.Repeat(notch, 40), ",")) + suggest, `"moves":[]`},
		{`{"type":"start"}` + "\n" + suggest, `"moves":[]`},
		{suggest, "a suggest message came before start"},
		{fmt.Sprintf(start, "[null]"), "row 0 of the board has 1 cells"},
		{`{"type":"start","queue":["I",null]}`, "piece 2 of the queue is missing"},
		{fmt.Sprintf(start, "") + `{"type":"play","move":` + moveText("T", "north", 4, 0) + "}", "cannot play T facing north"},
		{"hello", `cannot read the message "hello"`},
	} {
		var out strings.Builder
		err := Serve(strings.NewReader(c.in), &out, bot.MaxLevel, engine.Modern2.Rules(), "test")
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, c.want) {
			t.Errorf("for %.80s\ngot %s\nwant %s", c.in, got, c.want)
		}
	}
}

// The test's own program stands in for an engine: with a flag that it lacks, it exits with status 2.
func TestAProcessThatDiesSaysHow(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	process, err := StartProcess(`"`+self+`" -no-such-flag`, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Connect(t.Context(), process); err == nil || err.Error() != "it ended (exit status 2)" {
		t.Errorf("got %v", err)
	}
}
