package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func (h *testHost) account(key gossh.Signer) *store.Account {
	return must(h.store.Login(h.Context(), gossh.FingerprintSHA256(key.PublicKey())))
}

// linkKeys returns the account of keys 1 and 2, as key 1 sees it.
func (h *testHost) linkKeys() *store.Account {
	owner := h.account(newKey(1))
	must(0, h.account(newKey(2)).Link(h.Context(), must(owner.LinkCode(h.Context()))))
	return owner
}

func TestARemovedKeysVisitsEnd(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		owner := h.linkKeys()
		h.visit("", newKey(1)).see("kitteh")
		terminal, client := h.visit("", newKey(2)).see("kitteh"), h.tunnel(newKey(2))
		must(0, owner.RemoveKey(h.Context(), must(owner.Keys(h.Context()))[1].ID))
		time.Sleep(keyCheckInterval)
		synctest.Wait()
		h.wantError(client.Close(), errSignedOut.text)
		terminal.ends(1, errSignedOut.text)
		h.wantVisitorsAfter(0, 1)
	})
}

func TestAFailedCheckOfKeysSignsNobodyOut(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		h.visit("", newKey(1)).see("kitteh")
		failing, cancel := context.WithCancel(h.Context())
		cancel()
		h.wantError(h.access.checkKeys(failing), context.Canceled.Error())
		h.wantVisitorsAfter(time.Second, 1)
	})
}

func TestAnotherKeyDoesNotInheritAnAdminsVisit(t *testing.T) {
	inMemory(t, func(c *Config) { c.Admins = []gossh.PublicKey{newKey(1).PublicKey()} }, func(h *testHost) {
		h.linkKeys()
		_, link := h.visitOver("", newKey(1))
		must(0, link.Close())
		synctest.Wait()
		h.want(h.visit("", newKey(2)).isFresh(), "a new visit", "the admin's")
	})
}

func TestLinksToTheLobbyHaveARate(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.ConnectionsPerMinute = 3 }, func(h *testHost) {
		client := h.tunnel()
		for range 3 {
			must(0, must(client.Dial(h.Context(), network.Lobby)).Close())
		}
		_, err := client.Dial(h.Context(), network.Lobby)
		h.wantError(err, errConnectionRate.text)
	})
}

func TestWaitingCallsAreGivenUp(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		client := must(tunnel.Connect(must(h.newRemote().start(false, io.Discard)), func(tunnel.Notice) {}))
		defer client.Close()
		start := time.Now()
		var calls sync.WaitGroup
		for range 5 {
			stream := client.Open("call")
			defer stream.Close()
			calls.Go(func() { _, _ = io.Copy(io.Discard, stream) })
		}
		calls.Wait()
		h.want(time.Since(start) <= time.Minute, "all to end within a minute", time.Since(start))
	})
}

func longGame() *replay.Replay {
	track := replay.Track{Setup: engine.Setup{Mode: engine.Zen}, Name: "ann", Inputs: make([]replay.Input, longReplayInputs)}
	return &replay.Replay{Played: time.Now(), Track: track}
}

func TestFewVisitsOfAnAddressHoldALongReplay(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		id := must(h.account(newKey(1)).Record(h.Context(), longGame())).ID
		first := h.tunnel(newKey(1))
		for range addressLongReplays + 1 {
			must(first.Profile().Replay(h.Context(), id))
		}
		for range addressLongReplays - 1 {
			must(h.tunnel(newKey(1)).Profile().Replay(h.Context(), id))
		}
		last := h.tunnel(newKey(1)).Services().Store
		_, err := last.Replay(h.Context(), id)
		h.wantError(err, errLongReplays.Error())
		must(0, first.Close())
		synctest.Wait()
		must(last.Replay(h.Context(), id))
	})
}

func TestOneAddressCannotKeepTheCoachFromOthers(t *testing.T) {
	withConfigs(t, func(c *Config) { c.Limits.ThinkingCores = 2 }, func(h *testHost, newVisitor func() app.Config) {
		review := func(visitor app.Config) {
			must(0, visitor.Thinking.Review(h.Context(), func() bool { time.Sleep(time.Second); return false }))
		}
		rude, start := newVisitor(), time.Now()
		var reviews sync.WaitGroup
		defer reviews.Wait()
		for range 10 {
			reviews.Go(func() { review(rude) })
		}
		synctest.Wait()
		h.from = h.memory.Join()
		review(newVisitor())
		h.want(time.Since(start) < 3*time.Second, "a wait for one review", time.Since(start))
	})
}

func TestAnOutageUsesUpNoCPUTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		meter, start := cpuMeter{&newLimiter(DefaultLimits).newAllowance().cpu, t.Context()}, time.Now()
		for range 3 {
			_, _ = metered(meter, func() (int, error) {
				time.Sleep(10 * time.Second)
				return 0, fmt.Errorf("%w: it does not answer", record.ErrUnavailable)
			})
		}
		if took := time.Since(start); took != 30*time.Second {
			t.Errorf("three reads of 10 s took %v", took)
		}
	})
}

func TestSessionsInTurnCountAgainstTheirAddress(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.ConnectionsPerMinute = 3 }, func(h *testHost) {
		query := func(client *gossh.Client) error {
			defer synctest.Wait()
			return must(client.NewSession()).Run("leaders sprint")
		}
		first, second := h.login(), h.login()
		must(0, errors.Join(query(first), query(second), query(first)))
		h.want(query(second) != nil, "a refusal", "an answer")
	})
}

func TestLoggingInWaitsForTheAddressesCPUTime(t *testing.T) {
	inMemory(t, func(c *Config) { c.Limits.AddressCPUPerMinute = time.Second }, func(h *testHost) {
		h.visit("").press("ww")
		time.Sleep(3 * time.Second)
		start := time.Now()
		_ = must(h.login(newKey(1)).NewSession()).Run("unheard-of")
		h.want(time.Since(start) > 30*time.Second, "a wait", time.Since(start))
	})
}
