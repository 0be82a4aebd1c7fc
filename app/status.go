package app

import (
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// An invitation is answered with Ctrl, so that no stray key of a game can do it.
var (
	keyAccept  = ui.Bind("", "", "ctrl+y")
	keyDecline = ui.Bind("", "", "ctrl+n")
)

// status is what the top row says of the lobby on every screen: an invitation, a lost
// connection, or a place in the queue.
type status struct {
	invitation   proto.Invitation
	answerBy     time.Time // zero once it is answered or withdrawn
	queuedAt     time.Time // zero unless the player is in the queue
	inDuelRoom   bool      // they wait in the room of a duel, still in the queue
	reconnecting bool
}

// update reports whether the status has changed. lobby may be nil.
func (s *status) update(now time.Time, lobby *client.View) bool {
	before := *s
	if lobby == nil || lobby.Err != nil {
		*s = status{}
		return *s != before
	}
	if lobby.Invitation != s.invitation {
		s.invitation, s.answerBy = lobby.Invitation, now.Add(time.Duration(lobby.Invitation.Seconds)*time.Second)
	}
	if !lobby.Queued {
		s.queuedAt = time.Time{}
	} else if s.queuedAt.IsZero() {
		s.queuedAt = now
	}
	s.inDuelRoom, s.reconnecting = lobby.Room.Kind == proto.RankedRoom, lobby.Reconnecting
	return *s != before
}

// challengeAccepted reports whether the lobby has a new invitation, to a duel that the
// player asked for. Call it before update. lobby may be nil.
func (s *status) challengeAccepted(lobby *client.View) bool {
	if lobby == nil || lobby.Err != nil || lobby.Invitation == s.invitation {
		return false
	}
	// Only a challenge pairs a player who is not in the queue.
	return lobby.Invitation.Reason == proto.Paired && lobby.Invitation.Seconds > 0 && !lobby.Queued
}

func (s *status) invited(now time.Time) bool { return now.Before(s.answerBy) }

func (s *status) accept() ui.Request {
	s.answerBy = time.Time{}
	return ui.EnterLobby{Intent: proto.Play, Room: s.invitation.Room}
}

func (s *status) decline() ui.Request {
	s.answerBy = time.Time{}
	return ui.Ask(proto.Decline{Room: s.invitation.Room})
}

func invitationText(invitation proto.Invitation) string {
	name := draw.Name(invitation.From)
	switch invitation.Reason {
	case proto.Paired:
		return "Ranked duel with " + name
	case proto.Challenged:
		return name + " challenges you"
	default:
		return name + " wants to play"
	}
}

// draw reports whether it has used the top row. A game's header is too full to
// share it, so there only the clock stays. Any other gives way if the status would cut into it.
func (s *status) draw(f *draw.Frame, playing bool) bool {
	const clockWidth = 7
	width := f.Window().Dx()
	var label draw.Span
	switch {
	case f.ShowUntil(s.answerBy):
		left := s.answerBy.Sub(f.Now) - 1
		f.ShowUntil(f.Now.Add(left%time.Second + 1))
		answers := fmt.Sprintf("ctrl+y play · ctrl+n no · %2d s", left/time.Second+1)
		who := draw.Fit(invitationText(s.invitation), width-draw.Width(answers)-5)
		label = draw.Span{Text: who + " · " + answers, Style: draw.NoticeStyle}
		f.Clear(draw.At(0, 0, width, 1))
	case s.reconnecting:
		label = draw.Span{Text: "Reconnecting…", Style: canvas.Style{FG: theme.Danger, Attr: canvas.Reverse}}
	case !s.queuedAt.IsZero() && !s.inDuelRoom:
		waited := f.Now.Sub(s.queuedAt)
		f.ShowUntil(s.queuedAt.Add(waited.Truncate(time.Second) + time.Second))
		label = draw.Span{Text: "queued for a duel " + ui.Clock(waited), Style: theme.Title}
	default:
		return false
	}
	text := " " + label.Text + " "
	if playing {
		f.Clear(draw.At(0, 0, width-clockWidth, 1))
	} else if !isBlank(f, draw.Centred(draw.At(0, 0, width, 1), draw.Width(text), 1)) {
		f.Clear(draw.At(0, 0, width, 1))
	}
	f.Centre(f.Window(), 0, text, label.Style)
	return true
}

func isBlank(f *draw.Frame, line draw.Rect) bool {
	for x := line.Min.X; x < line.Max.X; x++ {
		if !f.Canvas.Blank(x, line.Min.Y) {
			return false
		}
	}
	return true
}
