package ui

import (
	"fmt"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
)

// Career writes a player's rating, games and wins.
func Career(career record.Career) string {
	rating := fmt.Sprint("Rating ", career.Points)
	if career.Provisional {
		rating += " (provisional)"
	}
	return rating + " · " + Count(career.Games, "game") + " · " + Count(career.Wins, "win")
}

// RatingChange writes what a game did to a rating.
func RatingChange(game record.PastGame) draw.Span {
	change := draw.Span{Text: fmt.Sprintf("%+d", game.Change), Style: theme.Success}
	switch {
	case !game.Rated:
		return draw.Span{Text: "unrated", Style: theme.Quiet}
	case game.Change < 0:
		change.Style = theme.Alarm
	}
	return change
}
