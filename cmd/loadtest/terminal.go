package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Every terminal is of this kind, and answers no query.
const terminalType = "xterm-256color"

type window struct{ columns, rows int }

var (
	usualWindow = window{80, 24}
	largeWindow = window{200, 60} // has room for all the boards of a full room
)

const (
	left, right, down, space, tab, enter, ctrlC = "\x1b[D", "\x1b[C", "\x1b[B", " ", "\t", "\r", "\x03"

	keyInterval = 200 * time.Millisecond // on average
	keyTimeout  = time.Second
)

// A cue is a state of the screen, known by text in the output. To emulate
// thousands of terminals would take the CPU from the host.
type cue int

const (
	menuShown         cue = iota
	leaderboardsEntry     // in the menu
	roomShown
	pieceInPlay
	gameEnding // from now on a key may rightly change nothing
	cueCount
)

var cueTexts = [cueCount][]string{
	menuShown:         {"Settings"},
	leaderboardsEntry: {"Leaderboards"},
	roomShown:         {"chat"},
	pieceInPlay:       {"▒", "░"}, // the ghost
	gameEnding:        {"DANGER", "WIN", "LOST"},
}

// terminal is one player's keyboard and screen. One goroutine may use it at a time.
type terminal struct {
	keyboard io.Writer
	outputAt chan time.Time // when output came; closed when it ends

	mu       sync.Mutex
	seen     [cueCount]bool
	tail     []byte // the latest output, in which a cue may have begun
	received int    // bytes
}

// newTerminal reads the screen until that fails, so close it when done.
func newTerminal(screen io.Reader, keyboard io.Writer) *terminal {
	t := &terminal{keyboard: keyboard, outputAt: make(chan time.Time, 4)}
	go t.read(screen)
	return t
}

func (t *terminal) read(screen io.Reader) {
	defer close(t.outputAt)
	buffer := make([]byte, 16<<10)
	for {
		n, err := screen.Read(buffer)
		if err != nil {
			return
		}
		at := time.Now()
		t.scan(buffer[:n])
		select {
		case t.outputAt <- at:
		default:
		}
	}
}

func (t *terminal) scan(output []byte) {
	const tailSize = 200
	t.mu.Lock()
	defer t.mu.Unlock()
	t.received += len(output)
	t.tail = append(t.tail, output...)
	found := func(text string) bool { return bytes.Contains(t.tail, []byte(text)) }
	for c, texts := range cueTexts {
		t.seen[c] = t.seen[c] || slices.ContainsFunc(texts, found)
	}
	t.tail = slices.Delete(t.tail, 0, max(len(t.tail)-tailSize, 0))
}

func (t *terminal) saw(c cue) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.seen[c]
}

// forget makes saw answer only for the output that follows.
func (t *terminal) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seen, t.tail = [cueCount]bool{}, nil
}

func (t *terminal) bytesReceived() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.received
}

func (t *terminal) await(c cue) error {
	deadline := time.After(timeout)
	for open := true; open && !t.saw(c); {
		select {
		case _, open = <-t.outputAt:
		case <-deadline:
			open = false
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.seen[c] {
		return fmt.Errorf("the screen never showed %q; its last text was %q", cueTexts[c], ansi.Strip(string(t.tail)))
	}
	return nil
}

// send types keys. If that fails, so does whatever waits for their effect.
func (t *terminal) send(keys string) { _, _ = io.WriteString(t.keyboard, keys) }

// press returns the time from a key to the next output, or keyTimeout if none comes.
func (t *terminal) press(key string) time.Duration {
	for len(t.outputAt) > 0 {
		<-t.outputAt
	}
	deadline, sent := time.After(keyTimeout), time.Now()
	t.send(key)
	for {
		select {
		case at, open := <-t.outputAt:
			if !open {
				return keyTimeout
			}
			if at.After(sent) {
				return at.Sub(sent)
			}
		case <-deadline:
			return keyTimeout
		}
	}
}

// play presses the script's keys over and over, until ctx ends or the game is about to.
// It starts at a random time and key, so that players are out of step.
func (t *terminal) play(ctx context.Context, script []string) (d delays) {
	first, pause := rand.N(len(script)), rand.N(keyInterval)
	for sleep(ctx, pause) && !t.saw(gameEnding) {
		delay := t.press(script[(first+len(d))%len(script)])
		d = append(d, delay)
		pause = keyPause() - delay
	}
	return d
}

// keyPause is the time from one key to the next.
func keyPause() time.Duration { return keyInterval*3/4 + rand.N(keyInterval/2) }
