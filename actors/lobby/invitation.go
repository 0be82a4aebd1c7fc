package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// invitationTime is how long a player has to answer.
const invitationTime = 20 * time.Second

// invitation is the one that a member has yet to answer. The zero value is none.
type invitation struct {
	proto.Invitation
	until time.Duration
}

func (i invitation) stands() bool { return i.Room != "" }

// invite replaces any invitation that the member has.
func (e *env) invite(m *member, reason proto.InvitationReason, from proto.Name, room string) {
	message := proto.Invitation{Reason: reason, From: from, Room: room, Seconds: int(invitationTime.Seconds())}
	m.invitation = invitation{message, e.now + invitationTime}
	e.send(m, message)
	e.publish(m)
}

// withdraw ends the member's invitation to a room, if they have one.
func (e *env) withdraw(m *member, room string) {
	if message := m.invitation.Invitation; m.invitation.stands() && message.Room == room {
		message.Seconds = 0
		m.invitation = invitation{}
		e.send(m, message)
	}
}
