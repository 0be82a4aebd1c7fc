package lobby

import (
	"fmt"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

func addresses(c *client) string { return fmt.Sprint(last[proto.Roster](c)) }

func behindNAT(c *Config) { c.PublicHost, c.SSHPort = ip("192.0.2.80"), 2222 }

func TestALocalPlayerIsNeverAnnouncedAfarAsLoopback(t *testing.T) {
	w := newWorld(t)
	home := w.classic("home")
	four := w.dialFrom("::ffff:198.51.100.7", "::ffff:192.0.2.1").intro("four")
	six := w.dialFrom("2001:db8::7", "2001:db8::1").intro("six")
	home.send(proto.Start)
	equal(t, addresses(four), "[{home 192.0.2.1:5001} {four 198.51.100.7:5002} {six [2001:db8::7]:5003}]")
	equal(t, addresses(home), addresses(four))
	equal(t, last[proto.Neighbours](six).Starboard.String(), "[2001:db8::1]:5001")
}

func TestPortsAndRoutes(t *testing.T) {
	w := newWorld(t, behindNAT)
	guest := w.hosted(Visitor{Address: ip("203.0.113.99")}).join("guest")
	far := w.dialFrom("198.51.100.7", "10.0.0.1").intro("far")
	near := w.dialFrom("10.0.0.2", "10.0.0.1").intro("near")
	home := w.classic("home")
	guest.send(proto.Start).neverHeard(string(proto.StartSoon))
	open := take[OpenPorts](w)[0]
	equal(t, fmt.Sprint(open.Targets, open.Callers), "[240.0.0.0:5001] [198.51.100.7 10.0.0.2 127.0.0.1 10.0.0.1]")

	w.complete(PortsOpened{open.Game, []uint16{4242}})
	equal(t, addresses(far), "[{guest 192.0.2.80:4242} {far 198.51.100.7:5002} {near 10.0.0.2:5003} {home 192.0.2.80:5004}]")
	equal(t, addresses(near), "[{guest 10.0.0.1:4242} {far 198.51.100.7:5002} {near 10.0.0.2:5003} {home 10.0.0.1:5004}]")
	equal(t, addresses(home), addresses(near))
	equal(t, fmt.Sprint(take[Route](w)[0].Targets), "map[10.0.0.2:5003:10.0.0.2:5003 192.0.2.80:4242:240.0.0.0:5001 "+
		"192.0.2.80:5004:127.0.0.1:5004 198.51.100.7:5002:198.51.100.7:5002]")
	far.neverHeard("203.0.113.99")

	guest.end(proto.Report{})
	equal(t, w.rings[open.Game], true)
	w.pass(room.Linger)
	equal(t, w.rings[open.Game], false)
}

func TestPortsThatComeTooLateOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	guest, old := w.person("guest"), w.classic("old")
	guest.send(proto.Start)
	w.person("late")
	asked := take[OpenPorts](w)
	w.complete(PortsOpened{asked[0].Game, []uint16{4242}})
	w.complete(PortsOpened{Game: asked[1].Game})
	old.neverHeard(string(proto.StartSoon))
	old.hears("no ring port free")
	equal(t, len(w.rings), 0)
}

func TestProbes(t *testing.T) {
	w := newWorld(t, behindNAT)
	c := w.dialFrom("198.51.100.7", "10.0.0.1").join("c")
	w.classic("old")
	equal(t, fmt.Sprint(take[Probe](w)), "[{1 198.51.100.7:5001}]")
	c.send(proto.Start).neverHeard(string(proto.StartSoon))
	w.complete(Probed{Player: c.id()})
	c.hears("port 5001 seems blocked", "lolgrid join ssh://192.0.2.80:2222", string(proto.StartSoon))

	lost := w.dial().join("lost", play("attic")).send(proto.Start)
	w.pass(ProbeTimeout + sweepInterval)
	lost.neverHeard("blocked")
	lost.hears(string(proto.StartSoon))
}

func TestALoopbackPublicHostIsNeverAnnounced(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.PublicHost = ip("127.0.1.1") })
	w.classic("home")
	far := w.dialFrom("198.51.100.7", "192.0.2.1").intro("far")
	equal(t, addresses(far), "[{home 192.0.2.1:5001} {far 198.51.100.7:5002}]")
}

func TestAWatching2011ClientGetsNoAddress(t *testing.T) {
	w := newWorld(t)
	w.dialFrom("198.51.100.7", "192.0.2.1").join("far", play("attic"))
	fan := w.classic("fan").say("/watch attic")
	w.dialFrom("198.51.100.8", "192.0.2.1").join("farther", play("attic"))
	fan.neverHeard("198.51.100")
	equal(t, addresses(fan), "[{far 0.0.0.0:4241} {farther 0.0.0.0:4241}]")
}

func TestNewcomersCannotPutOffAStart(t *testing.T) {
	w := newWorld(t)
	a := w.dial().join("a").send(proto.Start)
	for i := range 5 {
		w.dial().join(proto.Name("slow").Numbered(i))
		w.pass(time.Second)
	}
	a.hears(string(proto.StartSoon))
}
