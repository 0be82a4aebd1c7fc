package lobby

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// How many games of one address are saved, a second and at once.
const saveRate, saveBurst = 3, 300

// results has finished games saved, and tells their players how that went.
type results struct {
	*env
	members *registry
	rooms   *directory

	saves   *throttle
	delayed map[record.GameID]bool // whose players were told that it is not saved yet

	finished, unsaved, failedSaves int // games
}

func (rs *results) ended(r *openRoom, e room.Ended) {
	rs.finished++
	rs.log(r.startedBy, Log{Event: "game ended", Detail: fmt.Sprintf("%d players", e.Size)})
	if len(e.Result.Placings) == 0 || rs.config.Records == nil {
		return
	}
	// One player within the limit is enough, so that nobody can keep a loss out of the records
	// by using up their own allowance.
	withinLimit := func(p record.Placing) bool {
		return p.Account != 0 && rs.saves.allow(rs.now, proto.SubscriberPrefix(p.Address))
	}
	if slices.ContainsFunc(e.Result.Placings, withinLimit) {
		rs.unsaved++
		rs.emit(SaveGame{e.Result, e.Accounts})
		return
	}
	for _, id := range e.Accounts {
		rs.tell(rs.members.byID[id], "That game was not saved, because your address has ended too many in the last minutes.")
	}
}

func (rs *results) saveDelayed(result SaveDelayed) {
	if rs.delayed[result.Request.Game.ID] {
		return
	}
	rs.delayed[result.Request.Game.ID] = true
	outlook := "It will be when the database is back."
	if rs.draining {
		outlook = "It is lost if this host shuts down first."
	}
	for _, id := range result.Request.Players {
		rs.tell(rs.members.byID[id], "The database is away, so that game is not saved yet. %s", outlook)
	}
}

// gameSaved tells those whose account is in the result what their room does not show.
func (rs *results) gameSaved(result GameSaved) {
	rs.unsaved = max(rs.unsaved-1, 0)
	delayed := rs.delayed[result.Request.Game.ID]
	delete(rs.delayed, result.Request.Game.ID)
	if result.Err != nil {
		rs.failedSaves++
	}
	for _, id := range result.Request.Players {
		m := rs.members.byID[id]
		if m != nil && m.room != nil {
			rs.rooms.edit(m.room).GameRated(result.Request.Game.ID, result.Changes)
		}
		at := slices.IndexFunc(result.Changes, func(c record.RatingChange) bool { return m != nil && c.Account == m.Account })
		switch {
		case result.Err != nil:
			rs.tell(m, "The host could not save that game. You can play on.")
		case delayed && at < 0:
			rs.tell(m, "The game that waited for the database is saved.")
		case delayed:
			rs.tell(m, "The game that waited for the database is saved. %s", describeRating(result.Changes[at]))
		case at < 0:
		case m.room == nil:
			rs.tell(m, "%s", describeRating(result.Changes[at]))
		case result.Changes[at].Note != "":
			rs.tell(m, "%s", result.Changes[at].Note)
		}
	}
}

func describeRating(c record.RatingChange) string {
	provisional := ""
	if c.Provisional {
		provisional = ", provisionally"
	}
	return strings.TrimSpace(fmt.Sprintf("You are now rated %d (%+d)%s. %s", c.After, c.After-c.Before, provisional, c.Note))
}
