// Package room has the screens of a lobby: a room, the list of rooms, and the
// card that says why the player is out of the lobby.
package room

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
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
	field   *ui.Field
	chat    chatLog
	seat    ui.Cursor
	action  string // the label of the chosen action
	page    int    // of boards
}

// New makes the room screen of a session. It follows the player from room to room.
func New(session ui.Session) *Screen {
	return &Screen{session: session, lobby: session.Lobby, field: ui.NewField("", "type to chat", maxChatRunes)}
}

// InputMode implements ui.InputModer.
func (*Screen) InputMode() ui.InputMode { return ui.Text }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		s.action, s.chat = "", chatLog{}
	case ui.RefreshMsg:
		s.chat.refresh(s.lobby, s.arrange(env.Window).chat.Inset(1))
	case tea.PasteMsg:
		s.field.Update(msg)
	case ui.KeyMsg:
		return s.press(env, msg)
	}
	return nil
}

func (s *Screen) press(env *ui.Env, msg ui.KeyMsg) ui.Request {
	switch {
	case key.Matches(msg, keyPlayerUp):
		s.seat.Move(-1, len(s.lobby.Room.Seats))
	case key.Matches(msg, keyPlayerDown):
		s.seat.Move(1, len(s.lobby.Room.Seats))
	case key.Matches(msg, keyOlder, keyNewer):
		s.chat.scroll(msg)
	case !s.field.Empty():
		return s.typeKey(msg)
	case key.Matches(msg, keyNextAction):
		s.chooseAction(env, 1)
	case key.Matches(msg, keyPreviousAction):
		s.chooseAction(env, -1)
	case key.Matches(msg, ui.KeyEnter):
		return s.runAction(env)
	case key.Matches(msg, keyLeave):
		return dialog.Leave(s.session)
	default:
		s.field.Update(msg)
	}
	return nil
}

// typeKey handles a key while there is text in the field.
func (s *Screen) typeKey(msg ui.KeyMsg) ui.Request {
	switch {
	case key.Matches(msg, keyClear):
		s.field.Reset()
	case key.Matches(msg, keySend):
		text := s.field.Text()
		s.field.Reset()
		s.chat.below = 0
		if text != "" {
			return ui.Play{Msg: player.Say(text)}
		}
	default:
		s.field.Update(msg)
	}
	return nil
}

// Keys implements ui.Screen.
func (s *Screen) Keys(env *ui.Env) []key.Binding {
	keys, typing := make([]key.Binding, 0, 10), !s.field.Empty()
	if typing {
		keys = append(keys, keySend)
	} else if actions := s.actions(env); len(actions) > 0 {
		if chosen := s.chosen(actions); chosen >= 0 {
			keys = append(keys, ui.Described(ui.KeyEnter, actions[chosen].label))
		}
		keys = append(keys, keyNextAction, keyPreviousAction)
	}
	if len(s.lobby.Room.Seats) > 1 {
		keys = append(keys, keyPlayerUp, keyPlayerDown)
	}
	keys = append(keys, s.chat.keys()...)
	if typing {
		return append(keys, keyClear, ui.KeyQuit)
	}
	return append(keys, keyLeave, ui.KeyHelp)
}

// Trouble makes the card that says why the player is out of the lobby.
func Trouble(session ui.Session) ui.Screen {
	retry := func(name proto.Name) ui.Request { return ui.Play{Msg: player.Retry(name)} }
	name, trouble := session.Lobby.Name, session.Lobby.Trouble
	card := dialog.Error(proto.Clean(trouble.Reason), dialog.Retry(retry(name)))
	if trouble.Rename {
		card.Choices = []dialog.Choice{
			{Key: ui.Bind("enter", "rename", "enter", "n"), Request: ui.Push{Screen: dialog.AskName(name, retry)}},
			{Key: ui.Bind("r", "retry", "r"), Request: retry(name)},
		}
	}
	card.Back = dialog.Leave(session)
	return card
}
