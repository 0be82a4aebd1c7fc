package room

import (
	"errors"
	"fmt"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

var (
	keyJoin     = ui.Described(ui.KeyEnter, "join")
	keyOpenMain = ui.Described(ui.KeyEnter, "open main")
	keyWatch    = ui.Bind("w", "watch", "w")
	keyName     = ui.Bind("n", "name or code", "n")
	keyPrivate  = ui.Bind("p", "private", "p")
	keyMenu     = ui.Described(ui.KeyBack, "menu")
)

// list shows the lobby's public rooms.
type list struct {
	session ui.Session
	cursor  ui.Cursor
}

// NewList makes the list of rooms.
func NewList(session ui.Session) ui.Screen { return &list{session: session} }

func joinRoom(intent proto.Intent, room string) ui.Request {
	return ui.Play{Msg: player.JoinRoom{Intent: intent, Room: room}}
}

func (s *list) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	rooms, chosen := s.session.Lobby.Rooms, proto.MainRoom
	if len(rooms) > 0 {
		chosen = rooms[s.cursor.In(len(rooms))].Name
	}
	switch {
	case ui.Pressed(msg, keyJoin):
		return joinRoom(proto.Play, chosen)
	case ui.Pressed(msg, keyWatch) && len(rooms) > 0:
		return joinRoom(proto.Watch, chosen)
	case ui.Pressed(msg, keyPrivate):
		return joinRoom(proto.CreatePrivate, "")
	case ui.Pressed(msg, keyName):
		return ui.Push{Screen: &dialog.Prompt{Title: "Room", Text: "Name a room to join or open it, or type a private room's code.", Parse: parseRoom}}
	case ui.Pressed(msg, keyMenu):
		return dialog.Leave(s.session)
	}
	s.cursor.Update(msg, len(rooms))
	return nil
}

func parseRoom(name string) (ui.Request, error) {
	if name == "" {
		return nil, errors.New("type a name or a code")
	}
	return joinRoom(proto.Play, name), nil
}

func (s *list) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{keyOpenMain}
	if len(s.session.Lobby.Rooms) > 0 {
		keys = []key.Binding{ui.KeyUp, ui.KeyDown, keyJoin, keyWatch}
	}
	return append(keys, keyName, keyPrivate, keyMenu, ui.KeyHelp)
}

func (s *list) Draw(_ *ui.Env, f *draw.Frame) {
	rooms := s.session.Lobby.Rooms
	area := f.Page("Rooms", 62, max(len(rooms)+1, 8))
	if len(rooms) == 0 {
		f.Centre(area, area.Min.Y+area.Dy()/2-1, "No room is open. Be the first!", theme.Quiet)
		return
	}
	draw.Table{
		Columns: []draw.Column{
			{Title: "room", Width: 20}, {Title: "players", Width: 8, Right: true}, {Title: "watching", Width: 9, Right: true},
			{Title: "rules", Width: 9, Right: true}, {Title: "now", Width: 9, Right: true},
		},
		Rows:   len(rooms),
		Cursor: s.cursor.In(len(rooms)),
		Row: func(at int) draw.Row {
			room, state := rooms[at], draw.Span{Text: "waiting", Style: theme.Success}
			if room.Players >= proto.MaxSeats {
				state = draw.Span{Text: "full", Style: theme.Alarm}
			} else if room.Playing {
				state = draw.Span{Text: "playing", Style: theme.Quiet}
			}
			return draw.Row{
				{Text: proto.Clean(room.Name)}, {Text: fmt.Sprintf("%d/%d", room.Players, proto.MaxSeats)},
				{Text: strconv.Itoa(room.Watchers), Style: theme.Quiet}, {Text: rulesName(room.Rules), Style: theme.Quiet}, state,
			}
		},
	}.Draw(f, area)
}
