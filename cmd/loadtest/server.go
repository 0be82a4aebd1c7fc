package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// raisedLimits are passed as variables, because a binary ignores a variable
// that it does not know, and would refuse such a flag. Most limits for one address
// do not add up over loopback.
var raisedLimits = []string{
	"LOLGRID_MAX_PLAYERS=1000000", "LOLGRID_MAX_VISITORS=1000000", "LOLGRID_MAX_CONNECTIONS=1000000",
	"LOLGRID_MAX_TOTAL_ROOMS=1000000", "LOLGRID_MAX_TOTAL_BOTS=1000000",
	"LOLGRID_MAX_TOTAL_INPUT_RATE=1000000000", "LOLGRID_MAX_TOTAL_CPU=1000h", "LOLGRID_MAX_ADDRESS_CPU=1h",
}

const logName = "log"

// server is a process that listens on loopback. The echo server has only ssh.
type server struct {
	process
	ssh, lobby, metrics string
}

// startHost runs lolgrid serve.
func startHost(ctx context.Context, c config, env ...string) (*server, error) {
	addresses, err := freeAddresses(3)
	if err != nil {
		return nil, err
	}
	s := &server{ssh: addresses[0], lobby: addresses[1], metrics: addresses[2]}
	s.process, err = newProcess(ctx, c.binary, "serve", "--data", "data", "--ssh", s.ssh, "--lobby", s.lobby, "--metrics", s.metrics)
	if err != nil {
		return nil, err
	}
	s.Env = slices.Concat(s.Env, raisedLimits, env)
	if c.data != "" {
		if err := os.CopyFS(filepath.Join(s.Dir, "data"), os.DirFS(c.data)); err != nil {
			s.close()
			return nil, fmt.Errorf("copying %s: %w", c.data, err)
		}
	}
	return s, s.start(ctx)
}

// start returns once the server answers. If it never does, the server is closed.
func (s *server) start(ctx context.Context) (err error) {
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	logFile, err := os.Create(filepath.Join(s.Dir, logName))
	if err != nil {
		return err
	}
	defer logFile.Close()
	s.Stderr = logFile
	if err := s.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !s.answers() {
		if s.exited() || !sleep(ctx, 20*time.Millisecond) {
			logged, _ := os.ReadFile(logFile.Name())
			return fmt.Errorf("the server did not start; it logged %q", logged)
		}
	}
	return nil
}

// answers waits for the metrics or the ssh greeting, because an open port may not be served yet.
func (s *server) answers() bool {
	if s.metrics != "" {
		_, err := s.scrape()
		return err == nil
	}
	conn, err := net.Dial("tcp", s.ssh)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(timeout))
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}

// freeAddresses picks ports below those that Linux gives to outgoing connections, one
// of which could otherwise take a port before its server starts.
func freeAddresses(count int) (addresses []string, err error) {
	for range 10 * count {
		var listener net.Listener
		listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", 10000+rand.N(20000)))
		if err != nil {
			continue
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
		if len(addresses) == count {
			return addresses, nil
		}
	}
	return nil, err
}

// Names of the host's Prometheus metrics.
const (
	unsavedGames = "lolgrid_unsaved_games"
	goroutines   = "go_goroutines"
	heapBytes    = "go_memstats_heap_alloc_bytes"
	collections  = "go_gc_duration_seconds_count"
)

var metricsClient = http.Client{Timeout: timeout, Transport: &http.Transport{DisableCompression: true}}

// scrape reads the host's metrics by name.
func (s *server) scrape() (map[string]float64, error) {
	response, err := metricsClient.Get("http://" + s.metrics + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	metrics := map[string]float64{}
	for line := range strings.SplitSeq(string(page), "\n") {
		name, text, _ := strings.Cut(line, " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			metrics[name] = value
		}
	}
	if metrics[goroutines] == 0 || metrics[heapBytes] == 0 {
		return nil, errors.New("the host's metrics do not count goroutines and memory")
	}
	return metrics, nil
}

// steadyMemory is the resident MiB that a long spell of the present load would lead to.
// A short test may see no garbage collection, so this scrapes the host, which makes
// garbage, until it has collected twice. The echo server is measured as it is.
func (s *server) steadyMemory() (float64, error) {
	if s.metrics != "" {
		metrics, err := s.scrape()
		enough, deadline := metrics[collections]+2, time.Now().Add(timeout)
		for err == nil && metrics[collections] < enough {
			if time.Now().After(deadline) {
				return 0, errors.New("the host never collected its garbage")
			}
			metrics, err = s.scrape()
		}
		if err != nil {
			return 0, err
		}
	}
	used, err := s.resources()
	return used.memory, err
}

// cost is what a load took from a server, for each player.
type cost struct {
	cpu    float64 // per cent of one core
	memory float64 // MiB
}

// costOf runs a load whose players are already connected. baseMemory is from before they came.
func (s *server) costOf(players int, baseMemory float64, load func()) (cost, error) {
	before, beforeErr := s.resources()
	load()
	after, afterErr := s.resources()
	memory, memoryErr := s.steadyMemory()
	n := float64(players)
	return cost{after.cpuSince(before) / n, (memory - baseMemory) / n}, errors.Join(beforeErr, afterErr, memoryErr)
}

func (c cost) summary() result {
	return result{{c.cpu, "cpu%/player"}, {1024 * c.memory, "KiB/player"}}
}
