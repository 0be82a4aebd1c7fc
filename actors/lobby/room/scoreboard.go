package room

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

// maxNamed keeps the names of a winning team within a line of chat.
const maxNamed = 4

// scoreboard keeps the score of a room's match, and names its champion.
type scoreboard struct{ *state }

func (s scoreboard) reset() {
	s.settings.UnderWay, s.settings.Champion = false, ""
	s.settings.TeamScores, s.settings.Standings = [MaxTeams + 1]int{}, nil
	s.unsent.view = true
	for _, m := range s.members.seats {
		m.standing.Score, m.absentFor = 0, 0
	}
	if g := s.game; g != nil {
		g.scored = false
		for _, e := range g.entries {
			e.standing.Score = 0
		}
	}
}

// begin is called just before a game starts.
func (s scoreboard) begin(g *game) {
	if s.settings.Champion != "" {
		s.reset()
	}
	g.scored = len(g.entries) > 1 && (s.settings.FirstTo > 0 || s.settings.Teams > 0)
	s.settings.UnderWay = s.settings.UnderWay || g.scored && s.settings.FirstTo > 0
}

// record counts the game that has just ended.
func (s scoreboard) record() {
	g := s.game
	winners := slices.DeleteFunc(slices.Clone(g.entries), func(e *entry) bool { return !e.won })
	if len(winners) == 0 {
		return
	}
	first, score := winners[0], 0
	// A host's fault must not decide a match.
	scored := g.scored && g.any(func(e *entry) bool { return !e.won && !e.excused })
	switch {
	case !scored:
	case first.team != 0:
		s.settings.TeamScores[first.team]++
		score = s.settings.TeamScores[first.team]
	default:
		first.standing.Score++
		score = first.standing.Score
	}
	switch who, goal := nameWinners(winners), s.settings.FirstTo; {
	case !scored || goal == 0:
		s.announceUnlessAlone("%s wins.", who)
	case score < goal:
		s.announceUnlessAlone("%s wins, and has %d of %d.", who, score, goal)
	default:
		s.end(first.Name)
		s.announceUnlessAlone("%s wins the game and the match.", who)
	}
}

func nameWinners(winners []*entry) string {
	if winners[0].team == 0 {
		return string(winners[0].Name)
	}
	var names []string
	for _, e := range winners[:min(len(winners), maxNamed)] {
		names = append(names, string(e.Name))
	}
	if len(winners) > maxNamed {
		names = append(names, "...")
	}
	return fmt.Sprintf("Team %d (%s)", winners[0].team, strings.Join(names, ", "))
}

func (s scoreboard) end(champion proto.Name) {
	s.settings.UnderWay, s.settings.Champion, s.unsent.view = false, champion, true
}
