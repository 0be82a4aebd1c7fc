package store

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func TestAccountIsAProfile(t *testing.T) {
	t.Parallel()
	s := openIn(t, t.TempDir())
	profiletest.Run(t, func(t *testing.T) profile.Profile { return login(t, s, t.Name()) })
}

func TestLoginIsStableWithoutAWrite(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	id := login(t, s, "a").ID()
	if id == login(t, s, "b").ID() || rowsIn(t, s, "accounts") != 0 {
		t.Error("two keys share an ID, or a login wrote")
	}
	must(t, s.Close())
	if again := login(t, openIn(t, dir), "a").ID(); again != id {
		t.Errorf("ID %d became %d", id, again)
	}
}

func TestNicknames(t *testing.T) {
	s := openIn(t, t.TempDir())
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(context.Background(), named("Tom")))
	wantError(t, b.SaveSettings(context.Background(), named("ＴＯＭ")), "taken")
	wantError(t, b.SaveSettings(context.Background(), named("～tom")), "cannot start with ~")
	must(t, a.SaveSettings(context.Background(), named("")))
	profiletest.WantSettings(t, a, named("Tom"))
	if s.Owner("tom") != a.ID() {
		t.Error("the claim was lost")
	}
	must(t, a.SaveSettings(context.Background(), named("x'); --")))
	if s.Owner("tom") != 0 || s.Owner("X'); --") != a.ID() {
		t.Error("the claim did not move")
	}
	must(t, b.SaveSettings(context.Background(), named("tom")))
}

func TestLinkCodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openIn(t, t.TempDir())
		a, b := login(t, s, "a"), login(t, s, "b")
		code, err := a.LinkCode(context.Background())
		must(t, err)
		time.Sleep(LinkCodeLife)
		wantError(t, b.Link(context.Background(), code), "expired")

		code, err = a.LinkCode(context.Background())
		must(t, err)
		wantError(t, b.Link(context.Background(), ""), "wrong")
		wantError(t, a.Link(context.Background(), code), "own code")
		must(t, b.Link(context.Background(), strings.ToLower(strings.NewReplacer("-", " ", "O", "0").Replace(code))+"\n"))
		wantError(t, login(t, s, "c").Link(context.Background(), code), "used")
		if b.ID() != a.ID() || login(t, s, "b").ID() != a.ID() {
			t.Error("the key did not join")
		}
	})
}

func TestLinkMergesEverything(t *testing.T) {
	s := openIn(t, t.TempDir())
	heir, joiner, otherSession := login(t, s, "heir"), login(t, s, "joiner"), login(t, s, "joiner")
	link(t, login(t, s, "third"), joiner)
	must(t, joiner.SaveSettings(context.Background(), named("jo")))
	slow, far := profiletest.Record(t, heir, profiletest.Sprint(0, 500)), profiletest.Record(t, heir, profiletest.Marathon(1, 500))
	fast, near := profiletest.Record(t, joiner, profiletest.Sprint(2, 400)), profiletest.Record(t, joiner, profiletest.Stroll(3, 100))
	points := race(t, s, joiner.ID(), login(t, s, "rival").ID())[0].After

	link(t, joiner, heir)
	race(t, s, otherSession.ID(), heir.ID())

	profiletest.WantHistory(t, otherSession, near, fast, far, slow)
	profiletest.WantSettings(t, heir, named("jo"))
	if wantLeaders(t, s, Sprint, "jo")[0].ReplayID != fast.ID || wantLeaders(t, s, Marathon, "jo")[0].ReplayID != far.ID {
		t.Error("a leaderboard shows the worse of two bests")
	}
	if got := wantCareer(t, heir, 2, 2).Points; got != points {
		t.Errorf("points = %d, want %d", got, points)
	}
	if s.Owner("jo") != heir.ID() || login(t, s, "third").ID() != heir.ID() {
		t.Error("the nickname or an earlier key stayed behind")
	}

	late := login(t, s, "late")
	must(t, late.SaveSettings(context.Background(), named("spare")))
	link(t, late, heir)
	must(t, late.SaveSettings(context.Background(), named("spare")))
	profiletest.WantSettings(t, late, named("jo"))
	if s.Owner("spare") != 0 {
		t.Error("the spare nickname was not freed")
	}
}

func TestDeleteIsForGood(t *testing.T) {
	s := openIn(t, t.TempDir())
	a, stale := login(t, s, "a"), login(t, s, "a")
	link(t, login(t, s, "laptop"), a)
	must(t, a.SaveSettings(context.Background(), named("tom")))
	profiletest.Record(t, a, profiletest.Sprint(0, 500))
	race(t, s, a.ID(), 0)
	_, err := a.LinkCode(context.Background())
	must(t, err)

	must(t, a.Delete(context.Background()))
	must(t, stale.Delete(context.Background()))
	wantError(t, stale.SaveSettings(context.Background(), named("tom")), "deleted")
	_, err = stale.Record(context.Background(), profiletest.Idle(1))
	wantError(t, err, "deleted")
	race(t, s, a.ID())
	if rowsIn(t, s, "accounts", "settings", "link_codes", "replays", "bests", "results") != 0 || s.Owner("tom") != 0 {
		t.Error("something is left")
	}

	reborn, laptop := login(t, s, "a"), login(t, s, "laptop")
	if reborn.ID() == a.ID() || laptop.ID() == a.ID() || laptop.ID() == reborn.ID() {
		t.Error("an ID was used again")
	}
	if changes := race(t, s, a.ID(), reborn.ID(), laptop.ID()); len(changes) != 2 {
		t.Errorf("changes = %+v", changes)
	}
}

func TestRatingsMoveOnlyAmongAccounts(t *testing.T) {
	s := openIn(t, t.TempDir())
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, b.SaveSettings(context.Background(), named("racer")))
	if changes := race(t, s, a.ID(), 0, a.ID()); changes != nil {
		t.Errorf("changes = %+v", changes)
	}
	wantLeaders(t, s, Rated)

	changes := race(t, s, 0, b.ID(), a.ID())
	if len(changes) != 2 || changes[0].Account != b.ID() || changes[0].After <= changes[1].After {
		t.Fatalf("changes = %+v", changes)
	}
	if top := wantLeaders(t, s, Rated, "racer", "~racer")[0]; top.Points != changes[0].After || top.Games != 1 {
		t.Errorf("top = %+v", top)
	}
	got := wantCareer(t, a, 2, 1).Recent[0]
	if !got.Played.Equal(noon) || got.Place != 3 || got.Players != 3 || got.Change != changes[1].After-changes[1].Before {
		t.Errorf("last game = %+v", got)
	}
}

func TestLeaderboardsShowEachAccountsBest(t *testing.T) {
	s := openIn(t, t.TempDir())
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(context.Background(), named(profiletest.Player)))
	profiletest.Record(t, a, profiletest.Sprint(0, 600))
	profiletest.Record(t, b, profiletest.Sprint(1, 500))
	profiletest.Record(t, a, profiletest.Sprint(2, 400))
	private := profiletest.Record(t, a, profiletest.Sprint(3, 700))
	profiletest.Record(t, a, profiletest.Stroll(4, 100))
	profiletest.Record(t, b, profiletest.Marathon(5, 900))

	wantLeaders(t, s, Marathon, "~tabby", "tabby")
	for i, rank := range wantLeaders(t, s, Sprint, "tabby", "~tabby") {
		game, err := s.Replay(context.Background(), rank.ReplayID)
		must(t, err)
		if want := time.Duration(400+100*i) * time.Millisecond; game.Length != want || rank.Summary.Length != want || game.Name != string(rank.Name) {
			t.Errorf("%+v has the replay %s by %s", rank, game.Length, game.Name)
		}
	}
	for _, replay := range []func(string) error{
		func(id string) error { _, err := s.Replay(context.Background(), id); return err },
		func(id string) error { _, err := b.Replay(context.Background(), id); return err },
	} {
		if err := replay(private.ID); !errors.Is(err, profile.ErrNoReplay) {
			t.Errorf("someone else's replay gave %v", err)
		}
	}
}

func TestBans(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	troll, alias := login(t, s, "troll"), login(t, s, "alias")
	must(t, s.Ban(context.Background(), record.Ban{Name: "Troll", Account: troll.ID()}))
	must(t, s.Ban(context.Background(), record.Ban{Name: "troll", Network: netip.MustParsePrefix("192.0.2.0/24")}))
	wantError(t, s.Ban(context.Background(), record.Ban{Name: "nobody"}), "neither")
	link(t, troll, alias)
	must(t, s.Close())

	s = openIn(t, dir)
	inside, outside := netip.MustParseAddr("::ffff:192.0.2.7"), netip.MustParseAddr("198.51.100.1")
	if !s.Banned(alias.ID(), outside) || !s.Banned(0, inside) || s.Banned(0, outside) {
		t.Error("the bans did not last, or caught a guest")
	}
	must(t, s.Unban(context.Background(), "TROLL"))
	if s.Banned(alias.ID(), inside) {
		t.Error("a ban was not lifted")
	}
	wantError(t, s.Unban(context.Background(), "troll"), "nobody called")
}

func TestABanStopsASessionThatHasBegun(t *testing.T) {
	s := openIn(t, t.TempDir())
	a := login(t, s, "a")
	must(t, s.Ban(context.Background(), record.Ban{Name: "a", Account: a.ID()}))
	wantError(t, a.SaveSettings(context.Background(), named("rude")), "banned")
	_, err := a.Record(context.Background(), &replay.Replay{})
	wantError(t, err, "banned")
	must(t, a.Delete(context.Background()))
}

func TestSettingsThatCannotBeReadAreNotOverwritten(t *testing.T) {
	s := openIn(t, t.TempDir())
	a := login(t, s, "a")
	must(t, a.SaveSettings(context.Background(), named("mia")))
	must(t, s.write(func(tx *transaction) error { return tx.exec(`UPDATE settings SET toml = ?`, []byte("version = 2")) }))
	defaults, err := a.Settings(context.Background())
	wantError(t, err, "newer")
	wantError(t, a.SaveSettings(context.Background(), defaults), "left as they are")
}
