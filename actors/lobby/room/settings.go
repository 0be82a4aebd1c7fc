package room

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Bounds on a match.
const (
	MaxFirstTo = 99
	MaxTeams   = 8
)

// rankedFirstTo is the length of a ranked duel.
const rankedFirstTo = 3

// Settings is a room's rules and scores. It is a plain value, which a new room can take over.
type Settings struct {
	Mode    engine.Mode
	FirstTo int // wins that make a champion; 0 for no end
	Teams   int // 0 for none

	UnderWay   bool       // the match has begun, and has no champion yet
	Champion   proto.Name // of the match that has just ended
	TeamScores [MaxTeams + 1]int

	// Standings wait in a new room for their players, known by account or else by name.
	Standings []Standing
}

// Standing is one player's part of the Settings.
type Standing struct {
	Account  record.AccountID
	Name     proto.Name
	Wins     int // in the room
	Score    int // in the match, if there are no teams
	Team     int
	Handicap int // per cent of penalty lines spared
}

// takeStanding returns the standing that waits for a player, or a new one.
func (s *Settings) takeStanding(p Player) *Standing {
	standing := Standing{Account: p.Account}
	at := slices.IndexFunc(s.Standings, func(waiting Standing) bool {
		return waiting.Account == p.Account && (p.hasAccount() || waiting.Name == p.Name)
	})
	if at >= 0 {
		standing = s.Standings[at]
		s.Standings = slices.Delete(s.Standings, at, at+1)
	}
	standing.Name = p.Name
	return &standing
}

func (s *Settings) score(standing *Standing) int {
	if standing.Team != 0 {
		return s.TeamScores[standing.Team]
	}
	return standing.Score
}

// organizer changes how the next games are played, within what every client can do.
type organizer struct{ *state }

func (o organizer) setMode(wanted engine.Mode) error {
	mode, note := wanted, ""
	for _, m := range o.members.seats {
		switch nearest := nearestMode(mode, m.Level); {
		case nearest.String() != wanted.String():
			return Denyf("%s has %s, which does not know the %s rules.", m.Name, describeClient(m.Player), wanted)
		case nearest != mode:
			mode, note = nearest, ", in an earlier version because "+string(m.Name)+" has "+describeClient(m.Player)
		}
	}
	o.settings.Mode, o.unsent.view = mode, true
	o.announce("The next game has %s rules%s.", mode, note)
	return nil
}

// adaptTo gives up whatever a newcomer's client cannot play.
func (o organizer) adaptTo(m *member) {
	switch mode := nearestMode(o.settings.Mode, m.Level); {
	case mode == o.settings.Mode:
	case mode.String() == o.settings.Mode.String():
		o.settings.Mode = mode
		o.announce("%s has %s, so the room plays an earlier version of the %s rules.", m.Name, describeClient(m.Player), mode)
	default:
		o.settings.Mode = mode
		o.announce("%s has %s, so the rules are %s again.", m.Name, describeClient(m.Player), mode)
	}
	if !m.tracked() {
		m.standing.Handicap = 0
	}
	if o.settings.Teams > 0 && !m.canBeRefereed() {
		o.announce("%s, so there are no teams any more.", whyNotRefereed(m.Player))
		o.newMatch(o.settings.FirstTo, 0)
	}
	if team := m.standing.Team; team == 0 || team > o.settings.Teams {
		o.balance(m)
	}
}

// restoreMode gives a room that runs itself the newest rules that all its players know.
func (o organizer) restoreMode() {
	if o.config.Kind == proto.CustomRoom {
		return
	}
	o.settings.Mode = newestMode
	for _, m := range o.members.seats {
		o.settings.Mode = nearestMode(o.settings.Mode, m.Level)
	}
}

func (o organizer) setMatch(request proto.SetMatch) error {
	firstTo, teams := request.FirstTo, request.Teams
	unrefereed := slices.IndexFunc(o.members.seats, func(m *member) bool { return !m.canBeRefereed() })
	switch {
	case firstTo < 0 || firstTo > MaxFirstTo:
		return Denyf("A match is first to 1 to %d wins, or 0 for no end.", MaxFirstTo)
	case teams < 0 || teams == 1 || teams > MaxTeams:
		return Denyf("There can be 2 to %d teams, or 0 for none.", MaxTeams)
	case teams > 0 && unrefereed >= 0:
		return Denyf("%s. Teams need everybody to come by ssh or lolgrid ssh.", whyNotRefereed(o.members.seats[unrefereed].Player))
	}
	o.newMatch(firstTo, teams)
	switch {
	case firstTo == 0 && teams == 0:
		o.announce("Each game stands alone, with no teams.")
	case firstTo == 0:
		o.announce("The next games have %d teams.", teams)
	case teams == 0:
		o.announce("A new match: first to %d.", firstTo)
	default:
		o.announce("A new match: first to %d, in %d teams.", firstTo, teams)
	}
	return nil
}

func (o organizer) newMatch(firstTo, teams int) {
	scoreboard(o).reset()
	o.settings.FirstTo = firstTo
	if teams == o.settings.Teams {
		return
	}
	o.settings.Teams = teams
	for _, m := range o.members.seats {
		m.standing.Team = 0
	}
	for _, m := range o.members.seats {
		o.balance(m)
	}
	o.seatsChanged()
}

// balance puts a member in the smallest team, and of those in the one with fewest people.
func (o organizer) balance(m *member) {
	m.standing.Team = 0
	var size, people [MaxTeams + 1]int
	for _, other := range o.members.seats {
		size[other.standing.Team]++
		if other.IsPerson() {
			people[other.standing.Team]++
		}
	}
	best := min(o.settings.Teams, 1)
	for team := 2; team <= o.settings.Teams; team++ {
		if size[team] < size[best] || size[team] == size[best] && people[team] < people[best] {
			best = team
		}
	}
	m.standing.Team = best
}

func (o organizer) setTeam(by Player, request proto.SetTeam) error {
	m, err := o.members.named(by, request.Name)
	switch teams := o.settings.Teams; {
	case err != nil:
		return err
	case teams == 0:
		return Denial("This room has no teams.")
	case request.Team < 1 || request.Team > teams:
		return Denyf("This room has the teams 1 to %d.", teams)
	case o.settings.UnderWay && !by.Admin && by.ID != o.members.master().ID:
		return Denial("Only the master can change the teams during a match.")
	}
	m.standing.Team = request.Team
	o.seatsChanged()
	return nil
}

func (o organizer) setHandicap(by Player, request proto.SetHandicap) error {
	m, err := o.members.named(by, request.Name)
	switch {
	case err != nil:
		return err
	case request.Percent < 0 || request.Percent > engine.MaxHandicap:
		return Denyf("A handicap is 0 to %d per cent.", engine.MaxHandicap)
	case request.Percent > 0 && !m.tracked():
		return Denyf("%s has %s, which cannot play with a handicap.", m.Name, describeClient(m.Player))
	}
	m.standing.Handicap = request.Percent
	o.seatsChanged()
	o.announce("%s is spared %d%% of the penalty lines sent to them.", m.Name, request.Percent)
	return nil
}

func whyNotRefereed(p Player) string {
	if p.tracked() {
		return string(p.Name) + " plays over plain TCP"
	}
	return string(p.Name) + " has " + describeClient(p)
}
