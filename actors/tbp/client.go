package tbp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

const (
	startLimit = 30 * time.Second // for an engine to load, and say who it is
	moveLimit  = 5 * time.Second  // for an engine to come up with a move

	// An engine thinks between messages. One that has no move yet is asked again after retryDelay,
	// and one that still has none after so many tries has given up.
	retryDelay = 10 * time.Millisecond
	maxTries   = 100

	maxIgnored = 1000 // messages that may come before the one that was asked for
)

// Client is the frontend for an engine: another program's bot. After an error, it can only be closed.
type Client struct {
	// ThinkTime is how long the engine gets for a position that it did not foresee.
	ThinkTime time.Duration

	stream
	conn   io.Closer
	agreed *engine.Rules // nil until the engine is ready
	game   *game         // as the engine knows it; nil while it is stopped
}

// Connect waits for an engine to say who it is, and closes conn if it does
// not. Closing conn must end any read or write on it.
func Connect(ctx context.Context, conn io.ReadWriteCloser) (*Client, error) {
	c := &Client{stream: newStream(conn, conn), conn: conn}
	if err := c.within(ctx, startLimit, func() error { return c.await(typeInfo) }); err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

// Close tells the engine to quit, and closes its connection.
func (c *Client) Close() {
	_ = c.within(context.Background(), time.Second, func() error { return c.out.Encode(header{typeQuit}) })
	c.conn.Close()
}

// Stop lets the engine rest until the next call of Suggest.
func (c *Client) Stop(ctx context.Context) error { return c.within(ctx, moveLimit, c.stop) }

// Suggest returns the engine's move, and tells it that the move is made.
// If it has none that gravity and the top of the board allow, the piece drops where it is.
func (c *Client) Suggest(ctx context.Context, p *search.Position) (move search.Move, err error) {
	err = c.within(ctx, moveLimit, func() error {
		if err := c.update(p); err != nil {
			return err
		}
		moves, err := c.ask()
		if err == nil {
			move, err = c.play(p, moves)
		}
		return err
	})
	return move, err
}

// within ends an exchange by closing the connection, if it takes too long or ctx ends.
func (c *Client) within(ctx context.Context, limit time.Duration, exchange func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not answer within %v", limit))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { c.conn.Close() })
	err := exchange()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

// await skips messages until one of the wanted type.
func (c *Client) await(wanted messageType) error {
	for range maxIgnored {
		switch got, err := c.next(); {
		case errors.Is(err, io.EOF):
			return errors.New("it closed its output")
		case err != nil || got == wanted:
			return err
		case got == typeError:
			var m errorMessage
			_ = c.decode(&m) // the error stands without its reason
			return fmt.Errorf("it reported the error %.60q", m.Reason)
		}
	}
	return fmt.Errorf("it sent %d messages in a row that were not asked for", maxIgnored)
}

func (c *Client) stop() error {
	if c.game == nil {
		return nil
	}
	c.game = nil
	return c.out.Encode(header{typeStop})
}

// update tells the engine what is new, or starts it again if the game has not gone as it knows.
func (c *Client) update(p *search.Position) error {
	now := gameOf(p)
	sameRules := c.agreed != nil && *c.agreed == p.Rules
	if sameRules && c.game != nil && c.game.leadsTo(&now) {
		for _, k := range now.queue[len(c.game.queue):] {
			if err := c.out.Encode(newPieceMessage{header{typeNewPiece}, kind(k)}); err != nil {
				return err
			}
		}
		c.game = &now
		return nil
	}

	if err := c.stop(); err != nil {
		return err
	}
	start := now.start()
	start.Randomizer = randomizerOf(p)
	if !sameRules {
		if err := c.out.Encode(rulesMessage{header{typeRules}, start.Randomizer.Type}); err != nil {
			return err
		}
		if err := c.await(typeReady); err != nil {
			return err
		}
	}
	c.agreed, c.game = new(p.Rules), &now
	err := c.out.Encode(start)
	time.Sleep(c.ThinkTime)
	return err
}

func (c *Client) ask() ([]move, error) {
	for range maxTries {
		if err := c.out.Encode(header{typeSuggest}); err != nil {
			return nil, err
		}
		if err := c.await(typeSuggestion); err != nil {
			return nil, err
		}
		var m suggestionMessage
		if err := c.decode(&m); err != nil || len(m.Moves) > 0 {
			return m.Moves, err
		}
		time.Sleep(retryDelay)
	}
	return nil, nil
}

// play makes the first of the moves that keys can reach.
func (c *Client) play(p *search.Position, moves []move) (search.Move, error) {
	for _, suggested := range moves {
		if m, ok := reachable(p, suggested); ok {
			c.game.play(&p.Rules, m)
			return m, c.out.Encode(playMessage{header{typePlay}, suggested})
		}
	}
	// The engine knows neither how far gravity has pulled its piece, nor how low pieces spawn here.
	spawned := *p
	spawned.Piece, _ = p.Rules.Spawn(&p.Stack, p.Piece.Kind)
	if len(moves) > 0 && p.Stack.Height() <= search.OpenHeight {
		if _, ok := reachable(&spawned, moves[0]); !ok {
			return search.Move{}, fmt.Errorf("it asked for a move that cannot be made: %v", moves[0].Location)
		}
	}
	return search.Move{Piece: p.Stack.Landing(p.Piece)}, c.stop()
}

// reachable finds keys for a move. Games differ in what they count as a spin, so if the suggested spin is out of reach, any other will do.
func reachable(p *search.Position, suggested move) (search.Move, bool) {
	m, ok := suggested.decode()
	if !ok || !p.Stack.Fits(m.Piece) {
		return m, false
	}
	for _, spin := range [...]engine.Spin{m.Spin, engine.FullSpin, engine.MiniSpin, engine.NoSpin} {
		m.Spin = spin
		if _, ok := p.AppendKeys(nil, m); ok {
			return m, true
		}
	}
	return m, false
}
