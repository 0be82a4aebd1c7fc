package lobby

import (
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/proto"
)

const maxMuted = 100

// act runs something that a player asked for, within the chat rate, and tells
// them if it was refused.
func (l *Lobby) act(m *member, action func() refusal) {
	if l.allow(m, m.chat) {
		if why := action(); why != "" {
			l.tell(m, "%s", why)
		}
	}
	l.stir(m)
}

// allow reports whether a member is within a rate, and tells them if not.
func (l *Lobby) allow(m *member, pace *rate.Limiter) bool {
	ok := pace.AllowN(time.Unix(0, int64(l.now)), 1)
	if !ok {
		l.tell(m, "You are sending too fast, so that was dropped. Wait a moment.")
	}
	return ok
}

func (l *Lobby) say(m *member, text string) refusal {
	chat := proto.Chat{From: m.name, Text: proto.Clean(text)}
	switch line, isCommand := strings.CutPrefix(strings.TrimSpace(chat.Text), "/"); {
	case isCommand:
		return l.command(m, line)
	case m.room == nil:
		return noRoom
	case m.silenced:
		return "An admin has silenced you, so nobody heard that."
	case !chat.Fits():
		return "That line is too long, so nobody heard it."
	}
	for listener := range m.room.members() {
		if !listener.muted[m.key] {
			l.fx.Send(listener.link, chat)
		}
	}
	return ""
}

func (l *Lobby) mute(m, target *member) refusal {
	if len(m.muted) >= maxMuted {
		return refusef("You can mute at most %d players. /unmute one first.", maxMuted)
	}
	if m.muted == nil {
		m.muted = map[string]bool{}
	}
	m.muted[target.key] = true
	l.tell(m, "You will not hear %s until you /unmute them.", target.name)
	return ""
}

func (l *Lobby) unmute(m *member, name string) refusal {
	key := proto.Name(name).Key()
	if !m.muted[key] {
		return refusef("You have not muted %.32q.", name)
	}
	delete(m.muted, key)
	l.tell(m, "You will hear %.32s again.", name)
	return ""
}
