package host

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// timeToQuit is how long a new session, with a new key, takes to get through keys.
func (h *testHost) timeToQuit(seed byte, keys string) time.Duration {
	s, start := h.visit("", newKey(seed)), time.Now()
	s.press(keys + "q")
	s.ends(0, "")
	return time.Since(start)
}

func TestHeavyInputSlowsOnlyItsAddress(t *testing.T) {
	for name, test := range map[string]struct {
		limit func(*Config)
		keys  string // two thirds of the limit
	}{
		"bytes": {func(c *Config) { c.Limits.AddressInputPerMinute = 3000 }, strings.Repeat("\xff", 2000)},
		"CPU":   {func(c *Config) { c.Limits.AddressCPUPerMinute = 3 * time.Second }, "wwx"},
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, test.limit, func(h *testHost) {
				first, second := h.timeToQuit(1, test.keys), h.timeToQuit(2, test.keys)
				h.from = h.memory.Join()
				elsewhere := h.timeToQuit(3, test.keys)
				if first > 2*time.Second || second < 15*time.Second || elsewhere != first {
					h.Errorf("the sessions took %v and %v, and one from another address %v", first, second, elsewhere)
				}
			})
		})
	}
}

func TestHeavyInputFromManyAddressesSparesOrdinaryPlay(t *testing.T) {
	for name, test := range map[string]struct {
		limit func(*Config)
		keys  string // two thirds of the limit in all
	}{
		"bytes": {func(c *Config) { c.Limits.AddressInputPerMinute, c.Limits.TotalInputPerMinute = 4000, 3000 }, strings.Repeat("\xff", 2000)},
		"CPU":   {func(c *Config) { c.Limits.TotalCPUPerMinute = 3 * time.Second }, "wwx"},
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, test.limit, func(h *testHost) {
				h.timeToQuit(1, test.keys)
				h.from = h.memory.Join()
				h.visit("").press(test.keys + test.keys)
				time.Sleep(5 * time.Second)
				h.from = h.memory.Join()
				ordinary := h.timeToQuit(2, "xyz")
				h.from = h.memory.Join()
				if heavy := h.timeToQuit(3, test.keys); ordinary > 0 || heavy < 15*time.Second {
					h.Errorf("ordinary keys took %v, and heavy ones %v", ordinary, heavy)
				}
			})
		})
	}
}

func TestNewConnectionsShareTheirAddressesTraffic(t *testing.T) {
	const input = 4 << 10
	inMemory(t, func(c *Config) { c.Limits.AddressInputPerMinute = input }, func(h *testHost) {
		start := time.Now()
		for range 2 * trafficFactor {
			_, _, err := h.login().SendRequest("junk", true, make([]byte, input))
			must(0, err)
		}
		if took := time.Since(start); took < time.Minute {
			h.Errorf("two minutes' allowance was read in %v", took)
		}
	})
}

func TestClassroomFits(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		// Half a minute of fast play with the kitty protocol, from each of 30 pupils.
		keys := strings.Repeat("\x1b[120;;120u\x1b[120;1:3u", 200)
		for pupil := range byte(30) {
			if took := h.timeToQuit(pupil, keys); took > 0 {
				h.Fatalf("pupil %d waited for %v", pupil, took)
			}
		}
	})
}

func TestLogIsSampled(t *testing.T) {
	var log bytes.Buffer
	adjust := func(c *Config) {
		c.Log, c.Limits.LogLinesPerMinute = slog.New(slog.NewTextHandler(&log, nil)), 2*addressLogShare
	}
	inMemory(t, adjust, func(h *testHost) {
		wantLines := func(text string, want int) {
			synctest.Wait()
			if got := strings.Count(string(must(io.ReadAll(&log))), text); got != want {
				h.Errorf("%q is in the log %d times, want %d", text, got, want)
			}
		}
		for range 4 {
			h.visit("").see("kitteh")
		}
		wantLines("visitor arrived", 2)
		h.from = h.memory.Join()
		h.visit("").see("kitteh")
		wantLines("skipped=2", 1)

		for range 100 {
			h.log.Info("flood")
		}
		wantLines("flood", 2*addressLogShare)
		h.log.Info("another message")
		wantLines("another message", 1)
	})
}
