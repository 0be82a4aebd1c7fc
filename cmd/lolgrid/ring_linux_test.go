package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// unreachableTimeout is a little longer than a player stays in when nobody can connect to them.
const unreachableTimeout = 26 * time.Second

type ipFamily struct {
	loopback string
	host     string // a format for the host's number
	options  string // for ip address add
	flag     string // for ip rule
}

// TestRingOfHosts plays on three machines, with the lobby on the first. That
// machine's player joins over loopback, an address that is of no use to the others.
func TestRingOfHosts(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root, for network namespaces")
	}
	program := buildForRings(t)
	for name, family := range map[string]ipFamily{
		"IPv4": {"127.0.0.1", "10.77.0.%d", "/24", "-4"},
		"IPv6": {"::1", "fd77::%d", "/64 nodad", "-6"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bots := ringOfHosts(t, program, family, bridgedHosts(t, family))
			time.Sleep(unreachableTimeout)
			wantPlaying(t, bots...)
			bots[2].signal(syscall.SIGTERM) // its larboard must now connect to the first machine
			time.Sleep(skipCrashed)
			wantPlaying(t, bots[:2]...)
			bots[0].signal(syscall.SIGTERM)
			bots[1].await(`"won":true`, skipCrashed)
		})
		t.Run(name+" with a blocked port", func(t *testing.T) {
			t.Parallel()
			hosts := bridgedHosts(t, family)
			ip(t, "-n %s %s rule add ipproto tcp sport 4242 blackhole", hosts[2], family.flag)
			bots := ringOfHosts(t, program, family, hosts)
			bots[2].await(`"won":false`, unreachableTimeout)
			t.Log(bots[2].await("port seems blocked", time.Second))
			time.Sleep(unreachableTimeout / 4)
			wantPlaying(t, bots[:2]...)
			bots[1].signal(syscall.SIGTERM)
			bots[0].await(`"won":true`, skipFrozen)
		})
	}
}

// bridgedHosts returns three network namespaces on a bridge, which is in a fourth.
func bridgedHosts(t *testing.T, family ipFamily) (hosts []string) {
	namespace := func() string {
		name := "lolgrid-" + rand.Text()
		ip(t, "netns add %s", name)
		t.Cleanup(func() { ip(t, "netns delete %s", name) })
		return name
	}
	hub := namespace()
	ip(t, "-n %s link add name hub up type bridge", hub)
	for number := 1; number <= 3; number++ {
		host := namespace()
		ip(t, "-n %s link add name port%d up master hub type veth peer name eth0 netns %s", hub, number, host)
		ip(t, "-n %s link set dev lo up", host)
		ip(t, "-n %s link set dev eth0 up", host)
		ip(t, "-n %s address add dev eth0 %s%s", host, fmt.Sprintf(family.host, number), family.options)
		hosts = append(hosts, host)
	}
	return hosts
}

func ringOfHosts(t *testing.T, program string, family ipFamily, hosts []string) (bots []*process) {
	on := func(host string) []string { return []string{"ip", "netns", "exec", host, program} }
	lobby := startLobby(t, on(hosts[0]), ":4241")
	for seat, host := range hosts {
		address := fmt.Sprintf(family.host, 1)
		if seat == 0 {
			address = family.loopback
		}
		bots = append(bots, startBot(lobby, on(host), net.JoinHostPort(address, "4241"), seat, len(hosts), append(slowBot, "--port", "4242")...))
	}
	return bots
}

func ip(t *testing.T, format string, args ...any) {
	t.Helper()
	mustRun(t, strings.Fields("ip "+fmt.Sprintf(format, args...))...)
}
