// Package room has the screens of a lobby: a room, the list of rooms, and the
// card that says why the player is out of the lobby.
package room

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/playerpage"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// maxChatRunes keeps a line of any script inside the protocol's limit.
const maxChatRunes = 200

var (
	keySend           = ui.Described(ui.KeyEnter, "send")
	keyClear          = ui.Described(ui.KeyBack, "clear")
	keyLeave          = ui.Described(ui.KeyBack, "leave")
	keyNextAction     = ui.Bind("←→", "action", "tab", "right")
	keyPreviousAction = ui.Bind("", "", "shift+tab", "left")
	keyPlayerUp       = ui.Bind("↑↓", "player", "up")
	keyPlayerDown     = ui.Bind("", "", "down")
)

// Screen is a room: its players, its chat, and the boards of a running game.
// Typing goes to the chat; with nothing typed, Enter runs the chosen action.
type Screen struct {
	session ui.Session
	lobby   *client.View
	input   *ui.TextInput
	chat    chatLog
	roster  roster
	bar     actionBar

	lastGame  lastGame
	boards    arena.FieldView
	following bool // the board under the cursor fills the window
}

// New makes the room screen of a session. It follows the player from room to room.
func New(session ui.Session) *Screen {
	return &Screen{session: session, lobby: session.Lobby, input: ui.NewTextInput("", "type to chat", maxChatRunes)}
}

// InputMode implements ui.InputModer.
func (*Screen) InputMode() ui.InputMode { return ui.Text }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		s.bar, s.roster, s.chat, s.following = actionBar{}, roster{}, chatLog{}, false
	case ui.RefreshMsg:
		changed := s.boards.Observe(env.Now, s.session.Field())
		s.lastGame.refresh(s.lobby, s.session.Field(), changed)
		s.refreshActions(env)
		s.chat.refresh(s.lobby, s.arrange(env.Window).chat.Inset(1))
	case tea.PasteMsg:
		s.input.Update(msg)
	case ui.KeyMsg:
		return s.press(msg)
	}
	return nil
}

func (s *Screen) press(msg ui.KeyMsg) ui.Request {
	switch {
	case key.Matches(msg, keyPlayerUp):
		s.choosePlayer(-1)
	case key.Matches(msg, keyPlayerDown):
		s.choosePlayer(1)
	case key.Matches(msg, keyOlder, keyNewer):
		s.chat.scroll(msg)
	case !s.input.Empty():
		return s.typeKey(msg)
	case s.watching() && s.following && key.Matches(msg, keyNextAction, keyPreviousAction):
	case key.Matches(msg, keyNextAction):
		s.bar.move(1)
	case key.Matches(msg, keyPreviousAction):
		s.bar.move(-1)
	case key.Matches(msg, ui.KeyEnter):
		return s.runAction()
	case key.Matches(msg, keyLeave) && s.watching() && s.following:
		s.following = false
	case key.Matches(msg, keyLeave):
		return dialog.Leave(s.session)
	default:
		s.input.Update(msg)
	}
	return nil
}

// choosePlayer moves through the table or, while one is followed, round the ring of those who are still in.
func (s *Screen) choosePlayer(by int) {
	if !s.watching() || !s.following {
		s.roster.move(by, s.lobby)
		return
	}
	players, seat := s.session.Field().Players, s.followedSeat()
	for range players {
		seat = ui.Cycle(seat, by, len(players))
		if !players[seat].Out {
			s.roster.cursor = players[seat].Name
			return
		}
	}
}

func (s *Screen) runAction() ui.Request {
	actions, chosen := s.bar.actions, s.bar.index()
	if chosen < 0 {
		return nil
	}
	switch actions[chosen].id {
	case setUpAction:
		return ui.Push{Screen: newSetupForm(s.lobby)}
	case pageAction:
		seat, _ := s.roster.chosen(s.lobby)
		return ui.Push{Screen: playerpage.New(seat.Name, seat.Page)}
	case followAction:
		// It stays chosen, so that Enter does nothing else if the game has just ended.
		s.following, s.bar.chosen = !s.following, followAction
	default:
	}
	return actions[chosen].request
}

// watching reports whether there is a running game to show.
func (s *Screen) watching() bool { return s.lobby.Room.Playing && s.session.Field() != nil }

// followedSeat is that of the player under the cursor, or else the first who is still in.
// A player who is out is followed only if the cursor was moved to them.
func (s *Screen) followedSeat() int {
	field := s.session.Field()
	chosen, _ := s.roster.chosen(s.lobby)
	if seat := field.Seat(chosen.Name); seat != proto.Nobody && (s.roster.cursor != "" || !field.Players[seat].Out) {
		return seat
	}
	return max(slices.IndexFunc(field.Players, func(c *player.Competitor) bool { return !c.Out }), 0)
}

// typeKey handles a key while there is text in the input.
func (s *Screen) typeKey(msg ui.KeyMsg) ui.Request {
	switch {
	case key.Matches(msg, keyClear):
		s.input.Reset()
	case key.Matches(msg, keySend):
		text := s.input.Text()
		s.input.Reset()
		s.chat.below, s.chat.tall = 0, text == "/help" // whose answer is long
		return s.say(text)
	default:
		s.input.Update(msg)
	}
	return nil
}

func (s *Screen) say(text string) ui.Request {
	request := ui.Play{Msg: player.Say(text)}
	switch command, _, _ := strings.Cut(strings.ToLower(text), " "); command {
	case "/join", "/private", "/watch":
		return dialog.LeaveRoom(s.lobby, request)
	case "":
		return nil
	}
	return request
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	keys, typing := make([]key.Binding, 0, 10), !s.input.Empty()
	if typing {
		keys = append(keys, keySend)
	} else if actions := s.bar.actions; len(actions) > 0 {
		if chosen := s.bar.index(); chosen >= 0 {
			keys = append(keys, ui.Described(ui.KeyEnter, actions[chosen].label))
		}
		if !s.following || !s.watching() {
			keys = append(keys, keyNextAction, keyPreviousAction)
		}
	}
	if len(s.lobby.Room.Seats) > 1 {
		keys = append(keys, keyPlayerUp, keyPlayerDown)
	}
	keys = append(keys, s.chat.keys()...)
	if typing {
		return append(keys, keyClear, ui.KeyQuit)
	}
	if s.following && s.watching() {
		return append(keys, ui.KeyBack, ui.KeyHelp)
	}
	return append(keys, keyLeave, ui.KeyHelp)
}

// ErrorCard makes the card that says why the player is out of the lobby.
func ErrorCard(session ui.Session) ui.Screen {
	retry := func(name proto.Name) ui.Request { return ui.Play{Msg: player.Retry(name)} }
	name, err := session.Lobby.Name, session.Lobby.Err
	card := dialog.Error(proto.Clean(err.Reason), dialog.Retry(retry(name)))
	if err.Rename {
		card.Choices = []dialog.Choice{
			{Key: ui.Bind("enter", "rename", "enter", "n"), Request: ui.Push{Screen: dialog.AskName(name, retry)}},
			{Key: ui.Bind("r", "retry", "r"), Request: retry(name)},
		}
	}
	card.Back = dialog.Leave(session)
	return card
}
