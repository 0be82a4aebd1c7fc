package tbp

import (
	"context"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// idleLimit is how long after its last move an engine is told to stop thinking.
const idleLimit = 3 * time.Second

// Chooser lets an engine decide a bot's moves. The engine's own goroutine
// does all the waiting, so a player keeps up with its ring whatever the engine does.
type Chooser struct {
	client    *Client
	questions chan *search.Position
	answers   chan search.Move
	asked     *search.Position // nil unless an answer is due
}

// NewChooser returns a chooser that has answers only while its Run runs.
func NewChooser(client *Client) *Chooser {
	return &Chooser{client: client, questions: make(chan *search.Position, 1), answers: make(chan search.Move, 1)}
}

// Run talks to the engine until ctx ends, or until the engine fails and it returns why.
func (c *Chooser) Run(ctx context.Context) error {
	for {
		var err error
		select {
		case <-ctx.Done():
		case <-time.After(idleLimit):
			err = c.client.Stop(ctx)
		case position := <-c.questions:
			var move search.Move
			move, err = c.client.Suggest(ctx, position)
			if err == nil {
				c.answers <- move
			}
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // an exchange that was cut short is no failure of the engine
		}
		if err != nil {
			return err
		}
	}
}

// Choose never blocks. Only one goroutine may call it.
func (c *Chooser) Choose(p *search.Position) (move search.Move, ready bool) {
	if c.asked != nil {
		select {
		case move = <-c.answers:
		default:
			return move, false
		}
		// The piece may have locked by itself, or the game ended, while the engine thought.
		then, now := gameOf(c.asked), gameOf(p)
		c.asked = nil
		if then.leadsTo(&now) {
			return move, true
		}
	}
	c.asked = new(*p)
	c.asked.Next = slices.Clone(p.Next)
	c.questions <- c.asked
	return move, false
}
