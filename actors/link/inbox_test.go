package link

import (
	"errors"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// withInbox runs a test on link 1 of a hub with an inbox of that size.
func withInbox(t *testing.T, size int, test func(r *rig, far net.Conn)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, Node: network.NewMemory().Join(), events: make(chan proto.Event, size)}
		done := make(chan struct{})
		r.hub = NewInboxHub(r, r.events, done)
		defer r.hub.Wait()
		defer close(done)
		defer r.hub.Close()
		far := r.dial()
		synctest.Wait()
		test(r, far)
	})
}

func (r *rig) wantHeard(messages ...proto.Message) {
	r.Helper()
	for _, message := range messages {
		r.want(proto.Heard{Link: 1, Message: message})
	}
}

func TestALinkInMemoryTalksWithNoGoroutine(t *testing.T) {
	withInbox(t, 2, func(r *rig, far net.Conn) {
		must(far.Write(proto.Ack.Append(proto.Board("i.........").Append(nil))))
		r.do(say(proto.Ping))
		stacks := make([]byte, 1<<20)
		if stacks := string(stacks[:runtime.Stack(stacks, true)]); len(r.events) != 2 || strings.Contains(stacks, "link.(*link)") {
			r.Fatalf("%d events have come, and these run:\n%s", len(r.events), stacks)
		}
		r.wantHeard(proto.Board("i........."), proto.Ack)
		network.CloseWrite(far)
		r.want(proto.Closed{Link: 1, Err: io.EOF})
		if got := string(must(io.ReadAll(far))); got != "I CAN HAZ A PONG?\n" {
			r.Errorf("the far end read %q", got)
		}
	})
}

func TestAnInboxGetsEverythingInOrderHoweverItIsCut(t *testing.T) {
	messages := []proto.Message{proto.Penalty(1), proto.Board("i........."), proto.Ack, proto.Penalty(2)}
	var wire []byte
	for _, message := range messages {
		wire = message.Append(wire)
	}
	for _, size := range []int{1, len(messages)} {
		for cut := range wire {
			withInbox(t, size, func(r *rig, far net.Conn) {
				must(far.Write(wire[:cut]))
				must(far.Write(wire[cut:]))
				_ = far.Close()
				r.wantHeard(messages...)
				r.want(proto.Closed{Link: 1, Err: io.EOF})
			})
		}
	}
}

func TestAnInboxGetsWhatCameBeforeItsLinkWasAccepted(t *testing.T) {
	withInbox(t, 4, func(r *rig, _ net.Conn) {
		listener := must(r.Listen(r.Context(), 7))
		far := r.call(7)
		must(far.Write(proto.Ping.Append(nil)))
		_ = far.Close()
		r.hub.Serve(1, listener, proto.FromClient)
		if _, first := (<-r.events).(proto.Accepted); !first {
			r.Fatal("the link was heard before it was accepted")
		}
		r.want(proto.Heard{Link: -1, Message: proto.Ping})
		r.want(proto.Closed{Link: -1, Err: io.EOF})
	})
}

func TestAnInboxHearsWhyALinkEnded(t *testing.T) {
	for why, text := range map[string]string{
		"20 rows":  "MAH BORD LOOKZ LIEK DIS\nwut\n",
		"longer":   strings.Repeat("x", 2*proto.MaxLine) + "\n",
		"too fast": strings.Repeat("KTHXBYE\n", messageBurst),
	} {
		withInbox(t, 2*messageBurst, func(r *rig, far net.Conn) {
			must(io.WriteString(far, "KTHXBYE\n"+text))
			r.wantHeard(proto.Ack)
			for event := range r.events {
				if closed, ok := event.(proto.Closed); ok {
					if !strings.Contains(closed.Err.Error(), why) {
						r.Errorf("closed with %q, want %q", closed.Err, why)
					}
					break
				}
			}
		})
	}
}

func TestAnInboxHearsNothingOfALinkThatItClosed(t *testing.T) {
	for _, lastWords := range []string{"", "KTHXBYE\n"} {
		withInbox(t, 4, func(r *rig, far net.Conn) {
			r.do(proto.Close{Link: 1})
			must(io.WriteString(far, lastWords))
			if closed, ok := (<-r.events).(proto.Closed); !ok || !errors.Is(closed.Err, net.ErrClosed) {
				r.Errorf("after %q came %+v", lastWords, closed)
			}
		})
	}
}
