//go:build linux

package bench

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

const term = "xterm-256color"

// cue is text by which a player knows what is on the screen.
type cue = string

const (
	anyScreen   cue = "help"
	roomScreen  cue = "chat"
	ghost       cue = "▒"  // a piece is in play
	largeGhost  cue = "▄▄" // the same, at double size
	penalty     cue = "incoming"
	leaderboard cue = "played"
	danger      cue = "DANGER" // the stack may be in the piece's way
	won         cue = "WIN"
	lost        cue = "LOST"
)

var cues = []cue{anyScreen, roomScreen, ghost, largeGhost, penalty, leaderboard, danger, won, lost}

// window is a kind of terminal.
type window struct {
	width, height int
	truecolor     bool
}

var small, large = window{80, 24, false}, window{200, 60, true}

// player sits at a terminal that answers no query.
type player struct {
	keyboard io.Writer
	output   chan output
	received atomic.Int64 // bytes
	seen     map[cue]chan struct{}
}

// output is one read from the terminal.
type output struct {
	at   time.Time
	size int
}

func newPlayer(terminal io.ReadWriter) *player {
	p := &player{keyboard: terminal, output: make(chan output, 4), seen: map[cue]chan struct{}{}}
	for _, c := range cues {
		p.seen[c] = make(chan struct{})
	}
	go p.watch(terminal)
	return p
}

func (p *player) watch(screen io.Reader) {
	const overlap = 16 // a cue may straddle two reads
	buffer, unseen := make([]byte, 32<<10), slices.Clone(cues)
	for {
		n, err := screen.Read(buffer[overlap:])
		if err != nil {
			return
		}
		read := output{time.Now(), n}
		p.received.Add(int64(n))
		unseen = slices.DeleteFunc(unseen, func(c cue) bool {
			found := bytes.Contains(buffer[:overlap+n], []byte(c))
			if found {
				close(p.seen[c])
			}
			return found
		})
		copy(buffer[:overlap], buffer[n:])
		select {
		case p.output <- read:
		default:
		}
	}
}

func (p *player) saw(anyOf ...cue) bool {
	return slices.ContainsFunc(anyOf, func(c cue) bool {
		select {
		case <-p.seen[c]:
			return true
		default:
			return false
		}
	})
}

func (p *player) await(c cue) error {
	select {
	case <-p.seen[c]:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("the screen never showed %q", c)
	}
}

// send types keys. If that fails, so does whatever waits for their effect.
func (p *player) send(keys string) { _, _ = io.WriteString(p.keyboard, keys) }

// answer is the first output after a key. One that never came has no size.
type answer struct {
	key   string
	delay time.Duration
	size  int
}

func (p *player) press(key string) answer {
	const giveUp = time.Second
	for len(p.output) > 0 {
		<-p.output
	}
	timeout, sent := time.After(giveUp), time.Now()
	p.send(key)
	for {
		select {
		case read := <-p.output:
			if read.at.After(sent) {
				return answer{key, read.at.Sub(sent), read.size}
			}
		case <-timeout:
			return answer{key: key, delay: giveUp}
		}
	}
}

// visitor is a player who came by ssh, with a key of their own.
type visitor struct {
	*player
	conn *stallable
}

// stallable is a connection that reads no further while it is locked.
type stallable struct {
	net.Conn
	sync.Mutex
}

func (s *stallable) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	s.Lock()
	defer s.Unlock()
	return n, err
}

func newKey() gossh.Signer {
	_, private, _ := ed25519.GenerateKey(nil) // neither can fail
	key, _ := gossh.NewSignerFromKey(private)
	return key
}

// visit returns once the first screen has come. The connection ends with ctx.
func visit(ctx context.Context, address string, key gossh.Signer, w window, command string) (*visitor, error) {
	tcp, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = tcp.Close() })
	defer time.AfterFunc(patience, func() { _ = tcp.Close() }).Stop()
	conn := &stallable{Conn: tcp}
	secured, channels, requests, err := gossh.NewClientConn(conn, address, &gossh.ClientConfig{
		User: "cat", Auth: []gossh.AuthMethod{gossh.PublicKeys(key)},
		HostKeyCallback: gossh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return nil, err
	}
	terminal, err := openTerminal(gossh.NewClient(secured, channels, requests), w, command)
	if err != nil {
		return nil, err
	}
	v := &visitor{newPlayer(terminal), conn}
	return v, v.await(anyScreen)
}

func openTerminal(client *gossh.Client, w window, command string) (io.ReadWriter, error) {
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	screen, _ := session.StdoutPipe() // these fail only after Start
	keyboard, _ := session.StdinPipe()
	if w.truecolor {
		if err := session.Setenv("COLORTERM", "truecolor"); err != nil {
			return nil, err
		}
	}
	if err := session.RequestPty(term, w.height, w.width, nil); err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Writer
	}{screen, keyboard}, session.Start(command)
}
