// Package dialog has the general screens that others are built from: a card, a
// prompt, a form and a wait.
package dialog

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const width = 64

var keyCancel = ui.Described(ui.KeyBack, "cancel")

// Choice is a key of a Card, and what it asks for.
type Choice struct {
	Key     key.Binding
	Request ui.Request
}

// Card says one thing, and offers a few choices.
type Card struct {
	Title, Text string
	Alarm       bool
	Choices     []Choice
	Back        ui.Request // on Esc; nil goes back one screen
}

// Error makes a card for something that went wrong.
func Error(text string, choices ...Choice) *Card {
	return &Card{Title: "Oh noes", Alarm: true, Text: text, Choices: choices}
}

// NeedsAccount makes a card that tells a guest why they need an account, and how to get one.
func NeedsAccount(title, why string) *Card {
	return &Card{Title: title, Text: why + "\n\nMake a key with ssh-keygen and connect again: the key is your account."}
}

// Retry is the choice to try again.
func Retry(request ui.Request) Choice {
	return Choice{ui.Bind("enter", "retry", "enter", "r"), request}
}

// Update implements ui.Screen.
func (c *Card) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	for _, choice := range c.Choices {
		if ui.Pressed(msg, choice.Key) {
			return choice.Request
		}
	}
	switch {
	case !ui.Pressed(msg, ui.KeyBack):
		return nil
	case c.Back != nil:
		return c.Back
	}
	return ui.Pop{}
}

// Keys implements ui.Screen.
func (c *Card) Keys(*ui.Env) (keys []key.Binding) {
	for _, choice := range c.Choices {
		keys = append(keys, choice.Key)
	}
	return append(keys, ui.KeyBack, ui.KeyHelp)
}

// Draw implements ui.Screen.
func (c *Card) Draw(_ *ui.Env, f *draw.Frame) {
	f.Header("")
	style := theme.Title
	if c.Alarm {
		style = theme.Alarm
	}
	f.Card(c.Title, style, width, c.Text)
}

// Wait is shown while something connects. Esc goes to the menu.
type Wait struct{ Text string }

// Update implements ui.Screen.
func (*Wait) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	if ui.Pressed(msg, keyCancel) {
		return ui.Home{}
	}
	return nil
}

// Keys implements ui.Screen.
func (*Wait) Keys(*ui.Env) []key.Binding { return []key.Binding{keyCancel, ui.KeyHelp} }

// Draw implements ui.Screen.
func (w *Wait) Draw(_ *ui.Env, f *draw.Frame) {
	f.Header("")
	f.Centre(f.Body(), f.Window().Dy()/2-1, proto.Clean(w.Text), theme.Quiet)
}

// Leave goes to the menu, but first asks a player who is the host, or who would forfeit a match.
func Leave(session ui.Session) ui.Request {
	if session.Kind != ui.Hosting {
		return LeaveRoom(session.Lobby, ui.Home{})
	}
	return ui.Push{Screen: &Card{
		Title: "Stop hosting?", Text: "If you leave, everybody else is sent home too.",
		Choices: []Choice{{ui.Bind("y", "stop hosting", "y"), ui.Home{}}},
	}}
}

// LeaveRoom makes a request that gives up the player's seat, but first asks if that
// would forfeit a ranked match.
func LeaveRoom(lobby *client.View, request ui.Request) ui.Request {
	if !wouldForfeit(lobby) {
		return request
	}
	return ui.Push{Screen: &Card{
		Title: "Forfeit the match?", Alarm: true,
		Text:    "This ranked match is not over. If you leave now you forfeit it, which can cost you rating as one more game lost.",
		Choices: []Choice{{ui.Bind("y", "forfeit", "y"), ui.Batch{ui.Pop{}, request}}},
	}}
}

func wouldForfeit(lobby *client.View) bool {
	room := &lobby.Room
	_, seated := ui.OwnSeat(lobby)
	begun := room.Playing || slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool { return seat.Score > 0 || seat.Place > 0 })
	return room.Kind == proto.RankedRoom && lobby.Err == nil && seated && begun && room.Champion == ""
}
