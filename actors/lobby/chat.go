package lobby

import (
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const maxMuted = 100

const errNoRoom room.Denial = "You are in no room. Try /rooms, or /join ROOM."

// chat passes players' lines on to their room.
type chat struct {
	*env
	members *registry
}

func (c *chat) say(m *member, text string) error {
	line := proto.Chat{From: m.Name, Text: text}
	switch {
	case m.room == nil:
		return errNoRoom
	case m.silenced:
		return room.Denial("An admin has silenced you, so nobody heard that.")
	case !line.Fits():
		return room.Denial("That line is too long, so nobody heard it.")
	}
	for p := range m.room.Audience() {
		if listener := c.members.byID[p.ID]; !listener.muted[m.Key] {
			c.send(listener, line)
		}
	}
	return nil
}

func (c *chat) mute(m *member, name proto.Name) error {
	switch target, err := c.members.findOther(m, name); {
	case err == nil:
		name = target.Name
	case c.members.find(name) == nil && c.peers.find(name) != nil:
		name = c.peers.find(name).Name
	default:
		return err
	}
	if len(m.muted) >= maxMuted {
		return room.Denyf("You can mute at most %d players. /unmute one first.", maxMuted)
	}
	if m.muted == nil {
		m.muted = map[string]bool{}
	}
	m.muted[name.Key()] = true
	c.syncProxies(m)
	c.tell(m, "You will not hear %s until you /unmute them.", name)
	return nil
}

func (c *chat) unmute(m *member, name proto.Name) error {
	key := name.Key()
	if !m.muted[key] {
		return room.Denyf("You have not muted %.32q.", name)
	}
	delete(m.muted, key)
	c.syncProxies(m)
	c.tell(m, "You will hear %.32s again.", proto.Clean(string(name)))
	return nil
}
