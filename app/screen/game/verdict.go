package game

import (
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// verdict says how a match ended.
func verdict(session ui.Session, match *player.Match) (title string, style canvas.Style, text string) {
	game := match.Game()
	lasted := ui.Clock(game.Now())
	switch outcome := match.Outcome(); {
	case outcome == ring.Blocked && !session.Direct:
		return "Nobody could call you", theme.Alarm, "The host's ring ports seem blocked, so you are out. Tell its owner."
	case outcome == ring.Blocked:
		return "Nobody could call you", theme.Alarm, "Your port seems blocked, so you are out. " +
			"Play through ssh with lolgrid join ssh://HOST, or forward a port on your router and name it with --port."
	case outcome == ring.Frozen:
		return "You were away", theme.Alarm, "Your game stood still for over 4 seconds, and the others played on."
	case outcome == ring.CutOff:
		return "Cut off", theme.Alarm, "You lost your connection to the host, and with it the game."
	case outcome == ring.Stopped:
		return "Game stopped", theme.Title, "The lobby stopped this game after " + lasted + ". Nobody lost."
	case outcome == ring.Removed && session.Lobby.Trouble != nil:
		return "Removed from the game", theme.Alarm, proto.Clean(session.Lobby.Trouble.Reason)
	case outcome == ring.Removed:
		return "Removed from the game", theme.Alarm, "The lobby took you out of this game."
	case outcome == ring.NoContest && !session.Direct:
		return "No contest", theme.Title, "Nobody else showed up."
	case outcome == ring.NoContest:
		return "No contest", theme.Title, "Nobody else showed up, or nobody could reach your port. If this keeps happening, try lolgrid join ssh://HOST."
	case game.State() == engine.Finished:
		return "DUN!", theme.Success, draw.Paint(theme.Bright, ui.Headline(game.Result()))
	case outcome == ring.Won:
		return "U WIN!", theme.Success, draw.Paint(theme.Bright, "Last one standing") + " after " + lasted
	case match.Ring() == nil:
		return "GAME OVAR", theme.Alarm, "You lasted " + lasted
	}
	text = "Out after " + lasted
	if seat, _ := session.Lobby.Seat(session.Lobby.Name); seat.Place > 0 {
		text = draw.Paint(theme.Strong, ui.Ordinal(seat.Place)+" place") + ", out after " + lasted
	}
	return "U LOST TEH GAME", theme.Alarm, text
}
