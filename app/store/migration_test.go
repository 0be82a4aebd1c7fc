package store

import (
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// backupsHostKey is in the backups under testdata. It was made for them, and no host uses it.
const backupsHostKey = "SHA256:36n34J28nGrLKtO3rSIhS4GU9yC2jJNy2HXHdYCV9qc"

func TestEveryVersionOpensWhole(t *testing.T) {
	for version, want := range map[string]func(*testing.T, *Store){"v1": wantVersion1, "v2": wantVersion2} {
		t.Run(version+".db", func(t *testing.T) { want(t, openFixture(t, copyFixture(t, version+".db"))) })
		t.Run(version+".backup", func(t *testing.T) {
			dir := t.TempDir()
			must(t, Restore(t.Context(), filepath.Join("testdata", version+".backup"), dir))
			key, err := ssh.ParsePrivateKey(contents(t, HostKeyPath(dir)))
			must(t, err)
			if got := ssh.FingerprintSHA256(key.PublicKey()); got != backupsHostKey {
				t.Errorf("the host key is %s", got)
			}
			want(t, openFixture(t, dir))
		})
	}
}

func wantVersion1(t *testing.T, s *Store) {
	a := login(t, s, "laptop")
	profiletest.WantSettings(t, a, profiletest.Custom())
	history, err := a.History(t.Context())
	if err != nil || len(history) != 2 || !history[0].Best {
		t.Fatalf("History() = %+v, %v", history, err)
	}
	profiletest.WantHistory(t, a, history...)
	if career := wantCareer(t, a, 1, 1); career.Points != 1000+career.Recent[0].Change || !career.Recent[0].Rated || !career.Provisional {
		t.Errorf("Career() = %+v", career)
	}
	if !s.Banned(login(t, s, "troll").ID(), netip.Addr{}) || !s.Banned(0, netip.MustParseAddr("192.0.2.1")) {
		t.Error("the ban was lost")
	}
	must(t, s.Unban(t.Context(), "Troll"))

	// A script played these games, in under a second each.
	wantLeaders(t, s, engine.Sprint)
	wantLeaders(t, s, engine.Marathon)
	if !strings.Contains(history[0].Unranked, "10 pieces") {
		t.Errorf("Unranked = %q", history[0].Unranked)
	}

	keys, err := a.Keys(t.Context())
	if err != nil || len(keys) != 2 || keys[1].Fingerprint != "" {
		t.Fatalf("Keys() = %+v, %v", keys, err)
	}
	if s.Owner(profiletest.Custom().Name) != login(t, s, "desktop").ID() {
		t.Error("the nickname lost its owner")
	}
	if keys, err := a.Keys(t.Context()); err != nil || keys[1].Fingerprint != "desktop" {
		t.Errorf("after the other key has connected, Keys() = %+v, %v", keys, err)
	}
}

func TestVersion1RowsThatAPersonCouldPlayKeepTheirRank(t *testing.T) {
	s := openFixture(t, copyFixture(t, "v1.db", `UPDATE accounts SET rated_games = 10`, `
		INSERT INTO replays SELECT id || seconds, account, played, FALSE,
			CAST(json_set(CAST(summary AS TEXT), '$.Length', seconds * 1000000000) AS BLOB), data
		FROM replays, (SELECT 50 AS seconds UNION ALL SELECT 40 UNION ALL SELECT 60)`))
	name := profiletest.Custom().Name
	wantRatings(t, s, name, "~racer")
	for _, mode := range []engine.Mode{engine.Sprint, engine.Marathon} {
		if points, err := login(t, s, "laptop").Progress(t.Context(), mode); err != nil || len(points) != 1 || points[0].Length < 40*time.Second {
			t.Errorf("Progress(%v) = %+v, %v", mode, points, err)
		}
		best := wantLeaders(t, s, mode, name)[0].Summary
		var stored engine.SortKey
		must(t, s.db.readers.GetContext(t.Context(), &stored,
			`SELECT sort_primary AS "primary", sort_secondary AS secondary FROM bests WHERE mode = $1`, mode))
		if want, _ := best.Result().SortKey(); best.Length != 40*time.Second || stored != want {
			t.Errorf("%+v is stored as %+v", best, stored)
		}
	}
}

func TestNicknamesThatNowCollideStayTheirOwners(t *testing.T) {
	s := openFixture(t, copyFixture(t, "v1.db", `
		INSERT INTO accounts (id, nickname, nickname_key) VALUES (1, 'Alice', 'alice'), (2, 'аlice', 'аlice'), (3, 'bot:rex', 'bot:rex');
		INSERT INTO bans VALUES ('mill', 8, ''), ('rnill', 9, '')`))
	for name, want := range map[proto.Name]record.AccountID{"Alice": 1, "alice": 1, "аlice": 2, "bot:rex": 3} {
		if got := s.Owner(name); got != want {
			t.Errorf("%q belongs to %d, want %d", name, got, want)
		}
	}
	wantError(t, login(t, s, "new").SaveSettings(t.Context(), named("alice\ufe0f")), "taken")
	must(t, s.Unban(t.Context(), "MILL"))
	if s.Banned(8, netip.Addr{}) || !s.Banned(9, netip.Addr{}) {
		t.Error("the wrong ban was lifted")
	}
}

func wantVersion2(t *testing.T, s *Store) {
	a, name := login(t, s, "laptop"), profiletest.Custom().Name
	profiletest.WantSettings(t, a, profiletest.Custom())
	history, err := a.History(t.Context())
	if err != nil || len(history) != 4 || history[0].Opponents != "bartholomew" || !history[1].Best {
		t.Fatalf("History() = %+v, %v", history, err)
	}
	profiletest.WantHistory(t, a, history...)
	wantProgress(t, a, engine.Daily)
	deal(t, a, noon, false)
	if zen, err := a.Zen(t.Context()); err != nil || len(zen) == 0 || zen.Check() != nil {
		t.Errorf("Zen() = %x, %v", zen, err)
	}
	wantLeaders(t, s, engine.Sprint, name)
	wantLeaders(t, s, engine.Marathon, name)
	if wantRatings(t, s, name)[0].Points != wantCareer(t, a, 11, 11).Points {
		t.Error("the leaderboard and the career disagree")
	}
	if keys, err := a.Keys(t.Context()); err != nil || len(keys) != 2 || keys[1].Fingerprint != "desktop" {
		t.Errorf("Keys() = %+v, %v", keys, err)
	}
	if s.Owner(name) != a.ID() || !s.Banned(login(t, s, "troll").ID(), netip.Addr{}) {
		t.Error("the nickname or the ban was lost")
	}
}
