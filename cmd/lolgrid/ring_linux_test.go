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

// uncalled is a little longer than a player whom nobody can call stays in.
const uncalled = 26 * time.Second

type family struct {
	loopback string
	host     string // with a verb for the host's number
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
	for name, family := range map[string]family{
		"IPv4": {"127.0.0.1", "10.77.0.%d", "/24", "-4"},
		"IPv6": {"::1", "fd77::%d", "/64 nodad", "-6"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bots := ringOfHosts(t, program, family, wireHosts(t, family))
			time.Sleep(uncalled)
			wantPlaying(t, bots...)
			bots[2].signal(syscall.SIGTERM) // hands the first machine's address on
			time.Sleep(crashedPlace)
			wantPlaying(t, bots[:2]...)
			bots[0].signal(syscall.SIGTERM)
			bots[1].await(`"won":true`, crashedPlace)
		})
		t.Run(name+" with a blocked port", func(t *testing.T) {
			t.Parallel()
			hosts := wireHosts(t, family)
			ip(t, "-n %s %s rule add ipproto tcp sport 4242 blackhole", hosts[2], family.flag)
			bots := ringOfHosts(t, program, family, hosts)
			bots[2].await(`"won":false`, uncalled)
			t.Log(bots[2].await("port seems blocked", time.Second))
			time.Sleep(uncalled / 4)
			wantPlaying(t, bots[:2]...)
			bots[1].signal(syscall.SIGTERM)
			bots[0].await(`"won":true`, frozenPlace)
		})
	}
}

// wireHosts returns three network namespaces on a bridge, which is in a fourth.
func wireHosts(t *testing.T, family family) (hosts []string) {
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
		ip(t, "-n %s link add name port%d up master hub type veth peer name wire netns %s", hub, number, host)
		ip(t, "-n %s link set dev lo up", host)
		ip(t, "-n %s link set dev wire up", host)
		ip(t, "-n %s address add dev wire %s%s", host, fmt.Sprintf(family.host, number), family.options)
		hosts = append(hosts, host)
	}
	return hosts
}

func ringOfHosts(t *testing.T, program string, family family, hosts []string) (bots []*process) {
	on := func(host string) []string { return []string{"ip", "netns", "exec", host, program} }
	lobby := startLobby(t, on(hosts[0]), ":4241")
	for seat, host := range hosts {
		address := fmt.Sprintf(family.host, 1)
		if seat == 0 {
			address = family.loopback
		}
		bots = append(bots, startBot(lobby, on(host), net.JoinHostPort(address, "4241"), seat, len(hosts), append(steady, "--port", "4242")...))
	}
	return bots
}

func ip(t *testing.T, format string, args ...any) {
	t.Helper()
	mustRun(t, strings.Fields("ip "+fmt.Sprintf(format, args...))...)
}
