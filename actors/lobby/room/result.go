package room

import (
	"math"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// storable reports whether the room will know every place. A 2011 client reports none.
func (g *game) storable() bool { return len(g.entries) > 1 && !g.has2011Player() }

func (g *game) knockOuts(by *entry) int {
	return count(g.entries, func(e *entry) bool { return e.knockedOutBy == by.seat })
}

// ended describes a game that is over. If it was stopped when every person already
// had a place, their results are true and are still stored.
func (g *game) ended(private bool) Ended {
	ended := Ended{Size: len(g.entries)}
	cutShort := g.any(func(e *entry) bool { return e.IsPerson() && e.place == 0 })
	if !g.storable() || cutShort || !g.any((*entry).hasAccount) {
		return ended
	}
	ended.Result = record.Game{ID: g.id, Mode: g.mode, Rated: g.unrated == "", Private: private, Replay: g.replay()}
	for _, e := range g.entries {
		if e.place > 0 {
			ended.add(e, record.Placing{Place: e.place, KOs: g.knockOuts(e), Sent: e.stats.Sent})
		}
	}
	return ended
}

func (g *game) forfeitID() record.GameID { return g.id + "-forfeit" }

// forfeited describes a forfeit after this game as one more game, which has no replay.
func (g *game) forfeited(loser *entry) Ended {
	ended := Ended{Size: len(g.entries), Result: record.Game{ID: g.forfeitID(), Mode: g.mode, Rated: true}}
	for _, e := range g.entries {
		if e == loser {
			ended.add(e, record.Placing{Place: 2})
		} else {
			ended.add(e, record.Placing{Place: 1})
		}
	}
	return ended
}

// add completes a placing with who the player is, and with how much they played, which a rating depends on.
func (ended *Ended) add(e *entry, placing record.Placing) {
	placing.Name, placing.Seat, placing.Pieces, placing.Lasted = e.Name, e.seat, e.stats.Pieces, e.lasted
	if e.hasAccount() && !e.excused {
		placing.Account, placing.Address = e.Account, e.RealAddress
		ended.Accounts = append(ended.Accounts, e.ID)
	}
	ended.Result.Placings = append(ended.Result.Placings, placing)
}

// replay has the room's places, which are the referee's if it decided the game.
func (g *game) replay() *replay.Replay {
	whole := g.tracks.Replay()
	tracks := whole.Tracks()
	for seat, e := range g.entries {
		tracks[seat].Place, tracks[seat].Won, tracks[seat].KnockedOutBy = e.place, e.won, e.knockedOutBy
	}
	whole.SetTracks(tracks, 0)
	return whole
}

// describe returns an entry's part of a seat, as that of a player who has left.
func (g *game) describe(e *entry) proto.Seat {
	seat := proto.Seat{Name: e.Name, Kind: e.Kind, Status: proto.Gone, Wins: e.standing.Wins, Sent: e.stats.Sent}
	seat.Team, seat.RatingChange = e.team, e.ratingChange+e.forfeitChange
	if e.lasted > 0 {
		seat.APM = int(math.Round(float64(e.stats.Attack()) / e.lasted.Minutes()))
	}
	if !g.stopped {
		seat.Place, seat.KOs = e.place, g.knockOuts(e)
	}
	return seat
}
