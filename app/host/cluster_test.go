package host

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/store/storetest"
)

func TestAClusterAddressMustBeOneThatOthersCanDial(t *testing.T) {
	for address, database := range map[string]string{
		"127.0.0.1:0": "", ":4240": "postgres://", "0.0.0.0:4240": "postgres://", "127.0.0.1": "postgres://",
	} {
		config := testConfig(t)
		config.Cluster, config.Database = address, database
		(&testHost{TB: t}).wantError(config.check(), "--cluster")
	}
}

func TestABanEndsTheVisitsThatItNames(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		troll := newKey(1)
		terminal, remote := h.visit("", troll).see("is an account"), must(h.newRemote(troll).connect())
		h.visit("", newKey(2)).see("is an account")
		account := must(h.store.Login(h.Context(), gossh.FingerprintSHA256(troll.PublicKey())))
		must(0, h.store.Ban(h.Context(), record.Ban{Name: "troll", Account: account.ID()}))
		terminal.ends(1, errBanned.text)
		<-remote.Done()
		h.wantError(remote.Close(), errBanned.text)
		synctest.Wait()
		if left := h.visitorSlots.taken(); left != 1 {
			h.Errorf("%d visitors are left, want 1", left)
		}
	})
}

func TestABanEndsAVisitThatHasMergedIntoTheAccount(t *testing.T) {
	withConfigs(t, unchanged, func(h *testHost, newVisitor func() app.Config) {
		ctx, troll := h.Context(), must(h.store.Login(h.Context(), "troll"))
		must(0, newVisitor().Host.Account.Link(ctx, must(troll.LinkCode(ctx))))
		must(0, h.store.Ban(ctx, record.Ban{Name: "troll", Account: troll.ID()}))
		time.Sleep(time.Second)
		if left := h.visitorSlots.taken(); left != 0 {
			h.Errorf("%d visitors are left, want none", left)
		}
	})
}

func TestABanOnTheAddressThatAVisitMovedToEndsIt(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		_, link := h.visitOver("", newKey(1))
		must(0, link.Close())
		synctest.Wait()
		elsewhere := h.memory.Join()
		h.from = elsewhere
		resumed := h.visit("", newKey(1)).see("app.Attached")
		must(0, h.store.Ban(h.Context(), record.Ban{Name: "troll", Network: netip.PrefixFrom(elsewhere.Addr(), elsewhere.Addr().BitLen())}))
		h.wantVisitorsAfter(time.Second, 0)
		resumed.ends(1, errBanned.text)
	})
}

func TestABanIsNotMissedWhileAVisitorIsAdmitted(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		v := &visitor{account: must(h.store.Login(h.Context(), "troll"))}
		must(0, h.store.Ban(h.Context(), record.Ban{Name: "troll", Account: v.accountID()}))
		synctest.Wait()
		v.ctx, v.end = context.WithCancelCause(h.Context())
		defer h.access.watch(v)()
		if !errors.Is(context.Cause(v.ctx), errBanned) {
			h.Error("the visitor is not banned")
		}
	})
}

func TestPostgresHostsShareARoomAndHandItOver(t *testing.T) {
	config := testConfig(t)
	config.Database, config.Cluster = storetest.Postgres(t), "127.0.0.1:0"
	if ranInOwnProcess(t) {
		return
	}
	first, second := onLoopback(t, config), onLoopback(t, config)
	ann := first.visit("join attic", newKey(1)).see("master")
	bob := second.visit("join attic", newKey(2)).see("2 players")
	bob.press("hello there\r")
	ann.see("hello there")

	first.stop()
	ann.ends(0, "connect again now, and another host gives you your seat back")
	bob.see("away")
	second.visit("", newKey(1)).see("attic", "2 players")
}
