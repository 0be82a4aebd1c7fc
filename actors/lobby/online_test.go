package lobby

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

var idle = proto.Join{Intent: proto.Idle}

func TestIdlePlayersAreToldWhoIsOnline(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", idle)
	equal(t, last[proto.Online](a), proto.Online{People: 1})

	w.person("bot", proto.IAmBot, play("shed"))
	b := w.person("b", quickMatch)
	w.pass(onlineInterval)
	equal(t, last[proto.Online](a), proto.Online{People: 2, Waiting: 1})
	equal(t, len(all[proto.Online](b)), 0)

	a.heard = nil
	w.pass(time.Minute)
	equal(t, a.transcript(), "")

	equal(t, len(all[proto.Online](b.send(idle))), 1)
	w.pass(onlineInterval)
	equal(t, last[proto.Online](a), proto.Online{People: 2})
}

func TestAnIdlePlayerMayPingSeldom(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", idle)
	a.quiet = true
	w.pass(2 * proto.IdlePingInterval)
	equal(t, a.closed, false)
	w.pass(2 * proto.IdlePingInterval)
	equal(t, a.closed, true)
}
