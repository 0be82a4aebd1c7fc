package client_test

import (
	"net"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// A client that announces a closed port gets no penalties, and the referee fails it for that.

var tunnelled = client.Config{Relayed: true, Reconnect: time.Minute}

const play = "lobby: I WANTZ 2 PLAY @"

func (r *harness) losePort() {
	r.handle(proto.Listening{Listener: r.listeners[len(r.listeners)-1], Err: net.ErrClosed})
}

func TestARetryKeepsAPortThatWasAnnounced(t *testing.T) {
	r := seated(t, tunnelled, level1)
	r.listenLate = true
	r.playAndLose()
	r.cut("lobby")
	r.handle(proto.Listening{Listener: r.listeners[1], Port: 5002})
	r.hear("lobby", level1, proto.Welcome{Name: "a"})
	r.wait(2 * time.Second)
	r.want("close lobby", "dial lobby", askMore, play, intro+"5002, MAH NAYMZ a", ping, ping, ping)
}

func TestALostPortIsNeverAnnounced(t *testing.T) {
	for _, test := range []struct {
		name, port string
		lose       func(*harness)
	}{
		{"while dialling", "5003", func(r *harness) {
			r.cut("lobby")
			r.wait(time.Second)
			r.losePort()
			r.wait(time.Second)
		}},
		{"after a refusal", "5002", func(r *harness) {
			r.hear("lobby", proto.Refusal{Reason: "This host is shutting down."})
			r.losePort()
			r.Retry(r.now, "a")
		}},
		{"in a game", "5002", func(r *harness) {
			r.start()
			r.losePort()
			r.cut("lobby")
			r.Game().Report(proto.Report{})
			r.Return(r.now)
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := seated(t, tunnelled, level1)
			test.lose(r)
			r.forget()
			r.hear("lobby", level1)
			r.want(play, intro+test.port+", MAH NAYMZ a")
		})
	}
}

func TestARefusalIsStillHeardAfterThePortIsLost(t *testing.T) {
	r := seated(t, tunnelled, level1)
	r.losePort()
	r.hear("lobby", proto.Refusal{Reason: "You are banned."})
	r.wantError(client.Error{Reason: "You are banned."})
}
