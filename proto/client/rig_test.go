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

// A rig plays the network for one client, and writes down what the client does.
type rig struct {
	*client.Client
	t     *testing.T
	fx    proto.Effects
	now   time.Duration
	links map[string]proto.LinkID // the latest by each label
	label map[proto.LinkID]string
	doors []proto.ListenerID
	calls proto.LinkID
	done  []string

	doorErr error
}

func newRig(t *testing.T, config client.Config) *rig {
	r := &rig{t: t, links: map[string]proto.LinkID{}, label: map[proto.LinkID]string{}}
	config.Lobby, config.Name = "lobby", "a"
	r.Client = client.New(&r.fx, config)
	return r
}

// seated returns a client that a lobby has welcomed, with every ping answered.
func seated(t *testing.T, config client.Config, answer proto.Message) *rig {
	r := newRig(t, config)
	r.join(answer)
	return r
}

func (r *rig) join(answer proto.Message) {
	r.hear("lobby", answer, proto.Welcome{Name: "a"}, proto.Pong)
	r.forget()
}

func (r *rig) start() {
	r.hear("lobby", roster, proto.StartSoon, proto.Seed(42), proto.Neighbours{Starboard: roster[1].Address, Larboard: roster[2].Address})
}

// playAndLose leaves the client on its way back to the lobby.
func (r *rig) playAndLose() {
	r.start()
	r.Game().Lose()
	r.Report(proto.Report{})
	r.Return(r.now)
	r.forget()
}

func (r *rig) handle(event proto.Event) {
	r.Handle(r.now, event)
	r.Tick(r.now)
	r.collect()
}

func (r *rig) hear(label string, messages ...proto.Message) {
	r.collect()
	for _, message := range messages {
		r.handle(proto.Heard{Link: r.links[label], Message: message})
	}
}

func (r *rig) cut(label string) {
	r.collect()
	r.handle(proto.Closed{Link: r.links[label], Err: io.EOF})
}

func (r *rig) connect(label string, door proto.ListenerID) {
	r.calls--
	r.links[label], r.label[r.calls] = r.calls, label
	r.handle(proto.Accepted{Listener: door, Link: r.calls})
}

// call has c say HOHAI at the newest door.
func (r *rig) call() {
	r.connect("c", r.doors[len(r.doors)-1])
	r.hear("c", proto.Hello{Name: "c"})
}

func (r *rig) wait(length time.Duration) {
	r.collect()
	until := r.now + length
	for r.Deadline() <= until {
		r.now = max(r.now, r.Deadline())
		r.Tick(r.now)
		r.collect()
	}
	r.now = until
}

func (r *rig) collect() {
	for _, effect := range slices.Clone(r.fx.Take()) {
		switch e := effect.(type) {
		case proto.Listen:
			r.doors = append(r.doors, e.Listener)
			r.done = append(r.done, fmt.Sprint("open door ", len(r.doors)))
			r.handle(proto.Listening{Listener: e.Listener, Port: cmp.Or(e.Port, uint16(5000+len(r.doors))), Err: r.doorErr})
		case proto.Unlisten:
			r.done = append(r.done, fmt.Sprint("shut door ", 1+slices.Index(r.doors, e.Listener)))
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
func (r *rig) forget() []string {
	r.collect()
	done := r.done
	r.done = nil
	return done
}

func (r *rig) want(want ...string) {
	r.t.Helper()
	if got := r.forget(); !slices.Equal(got, want) {
		r.t.Fatalf("the client did:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// wantOf looks only at what the client did to one link.
func (r *rig) wantOf(label string, want ...string) {
	r.t.Helper()
	r.done = slices.DeleteFunc(r.forget(), func(deed string) bool { return !strings.HasPrefix(deed, label+": ") && deed != "close "+label })
	r.want(want...)
}

func (r *rig) wantTrouble(want client.Trouble) {
	r.t.Helper()
	if r.collect(); r.View().Trouble == nil || *r.View().Trouble != want {
		r.t.Fatalf("the trouble is %#v, want %#v", r.View().Trouble, want)
	}
}
