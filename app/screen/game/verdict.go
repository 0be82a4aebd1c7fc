package game

import (
	"cmp"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// verdict says how a game ended for the player.
func (s *Screen) verdict() (title draw.Span, text string) {
	alarm := func(title string) draw.Span { return draw.Span{Text: title, Style: theme.Alarm} }
	neutral := func(title string) draw.Span { return draw.Span{Text: title, Style: theme.Title} }
	lobby, own, lasted := s.session.Lobby, s.own(), ui.Clock(s.round.Game().Now())
	switch outcome := s.round.Outcome(); {
	case s.won() && lobby.Room.Champion != "" && own.Team > 0:
		return draw.Span{Text: "U R TEH CHAMPIONS!", Style: theme.Success}, "Team " + strconv.Itoa(own.Team) + " is the last one standing"
	case s.won() && lobby.Room.Champion == lobby.Name:
		return draw.Span{Text: "U R TEH CHAMPION!", Style: theme.Success}, "Last one standing after " + lasted
	case lobby.Room.Champion == lobby.Name:
		return draw.Span{Text: "U R TEH CHAMPION!", Style: theme.Success}, "Your rival has forfeited the match"
	case s.won() && lobby.Room.Champion != "":
		return alarm("U LOST TEH MATCH"), "You were away for too long"
	case s.won() && own.Team > 0:
		return draw.Span{Text: "UR TEAM WINS!", Style: theme.Success}, "Team " + strconv.Itoa(own.Team) + " is the last one standing"
	case s.won():
		return draw.Span{Text: "U WIN!", Style: theme.Success}, "Last one standing after " + lasted
	case own.Failure != "":
		return alarm("The referee refused your game"), proto.Clean(own.Failure)
	case own.Team > 0 && own.Place == 1:
		return neutral("Your team wins"), "You had left the game, so it is not your own win."
	case outcome == ring.Blocked && !s.session.Direct:
		return alarm("Nobody could call you"), "The host's ring ports seem blocked, so you are out. Tell its owner."
	case outcome == ring.Blocked:
		return alarm("Nobody could call you"), "Your port seems blocked, so you are out. " +
			"Play through ssh with lolgrid ssh HOST, or forward a port on your router and name it with --port."
	case outcome == ring.Frozen:
		return alarm("You were away"), "Your game stood still for over 4 seconds, and the others played on."
	case outcome == ring.CutOff:
		return alarm("Cut off"), "You lost your connection to the host, and with it the game."
	case outcome == ring.Stopped:
		return neutral("Game stopped"), "The lobby stopped this game after " + lasted + ". Nobody lost."
	case outcome == ring.Removed && lobby.Err != nil:
		return alarm("Removed from the game"), proto.Clean(lobby.Err.Reason)
	case outcome == ring.Removed:
		return alarm("Removed from the game"), "The lobby took you out of this game."
	case outcome == ring.NoContest && !s.session.Direct:
		return neutral("No contest"), "Nobody else showed up."
	case outcome == ring.NoContest:
		return neutral("No contest"), "Nobody else showed up, or nobody could reach your port. If this keeps happening, try lolgrid ssh HOST."
	case !s.hasRivals():
		return alarm("GAME OVAR"), "You lasted " + lasted
	}
	return s.loss(lasted)
}

func (s *Screen) loss(lasted string) (title draw.Span, text string) {
	lobby, own := s.session.Lobby, s.own()
	title, text = draw.Span{Text: "U LOST TEH GAME", Style: theme.Alarm}, "Out after "+lasted
	if own.KnockedOutBy != proto.Nobody {
		text = "Knocked out by " + arena.Name(s.field.Players[own.KnockedOutBy]) + " after " + lasted
	}
	if lobby.Room.Champion != "" {
		title.Text = "U LOST TEH MATCH"
	}
	seat, _ := lobby.Seat(lobby.Name)
	switch place := cmp.Or(own.Place, seat.Place); {
	case place > 0 && own.Team > 0:
		text += " · Your team came " + ui.Ordinal(place)
	case len(s.field.Players) == 2: // the place goes without saying
	case place > 0:
		text += " · " + ui.Ordinal(place) + " place of " + strconv.Itoa(len(s.field.Players))
	case own.Team > 0 && lobby.Room.Playing:
		title.Text, text = "UR OUT", text+"\nYour team plays on, and can still win"
	case lobby.Room.Playing:
		text += "\nYour place is still to come"
	}
	return title, text
}

// own is what the field knows of the player.
func (s *Screen) own() *player.Competitor {
	if s.field == nil {
		return &player.Competitor{KnockedOutBy: proto.Nobody}
	}
	return s.field.Players[s.field.Own]
}

func (s *Screen) won() bool { return s.round.Outcome() == ring.Won || s.own().Won }
