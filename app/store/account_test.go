package store

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
)

func TestAccountIsAProfile(t *testing.T) {
	t.Parallel()
	s := openNew(t)
	profiletest.Run(t, func(t *testing.T) profile.Profile { return login(t, s, t.Name()) })
}

func TestLoginIsStableWithoutAWrite(t *testing.T) {
	open := newDatabase(t)
	s := open()
	id := login(t, s, "a").ID()
	if id == login(t, s, "b").ID() || rowsIn(t, s, "accounts") != 0 {
		t.Error("two keys share an ID, or a login wrote")
	}
	must(t, s.Close())
	if again := login(t, open(), "a").ID(); again != id {
		t.Errorf("ID %d became %d", id, again)
	}
}

func TestNicknames(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(t.Context(), named("Tom")))
	wantError(t, b.SaveSettings(t.Context(), named("ＴＯＭ")), "taken")
	wantError(t, b.SaveSettings(t.Context(), named("～tom")), "cannot start with ~")
	must(t, a.SaveSettings(t.Context(), named("")))
	profiletest.WantSettings(t, a, named("Tom"))
	if s.Owner("tom") != a.ID() {
		t.Error("the claim was lost")
	}
	must(t, a.SaveSettings(t.Context(), named("x'); --")))
	if s.Owner("tom") != 0 || s.Owner("X'); --") != a.ID() {
		t.Error("the claim did not move")
	}
	must(t, b.SaveSettings(t.Context(), named("tom")))
}

func TestLinkCodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openNew(t)
		a, b := login(t, s, "a"), login(t, s, "b")
		code, err := a.LinkCode(t.Context())
		must(t, err)
		time.Sleep(record.LinkCodeLife)
		wantError(t, b.Link(t.Context(), code), "expired")

		code, err = a.LinkCode(t.Context())
		must(t, err)
		wantError(t, b.Link(t.Context(), ""), "wrong")
		wantError(t, a.Link(t.Context(), code), "own code")
		must(t, b.Link(t.Context(), strings.ToLower(strings.NewReplacer("-", " ", "O", "0").Replace(code))+"\n"))
		wantError(t, login(t, s, "c").Link(t.Context(), code), "used")
		if b.ID() != a.ID() || login(t, s, "b").ID() != a.ID() {
			t.Error("the key did not join")
		}
	})
}

func TestLinkMergesEverything(t *testing.T) {
	s := openNew(t)
	target, joiner, otherSession := login(t, s, "target"), login(t, s, "joiner"), login(t, s, "joiner")
	link(t, login(t, s, "third"), joiner)
	must(t, joiner.SaveSettings(t.Context(), named("jo")))
	slow, far := profiletest.Record(t, target, profiletest.Sprint(0, 500)), profiletest.Record(t, target, profiletest.Marathon(1, 500))
	fast, near := profiletest.Record(t, joiner, profiletest.Sprint(2, 400)), profiletest.Record(t, joiner, profiletest.ShortMarathon(3, 100))
	points := saveGame(t, s, joiner.ID(), login(t, s, "rival").ID())[0].After

	link(t, joiner, target)
	saveGame(t, s, otherSession.ID(), target.ID())

	profiletest.WantHistory(t, otherSession, near, fast, far, slow)
	profiletest.WantSettings(t, target, named("jo"))
	if wantLeaders(t, s, engine.Sprint, "jo")[0].ReplayID != fast.ID || wantLeaders(t, s, engine.Marathon, "jo")[0].ReplayID != far.ID {
		t.Error("a leaderboard shows the worse of two bests")
	}
	if got := wantCareer(t, target, 2, 1).Points; got != points {
		t.Errorf("points = %d, want %d", got, points)
	}
	if s.Owner("jo") != target.ID() || login(t, s, "third").ID() != target.ID() {
		t.Error("the nickname or an earlier key stayed behind")
	}

	late := login(t, s, "late")
	must(t, late.SaveSettings(t.Context(), named("spare")))
	link(t, late, target)
	must(t, late.SaveSettings(t.Context(), named("spare")))
	profiletest.WantSettings(t, late, named("jo"))
	if s.Owner("spare") != 0 {
		t.Error("the spare nickname was not freed")
	}
}

func TestDeleteIsForGood(t *testing.T) {
	s := openNew(t)
	a, stale := login(t, s, "a"), login(t, s, "a")
	link(t, login(t, s, "laptop"), a)
	must(t, a.SaveSettings(t.Context(), named("tom")))
	profiletest.Record(t, a, profiletest.Sprint(0, 500))
	saveGame(t, s, a.ID(), 0)
	_, err := a.LinkCode(t.Context())
	must(t, err)

	must(t, a.Delete(t.Context()))
	must(t, stale.Delete(t.Context()))
	wantError(t, stale.SaveSettings(t.Context(), named("tom")), "deleted")
	_, err = stale.Record(t.Context(), profiletest.Idle(1))
	wantError(t, err, "deleted")
	saveGame(t, s, a.ID())
	if rowsIn(t, s, "accounts", "settings", "link_codes", "replays", "bests", "results", "games", "history", "progress", "nicknames") != 0 || s.Owner("tom") != 0 {
		t.Error("something is left")
	}

	reborn, laptop := login(t, s, "a"), login(t, s, "laptop")
	if reborn.ID() == a.ID() || laptop.ID() == a.ID() || laptop.ID() == reborn.ID() {
		t.Error("an ID was used again")
	}
	if changes := saveGame(t, s, a.ID(), reborn.ID(), laptop.ID()); len(changes) != 2 {
		t.Errorf("changes = %+v", changes)
	}
}

func TestSettingsThatCannotBeReadAreNotOverwritten(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	must(t, a.SaveSettings(t.Context(), named("mia")))
	must(t, s.db.write(t.Context(), func(tx *transaction) error {
		return tx.exec(t.Context(), `UPDATE settings SET toml = $1`, []byte("version = 999"))
	}))
	defaults, err := a.Settings(t.Context())
	wantError(t, err, "newer")
	wantError(t, a.SaveSettings(t.Context(), defaults), "newer")
}

func TestTwoSessionsKeepEachOthersSettings(t *testing.T) {
	s := openNew(t)
	profiletest.MergesSettings(t, login(t, s, "a"), login(t, s, "a"))
}

func TestPreviewNamesBothAccountsAndKeepsTheCode(t *testing.T) {
	s := openNew(t)
	stranger, mia := login(t, s, "stranger"), login(t, s, "mia")
	must(t, stranger.SaveSettings(t.Context(), named("rex")))
	must(t, mia.SaveSettings(t.Context(), named("mia")))
	saveGame(t, s, stranger.ID(), 0)
	code, err := stranger.LinkCode(t.Context())
	must(t, err)
	_, err = mia.PreviewLink(t.Context(), "wrong")
	wantError(t, err, "wrong")
	got, err := mia.PreviewLink(t.Context(), code)
	must(t, err)
	if got.Name != "rex" || got.OwnName != "mia" || got.Keys != 1 || got.Games != 1 || !strings.Contains(got.Warning, `"rex"`) || mia.ID() == stranger.ID() {
		t.Errorf("PreviewLink() = %+v", got)
	}
	must(t, mia.Link(t.Context(), code))
}

func TestARemovedKeyBecomesAFreshAccount(t *testing.T) {
	s := openNew(t)
	first, second := login(t, s, "first"), login(t, s, "second")
	must(t, first.SaveSettings(t.Context(), named("mia")))
	link(t, second, first)
	code, err := first.LinkCode(t.Context())
	must(t, err)
	keys, err := second.Keys(t.Context())
	if err != nil || len(keys) != 2 || !keys[0].Current || keys[0].Fingerprint != "second" || keys[1].Fingerprint != "first" || keys[1].Added.IsZero() {
		t.Fatalf("Keys() = %+v, %v", keys, err)
	}
	wantError(t, second.RemoveKey(t.Context(), keys[0].ID), "connected with that key")
	wantError(t, login(t, s, "stranger").RemoveKey(t.Context(), keys[1].ID), "does not open")
	must(t, second.RemoveKey(t.Context(), keys[1].ID))

	wantError(t, first.RemoveKey(t.Context(), keys[0].ID), "removed")
	must(t, first.Delete(t.Context()))
	fresh := login(t, s, "first")
	profiletest.WantSettings(t, fresh, profile.Defaults())
	wantError(t, fresh.Link(t.Context(), code), "expired")
	saveGame(t, s, second.ID(), fresh.ID())
	wantCareer(t, second, 1, 1)
	profiletest.WantSettings(t, login(t, s, "second"), named("mia"))
}

func TestSignedOutFindsRemovedKeysAndDeletedAccounts(t *testing.T) {
	s := openNew(t)
	owner, removed, deleted := login(t, s, "owner"), login(t, s, "removed"), login(t, s, "deleted")
	link(t, removed, owner)
	must(t, owner.RemoveKey(t.Context(), removed.Key()))
	must(t, deleted.SaveSettings(t.Context(), named("mia")))
	must(t, deleted.Delete(t.Context()))

	keys := []record.KeyID{owner.Key(), removed.Key()}
	for i := range keysPerQuery { // these have no row
		keys = append(keys, record.KeyID(i))
	}
	got, err := s.SignedOut(t.Context(), append(keys, deleted.Key()))
	if want := []record.KeyID{removed.Key(), deleted.Key()}; err != nil || !slices.Equal(got, want) {
		t.Errorf("SignedOut() = %v, %v, want %v", got, err, want)
	}
}

func TestAnAccountHasALimitOfKeys(t *testing.T) {
	s := openFast(t, Options{})
	a := login(t, s, "a")
	for i := range maxKeys - 1 {
		link(t, login(t, s, fmt.Sprint(i)), a)
	}
	code, err := a.LinkCode(t.Context())
	must(t, err)
	wantError(t, login(t, s, "one more").Link(t.Context(), code), "at most")
}

func TestADeletedNameLeavesTheFilesAtOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := openIn(t, dir)
	name := func(i int) string { return fmt.Sprintf("zq%03dzq", i*7%50) }
	accounts := make([]*Account, 50)
	for i := range accounts {
		accounts[i] = login(t, s, name(i))
		must(t, accounts[i].SaveSettings(t.Context(), named(proto.Name(name(i)))))
		game := profiletest.ShortMarathon(i, 500)
		game.Name = name(i)
		profiletest.Record(t, accounts[i], game)
	}
	for i, a := range accounts {
		must(t, a.Delete(t.Context()))
		for _, file := range []string{databaseFile, databaseFile + "-wal"} {
			if bytes.Contains(contents(t, filepath.Join(dir, file)), []byte(name(i))) {
				t.Errorf("%s is still in %s", name(i), file)
			}
		}
	}
}

func TestStrayCopiesOfADeletedNameAreErased(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	execute(t, s, "PRAGMA secure_delete = OFF") // leaves copies always, and not once in some hundred times
	a := login(t, s, "a")
	must(t, a.SaveSettings(t.Context(), named("zqzqzq")))
	must(t, a.Delete(t.Context()))
	if bytes.Contains(contents(t, filepath.Join(dir, databaseFile)), []byte("zqzqzq")) {
		t.Error("the name is still there")
	}
}
