package client_test

import (
	"cmp"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const (
	level1   = proto.Offer(1)
	pinned   = 4242
	ping     = "lobby: " + string(proto.Ping)
	greeting = "GRT! ME WUZ WAITIN 4 U TO PLAY WIF!! MAH NAYMZ a"
	handOver = "I LOST TEH GAME, ALL YUR STARBOARD ARE BELONG TO 10.0.0.2:4242 NAO"
)

// The client under test is a. Its starboard is b, and its larboard c.
var roster = proto.Roster{
	{Name: "a", Address: netip.MustParseAddrPort("10.0.0.1:4242")},
	{Name: "b", Address: netip.MustParseAddrPort("10.0.0.2:4242")},
	{Name: "c", Address: netip.MustParseAddrPort("10.0.0.3:4242")},
}

// A harness plays the network for one client, and writes down what the client does.
type harness struct {
	*client.Client
	t         *testing.T
	effects   proto.Effects
	now       time.Duration
	links     map[string]proto.LinkID // the latest by each label
	label     map[proto.LinkID]string
	listeners []proto.ListenerID
	calls     proto.LinkID
	done      []string

	listenErr  error
	listenLate bool // the test answers each Listen itself
}

func newHarness(t *testing.T, config client.Config) *harness {
	r := &harness{t: t, links: map[string]proto.LinkID{}, label: map[proto.LinkID]string{}}
	config.Lobby, config.Name = "lobby", "a"
	r.Client = client.New(&r.effects, config)
	return r
}

// seated returns a client that a lobby has welcomed, with every ping answered.
func seated(t *testing.T, config client.Config, answer proto.Message) *harness {
	r := newHarness(t, config)
	r.join(answer)
	return r
}

func (r *harness) join(answer proto.Message) {
	r.hear("lobby", answer, proto.Welcome{Name: "a"}, proto.Pong)
	r.forget()
}

func (r *harness) start() {
	r.hear("lobby", roster, proto.StartSoon, proto.Seed(42), proto.Neighbours{Starboard: roster[1].Address, Larboard: roster[2].Address})
}

// playAndLose leaves the client on its way back to the lobby.
func (r *harness) playAndLose() {
	r.start()
	r.Game().Lose()
	r.Game().Report(proto.Report{})
	r.Return(r.now)
	r.forget()
}

func (r *harness) handle(event proto.Event) {
	r.Handle(r.now, event)
	r.Tick(r.now)
	r.collect()
}

func (r *harness) hear(label string, messages ...proto.Message) {
	r.collect()
	for _, message := range messages {
		r.handle(proto.Heard{Link: r.links[label], Message: message})
	}
}

func (r *harness) cut(label string) {
	r.collect()
	r.handle(proto.Closed{Link: r.links[label], Err: io.EOF})
}

func (r *harness) connect(label string, listener proto.ListenerID) {
	r.calls--
	r.links[label], r.label[r.calls] = r.calls, label
	r.handle(proto.Accepted{Listener: listener, Link: r.calls})
}

// call has c say HOHAI at the newest listener.
func (r *harness) call() {
	r.connect("c", r.listeners[len(r.listeners)-1])
	r.hear("c", proto.Hello{Name: "c"})
}

func (r *harness) wait(length time.Duration) {
	r.collect()
	until := r.now + length
	for r.Deadline() <= until {
		r.now = max(r.now, r.Deadline())
		r.Tick(r.now)
		r.collect()
	}
	r.now = until
}

func (r *harness) collect() {
	for _, effect := range slices.Clone(r.effects.Take()) {
		switch e := effect.(type) {
		case proto.Listen:
			r.listeners = append(r.listeners, e.Listener)
			r.done = append(r.done, fmt.Sprint("listen ", len(r.listeners)))
			if r.listenErr != nil {
				r.handle(proto.Listening{Listener: e.Listener, Err: r.listenErr})
			} else if !r.listenLate {
				r.handle(proto.Listening{Listener: e.Listener, Port: cmp.Or(e.Port, uint16(5000+len(r.listeners)))})
			}
		case proto.Unlisten:
			r.done = append(r.done, fmt.Sprint("unlisten ", 1+slices.Index(r.listeners, e.Listener)))
		case proto.Dial:
			label := e.Address
			if at := slices.IndexFunc(roster, func(p proto.Player) bool { return p.Address.String() == label }); at >= 0 {
				label = string(roster[at].Name)
			}
			r.links[label], r.label[e.Link] = e.Link, label
			r.done = append(r.done, "dial "+label)
		case proto.Send:
			line, _, _ := strings.Cut(string(e.Message.Append(nil)), "\n")
			line, _, _ = strings.Cut(line, "\t")
			r.done = append(r.done, r.label[e.Link]+": "+line)
		case proto.Close:
			r.done = append(r.done, "close "+r.label[e.Link])
		}
	}
}

// forget returns what the client did since the last look.
func (r *harness) forget() []string {
	r.collect()
	done := r.done
	r.done = nil
	return done
}

func (r *harness) want(want ...string) {
	r.t.Helper()
	if got := r.forget(); !slices.Equal(got, want) {
		r.t.Fatalf("the client did:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// wantOf looks only at what the client did to one link.
func (r *harness) wantOf(label string, want ...string) {
	r.t.Helper()
	r.done = slices.DeleteFunc(r.forget(), func(action string) bool { return !strings.HasPrefix(action, label+": ") && action != "close "+label })
	r.want(want...)
}

func (r *harness) wantError(want client.Error) {
	r.t.Helper()
	if r.collect(); r.View().Err == nil || *r.View().Err != want {
		r.t.Fatalf("the error is %#v, want %#v", r.View().Err, want)
	}
}
