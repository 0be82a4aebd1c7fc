package link

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a hub on a network in memory. Its bubble fails on any goroutine left behind.
type rig struct {
	*testing.T
	*network.Node
	hub    *Hub
	events chan proto.Event
	slow   bool // dials never connect
}

func withRig(t *testing.T, test func(*rig)) {
	t.Helper()
	for _, waiting := range []Waiting{KeepGoroutine, ReleaseGoroutine} {
		synctest.Test(t, func(t *testing.T) {
			t.Log("waiting:", waiting)
			r := &rig{T: t, Node: network.NewMemory().Join(), events: make(chan proto.Event, 2*messageBurst)}
			r.hub = NewHub(r, waiting, func(e proto.Event) { r.events <- e })
			defer r.hub.Wait()
			defer r.hub.Close()
			test(r)
		})
	}
}

func (r *rig) Dial(ctx context.Context, address string) (net.Conn, error) {
	if r.slow {
		<-ctx.Done()
	}
	return r.Node.Dial(ctx, address)
}

func (r *rig) do(effects ...proto.Effect) { r.hub.Do(effects) }

// dial opens link 1, and returns its far end.
func (r *rig) dial(then ...proto.Effect) net.Conn {
	listener := must(r.Listen(r.Context(), 0))
	r.do(append([]proto.Effect{proto.Dial{Link: 1, Address: listener.Addr().String()}}, then...)...)
	return must(listener.Accept())
}

// call dials the port on which the tests listen.
func (r *rig) call() net.Conn {
	return must(r.Dial(r.Context(), netip.AddrPortFrom(r.Addr(), 9).String()))
}

func (r *rig) want(event proto.Event) {
	r.Helper()
	if got := <-r.events; !reflect.DeepEqual(got, event) {
		r.Fatalf("got %#v, want %#v", got, event)
	}
}

func say(m proto.Message) proto.Send { return proto.Send{Link: 1, Message: m} }

func TestLinkTalksInOrder(t *testing.T) {
	withRig(t, func(r *rig) {
		far := r.dial(say(proto.Ping), say(proto.Start))
		first := make([]byte, 100)
		if got := string(first[:must(far.Read(first))]); got != "I CAN HAZ A PONG?\nI CAN HAZ A TETRIS!!!\n" {
			r.Errorf("the first write was %q", got)
		}
		must(io.WriteString(far, "KTHX"))
		synctest.Wait()
		must(io.WriteString(far, "BYE\r\nwut\n"))
		_ = far.Close()
		r.want(proto.Heard{Link: 1, Message: proto.Ack})
		r.want(proto.Heard{Link: 1, Message: proto.Unknown{Line: "wut"}})
		r.want(proto.Closed{Link: 1, Err: io.EOF})
	})
}

func TestCloseFlushesThenDrains(t *testing.T) {
	withRig(t, func(r *rig) {
		far := r.dial()
		synctest.Wait()
		began := time.Now()
		r.do(say(proto.Ack), proto.Close{Link: 1}, say(proto.Ping))
		if got := string(must(io.ReadAll(far))); got != "KTHXBYE\n" {
			r.Errorf("the last message was %q", got)
		}
		must(io.WriteString(far, "KTHXBYE\n"))
		r.want(proto.Closed{Link: 1, Err: net.ErrClosed})
		if waited := time.Since(began); waited != linger {
			r.Errorf("drained for %v, want %v", waited, linger)
		}
	})
}

func TestFailedDials(t *testing.T) {
	withRig(t, func(r *rig) {
		r.do(proto.Dial{Link: 1, Address: "240.0.0.9:9"}, say(proto.Ping))
		if closed := (<-r.events).(proto.Closed); !errors.Is(closed.Err, syscall.ECONNREFUSED) {
			r.Errorf("a refused dial ended with %v", closed.Err)
		}
		r.slow = true
		r.do(proto.Dial{Link: 2, Address: "240.0.0.9:9"}, proto.Close{Link: 2})
		r.want(proto.Closed{Link: 2, Err: net.ErrClosed})
	})
}

func TestOverflowEndsTheLink(t *testing.T) {
	withRig(t, func(r *rig) {
		r.dial()
		for range 2 * maxOutbox / 1000 {
			r.do(say(proto.Say{Text: strings.Repeat("x", 1000)}))
			synctest.Wait()
		}
		r.want(proto.Closed{Link: 1, Err: errOverflow})
	})
}

func TestFloodEndsTheLink(t *testing.T) {
	withRig(t, func(r *rig) {
		must(io.WriteString(r.dial(), strings.Repeat("KTHXBYE\n", messageBurst+1)))
		for range messageBurst {
			r.want(proto.Heard{Link: 1, Message: proto.Ack})
		}
		r.want(proto.Closed{Link: 1, Err: errFlood})
	})
}

func TestALobbyClientIsToldWhyItIsDisconnected(t *testing.T) {
	for reason, input := range map[string]string{
		"a line is longer than 1024 bytes": strings.Repeat("x", 100_000),
		"more than 1,000 messages":         strings.Repeat("KTHXBYE\n", 10*messageBurst),
	} {
		withRig(t, func(r *rig) {
			r.hub.Serve(1, must(r.Listen(r.Context(), 9)), proto.FromClient)
			client := r.call()
			must(io.WriteString(client, input))
			if got := string(must(io.ReadAll(client))); !strings.HasPrefix(got, "WUT PPL SAYZ lolgrid\tDisconnected: "+reason) {
				r.Errorf("the client read %q", got)
			}
		})
	}
}

func TestWriteErrorKeepsWhatCanBeRead(t *testing.T) {
	withRig(t, func(r *rig) {
		r.events = make(chan proto.Event) // the actor waits with its first message
		far := r.dial()
		must(io.WriteString(far, "KTHXBYE\n"))
		synctest.Wait()
		must(io.WriteString(far, "last words\n"))
		_ = far.Close()
		r.do(say(proto.Ping))
		time.Sleep(2 * linger)
		r.want(proto.Heard{Link: 1, Message: proto.Ack})
		r.want(proto.Heard{Link: 1, Message: proto.Unknown{Line: "last words"}})
		r.want(proto.Closed{Link: 1, Err: io.EOF})
	})
}

func TestAListenerBoundsItsLinks(t *testing.T) {
	withRig(t, func(r *rig) {
		r.do(proto.Listen{Listener: 1, Port: 9})
		r.want(proto.Listening{Listener: 1, Port: 9})
		var last net.Conn
		enter := func(link proto.LinkID) {
			last = r.call()
			r.want(proto.Accepted{Listener: 1, Link: link, Remote: network.AddrPort(last.LocalAddr()), Local: network.AddrPort(last.RemoteAddr())})
		}
		for link := range proto.LinkID(proto.MaxCallers) {
			enter(-1 - link)
		}
		must(io.ReadAll(r.call())) // turned away
		_ = last.Close()
		r.want(proto.Closed{Link: -proto.MaxCallers, Err: io.EOF})
		synctest.Wait()
		enter(-proto.MaxCallers - 1)
	})
}

func TestPortIsFreeAfterUnlisten(t *testing.T) {
	withRig(t, func(r *rig) {
		for id := range proto.ListenerID(100) {
			r.do(proto.Unlisten{Listener: id}, proto.Listen{Listener: id + 1, Port: 9})
			r.want(proto.Listening{Listener: id + 1, Port: 9})
		}
		r.do(proto.Listen{Listener: 200, Port: 9})
		if e := (<-r.events).(proto.Listening); !errors.Is(e.Err, syscall.EADDRINUSE) {
			r.Errorf("a port in use gave %v", e.Err)
		}
	})
}

func TestALostPortIsReported(t *testing.T) {
	withRig(t, func(r *rig) {
		r.do(proto.Listen{Listener: 1, Port: 9})
		r.want(proto.Listening{Listener: 1, Port: 9})
		r.Close()
		r.want(proto.Listening{Listener: 1, Err: net.ErrClosed})
	})
}

// exhausted is a listener on a machine that has no file to spare until some time.
type exhausted struct {
	net.Listener
	until time.Time
}

func (l exhausted) Accept() (net.Conn, error) {
	if time.Now().Before(l.until) {
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

// A loop that spun would hang here: the bubble's clock moves only while all wait.
func TestAListenerOutlivesAcceptErrors(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hub.Serve(1, exhausted{must(r.Listen(r.Context(), 9)), time.Now().Add(time.Minute)}, proto.FromClient)
		must(io.WriteString(r.call(), "I SAYZ hai\n"))
		<-r.events
		r.want(proto.Heard{Link: -1, Message: proto.Say{Text: "hai"}})
	})
}

func TestAPanicWhileReadingCostsOneLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, events := network.NewMemory().Join(), make(chan proto.Event, 1)
		hub := NewHub(node, ReleaseGoroutine, func(e proto.Event) {
			if _, heard := e.(proto.Heard); heard {
				panic("oops")
			}
			events <- e
		})
		defer hub.Wait()
		defer hub.Close()
		listener := must(node.Listen(t.Context(), 0))
		hub.Do([]proto.Effect{proto.Dial{Link: 1, Address: listener.Addr().String()}})
		must(must(listener.Accept()).Write(proto.Ack.Append(nil)))
		if closed := (<-events).(proto.Closed); !strings.Contains(closed.Err.Error(), "oops") {
			t.Errorf("closed with %v", closed.Err)
		}
	})
}
