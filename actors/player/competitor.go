package player

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Competitor is one player of a Field.
type Competitor struct {
	Name proto.Name // as the lobby sent it: clean it before it is drawn
	Kind proto.Kind
	Team int // 0 for none

	Out          bool
	KnockedOutBy int    // a seat, or proto.Nobody
	Failure      string // why the referee refused the track, if it did
	Place        int    // 0 until it is final
	Won          bool

	// LastPenalty is the latest that the player received. Its time tells it from the one before.
	LastPenalty replay.Input

	setup    engine.Setup
	round    *Round           // for this player's own seat
	follower *replay.Follower // for another who sends a track
	log      inputLog
	partial  bool         // the log lacks part of the track
	board    engine.Board // for another who sends none
}

func newCompetitor(seat proto.DealtSeat) *Competitor {
	c := &Competitor{Name: seat.Name, Kind: seat.Kind, Team: seat.Team, KnockedOutBy: proto.Nobody}
	if c.setup.UnmarshalBinary(seat.Setup) == nil {
		c.follower = replay.NewFollower(c.setup)
	}
	return c
}

// Game returns the live game, which is only to be read. It is nil for a player who
// sends no track, such as a 2011 client.
func (c *Competitor) Game() *engine.Game {
	switch {
	case c.round != nil:
		return c.round.Game()
	case c.follower != nil:
		return c.follower.Game()
	}
	return nil
}

// Board returns the locked cells, which are known of every player.
func (c *Competitor) Board() engine.Board {
	if game := c.Game(); game != nil {
		return game.Board()
	}
	return c.board
}

// LastDrop returns what the latest piece did, if the player sends a track.
func (c *Competitor) LastDrop() engine.Drop {
	switch {
	case c.round != nil:
		return c.round.LastDrop()
	case c.follower != nil:
		return c.follower.LastDrop()
	}
	return engine.Drop{}
}

func (c *Competitor) opposes(other *Competitor) bool {
	return c != other && (c.Team == 0 || c.Team != other.Team)
}

func (c *Competitor) play(chunk proto.SeatChunk) {
	if c.round != nil || c.follower == nil {
		return
	}
	if chunk.Snapshot {
		if follower, err := replay.ResumeFollower(chunk.Data); err == nil {
			c.follower, c.partial = follower, true
		}
		return
	}
	if c.follower.Play(chunk.Data) != nil || c.log.len() > match.MaxTrackInputs {
		c.partial = true
		return
	}
	for _, input := range c.follower.Inputs() {
		if input.Penalty > 0 {
			c.LastPenalty = input
		}
		if !c.partial {
			c.log.add(input)
		}
	}
}

func (c *Competitor) track() replay.Track {
	track := replay.Track{Setup: c.setup}
	switch {
	case c.round != nil:
		track = c.round.track()
	case c.follower != nil && !c.partial:
		track.Length, track.Inputs = c.Game().Now(), c.log.inputs()
	default:
		track.Untracked = true
	}
	track.Name, track.Won = string(c.Name), track.Won || c.Won
	track.Bot, track.Team, track.Place, track.KnockedOutBy = c.Kind == proto.Bot, c.Team, c.Place, c.KnockedOutBy
	return track
}
