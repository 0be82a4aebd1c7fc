package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
	"time"

	"golang.org/x/sync/errgroup"
)

// cluster is several hosts on one PostgreSQL, all on loopback.
type cluster struct {
	database *postgres
	hosts    []*clusterHost
	balancer *server // nil unless startBalancer was called
}

// clusterHost keeps its addresses when its process is replaced.
type clusterHost struct {
	server
	name       string
	args       []string
	toDatabase *relay
}

// startCluster starts the hosts at one moment, on an empty database. They get args besides their addresses.
func startCluster(ctx context.Context, binary string, hosts int, args ...string) (*cluster, error) {
	database, err := startPostgres(ctx)
	if err != nil {
		return nil, err
	}
	c := &cluster{database: database}
	if err := c.startHosts(ctx, binary, hosts, args); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *cluster) startHosts(ctx context.Context, binary string, hosts int, args []string) error {
	addresses, err := freeAddresses(4 * hosts)
	if err != nil {
		return err
	}
	for i := range hosts {
		own := addresses[4*i:]
		h := &clusterHost{name: string(rune('a' + i)), server: server{ssh: own[0], lobby: own[1], metrics: own[2]}}
		h.toDatabase, err = startRelay(ctx, c.database.address, 0)
		if err != nil {
			return err
		}
		h.args = append([]string{
			"serve", "--database", c.database.url(h.toDatabase.address), "--cluster", own[3],
			"--ssh", h.ssh, "--lobby", h.lobby, "--metrics", h.metrics,
		}, args...)
		c.hosts = append(c.hosts, h)
	}
	var starting errgroup.Group
	for _, h := range c.hosts {
		starting.Go(func() error { return h.launch(ctx, binary) })
	}
	return starting.Wait()
}

// launch starts a binary in the place of the host's process, which it kills if need be.
func (h *clusterHost) launch(ctx context.Context, binary string) (err error) {
	h.close()
	h.process, err = newProcess(ctx, binary, h.args...)
	if err != nil {
		return err
	}
	h.Env = append(h.Env, raisedLimits...)
	return h.start(ctx)
}

// close passes on the warnings in the host's log, which goes with its folder.
func (h *clusterHost) close() {
	if h.Cmd == nil {
		return
	}
	logged, _ := os.ReadFile(filepath.Join(h.Dir, logName))
	h.process.close()
	h.Cmd = nil
	counts := tally{}
	for line := range strings.Lines(string(logged)) {
		if _, entry, _ := strings.Cut(line, " level="); !strings.HasPrefix(entry, "INFO") {
			counts[loggedMessage.FindString(line)]++
		}
	}
	counts.log("host " + h.name + " logged")
}

var loggedMessage = regexp.MustCompile(`msg="[^"]*"|^panic.*|^fatal.*`)

//go:embed haproxy.cfg
var haproxyConfig string

// startBalancer puts HAProxy before the hosts, which must trust it.
func (c *cluster) startBalancer(ctx context.Context) error {
	addresses, err := freeAddresses(2)
	if err != nil {
		return err
	}
	type backend struct{ Name, SSH, Lobby, HealthPort string }
	var hosts []backend
	for _, h := range c.hosts {
		_, port, _ := net.SplitHostPort(h.metrics)
		hosts = append(hosts, backend{h.name, h.ssh, h.lobby, port})
	}
	var config bytes.Buffer
	err = template.Must(template.New("").Parse(haproxyConfig)).Execute(&config, struct {
		SSH, Lobby string
		Hosts      []backend
	}{addresses[0], addresses[1], hosts})
	if err != nil {
		return err
	}
	s := &server{ssh: addresses[0], lobby: addresses[1]}
	s.process, err = newProcess(ctx, "haproxy", "-f", "haproxy.cfg")
	if err != nil {
		return err
	}
	c.balancer = s
	if err := os.WriteFile(filepath.Join(s.Dir, "haproxy.cfg"), config.Bytes(), 0o600); err != nil {
		return err
	}
	if err := s.start(ctx); err != nil {
		return fmt.Errorf("haproxy: %w", err)
	}
	return c.checkBalancer(ctx)
}

// checkBalancer comes in by plain ssh and by plain TCP, which the load does not.
func (c *cluster) checkBalancer(ctx context.Context) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	t, sshErr := connect(ctx, c.balancer.ssh, "", usualWindow)
	conn, tcpErr := dial(ctx, c.balancer.lobby)
	if err := errors.Join(sshErr, tcpErr); err != nil {
		return err
	}
	_, tcpErr = ping(conn, "classic", time.Now(), time.Now().Add(time.Second))
	return errors.Join(awaitMenu(t), tcpErr)
}

func (c *cluster) close() {
	if c.balancer != nil {
		c.balancer.close()
	}
	for _, h := range c.hosts {
		h.close()
	}
	c.database.close()
}
