package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/app/store/storetest"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// together makes n calls at once, and returns their errors.
func together(n int, call func(i int) error) []error {
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	return errs
}

// openHosts opens stores on one empty database, all at the same moment.
func openHosts(t *testing.T, n int) []*Store {
	t.Helper()
	database, hosts := storetest.Postgres(t), make([]*Store, n)
	must(t, errors.Join(together(n, func(i int) (err error) {
		hosts[i], err = Options{}.OpenPostgres(t.Context(), database)
		return err
	})...))
	for _, s := range hosts {
		t.Cleanup(func() { must(t, s.Close()) })
	}
	return hosts
}

func TestPostgresHostsShareTheirSecrets(t *testing.T) {
	hosts := openHosts(t, 4)
	_, err := ssh.ParsePrivateKey(hosts[0].HostKey())
	must(t, err)
	identity := func(s *Store) string {
		return fmt.Sprintf("%s %x %d %d", s.HostKey(), s.ClusterSecret(), s.DailySeed(noon), login(t, s, "a").ID())
	}
	for _, s := range hosts {
		if identity(s) != identity(hosts[0]) {
			t.Error("two hosts differ")
		}
	}
	if bytes.Equal(openNew(t).ClusterSecret(), hosts[0].ClusterSecret()) {
		t.Error("another database has the same secret")
	}
}

func TestPostgresGivesANameToOneAccount(t *testing.T) {
	hosts := openHosts(t, 3)
	for round := range 5 {
		name := proto.Name("mia").Numbered(round + 2)
		errs := together(9, func(i int) error {
			return login(t, hosts[i%3], fmt.Sprint(round, i)).SaveSettings(t.Context(), named(name))
		})
		refusals := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		if len(refusals) != 8 {
			t.Fatalf("of 9 claims, these failed: %v", refusals)
		}
		for _, err := range refusals {
			wantError(t, err, "taken")
		}
	}
}

func TestPostgresCountsEachGameOnce(t *testing.T) {
	const games = 8
	hosts := openHosts(t, 3)
	a, b := login(t, hosts[0], "a"), login(t, hosts[0], "b")
	changes := make([][]record.RatingChange, 3*games)
	must(t, errors.Join(together(len(changes), func(i int) (err error) {
		game := ringGame(i/3, a.ID(), b.ID())
		game.ID = record.GameID(fmt.Sprint(i / 3))
		changes[i], err = hosts[i%3].SaveGame(t.Context(), game)
		return err
	})...))
	points := record.NewRating().Points
	for copies := range slices.Chunk(changes, 3) {
		if !slices.Equal(copies[0], copies[1]) || !slices.Equal(copies[0], copies[2]) {
			t.Errorf("one game gave %+v", copies)
		}
		points += copies[0][0].After - copies[0][0].Before
	}
	if got := wantCareer(t, a, games, games).Points; got != points {
		t.Errorf("the rating is %d, but its changes add up to %d", got, points)
	}
	wantGames(t, b, games)
}

func TestPostgresHostsSaveOverlappingGamesWithoutADeadlock(t *testing.T) {
	const accounts, rounds = 6, 40
	hosts := openHosts(t, 3)
	saveGame(t, hosts[0], 1, 2, 3, 4, 5, 6)
	var attempts atomic.Int64
	must(t, errors.Join(together(accounts, func(i int) error {
		s, random := hosts[i%3], rand.New(rand.NewPCG(uint64(i), 0))
		for round := range rounds {
			order := random.Perm(accounts)
			game := ringGame(round*accounts+i, record.AccountID(order[0]+1), record.AccountID(order[1]+1), record.AccountID(order[2]+1))
			game.ID = record.GameID(fmt.Sprint(i, round))
			err := s.db.write(t.Context(), func(tx *transaction) error {
				attempts.Add(1)
				_, err := s.insertGame(t.Context(), tx, game, newSharedReplay(game))
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})...))
	if attempts.Load() != accounts*rounds {
		t.Errorf("%d games took %d attempts", accounts*rounds, attempts.Load())
	}
	if rowsIn(t, hosts[0], "ratings WHERE points <> 1000 + (SELECT sum(change) FROM results WHERE results.account = ratings.account)") > 0 {
		t.Error("a rating is not the sum of its changes")
	}
}

func TestPostgresLeavesNothingOfPlayersWhoAllGoAtOnce(t *testing.T) {
	hosts := openHosts(t, 3)
	for round := range 10 {
		var players []*Account
		var ids []record.AccountID
		for i, s := range hosts {
			players = append(players, login(t, s, fmt.Sprint(round, i)))
			ids = append(ids, players[i].ID())
		}
		save(t, hosts[0], ringGame(0, ids...))
		must(t, errors.Join(together(4, func(i int) (err error) {
			if i < len(players) {
				return players[i].Delete(t.Context())
			}
			_, err = hosts[0].SaveGame(t.Context(), ringGame(1, ids...))
			return err
		})...))
	}
	if rows := rowsIn(t, hosts[0], "accounts", "games", "results", "replays", "seats"); rows > 0 {
		t.Errorf("%d rows are left", rows)
	}
}

func TestPostgresLetsOneKeyUseALinkCode(t *testing.T) {
	hosts := openHosts(t, 3)
	code, err := login(t, hosts[0], "target").LinkCode(t.Context())
	must(t, err)
	errs := together(9, func(i int) error { return login(t, hosts[i%3], fmt.Sprint(i)).Link(t.Context(), code) })
	if refusals := slices.DeleteFunc(errs, func(err error) bool { return !errors.Is(err, errBadCode) }); len(refusals) != 8 {
		t.Errorf("%d of 9 keys were refused", len(refusals))
	}
}

func TestPostgresHostsFollowEachOther(t *testing.T) {
	hosts := openHosts(t, 2)
	here, there := hosts[0], hosts[1]
	a, laptop := login(t, there, "a"), login(t, there, "laptop")
	must(t, a.SaveSettings(t.Context(), named("old")))
	must(t, a.SaveSettings(t.Context(), named("mia")))
	profiletest.Record(t, a, profiletest.Sprint(0, 500))
	wantLeaders(t, here, engine.Sprint, "mia")
	must(t, there.Ban(t.Context(), record.Ban{Name: "troll", Account: 7}))
	<-here.BansAdded()
	must(t, here.mirror.refresh(t.Context()))
	if !here.Banned(7, netip.Addr{}) || here.Owner("MIA") != a.ID() || here.Owner("old") != 0 {
		t.Error("the ban or the nickname did not arrive")
	}

	must(t, there.Ban(t.Context(), record.Ban{Name: "imp", Account: 8}))
	must(t, here.Unban(t.Context(), "imp"))
	link(t, a, laptop)
	must(t, here.mirror.refresh(t.Context()))
	if there.Banned(8, netip.Addr{}) || here.Owner("mia") != laptop.ID() {
		t.Error("the ban was not lifted, or the nickname did not move")
	}
	must(t, laptop.Delete(t.Context()))
	must(t, here.mirror.refresh(t.Context()))
	if here.Owner("mia") != 0 {
		t.Error("the nickname was not freed")
	}
}

// relay copies between a client and the test database, and hangs up on any request while down is set.
func relay(ctx context.Context, client net.Conn, address string, down *atomic.Bool) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		client.Close()
	}()
	for buffer := make([]byte, 4096); ; {
		n, err := client.Read(buffer)
		if err != nil || down.Load() {
			return
		}
		_, _ = server.Write(buffer[:n])
	}
}

// throughRelay returns another URL for a database, which fails while down is set.
func throughRelay(t *testing.T, database string, down *atomic.Bool) string {
	t.Helper()
	target, err := url.Parse(database)
	must(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	address := target.Host
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(t.Context(), client, address, down)
		}
	}()
	target.Host = listener.Addr().String()
	return target.String()
}

func TestPostgresOutagePasses(t *testing.T) {
	database := storetest.Postgres(t)
	var down atomic.Bool
	s, other := openURL(t, Options{}, throughRelay(t, database, &down)), openURL(t, Options{}, database)
	a := login(t, s, "a")
	game := ringGame(0, a.ID(), login(t, s, "b").ID())
	game.ID = "one"

	down.Store(true)
	_, saving := s.SaveGame(t.Context(), game)
	_, reading := a.History(t.Context())
	for _, err := range []error{saving, reading, s.Ping(t.Context()), s.Ban(t.Context(), record.Ban{Name: "troll", Account: 7})} {
		if !errors.Is(err, record.ErrUnavailable) || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("during the outage: %v", err)
		}
	}
	if !s.Banned(7, netip.Addr{}) {
		t.Error("the ban does not hold")
	}
	must(t, login(t, other, "c").SaveSettings(t.Context(), named("mia")))

	down.Store(false)
	<-other.BansAdded()
	if s.Owner("mia") == 0 {
		t.Error("a nickname that was claimed meanwhile is not known")
	}
	save(t, s, game)
	save(t, other, game)
	wantCareer(t, a, 1, 1)
	if err := a.SaveSettings(t.Context(), named("mia")); err == nil || errors.Is(err, record.ErrUnavailable) {
		t.Errorf("a refusal gave %v", err)
	}
}

func TestAMalformedURLDoesNotShowItsPassword(t *testing.T) {
	for _, database := range []string{
		"postgres://u:hunter2@127.0.0.1:port/db", "postgres://u:1/hunter2@127.0.0.1/db", "postgres://u:x@hunter2@127.0.0.1/db",
		"postgres://u:1?hunter2@127.0.0.1/db", "postgres://u:hunter2%zz@127.0.0.1/db", "mysql://u:hunter2@127.0.0.1/db",
		"postgres://127.0.0.1/db?password=hunter2&sslmode=never", "password='hunter2",
	} {
		if _, err := parseURL(database); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", database, err)
		}
	}
}

func TestPostgresRefusalsNameTheirCause(t *testing.T) {
	database := storetest.Postgres(t)
	wrong, err := url.Parse(database)
	must(t, err)
	wrong.User = url.UserPassword("nobody", "hunter2")
	_, err = Options{}.OpenPostgres(t.Context(), wrong.String())
	wantError(t, err, `"nobody"`)
	if strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}

	s := openURL(t, Options{MaxBytes: 1}, database)
	_, err = login(t, s, "a").Record(t.Context(), profiletest.Idle(0))
	wantError(t, err, "database is full")

	const upgrade = `INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, TRUE)`
	execute(t, s, upgrade, schemaVersion+1)
	openURL(t, Options{}, database)
	execute(t, s, upgrade, schemaVersion+2)
	_, err = Options{}.OpenPostgres(t.Context(), database)
	wantError(t, err, "newer lolgrid")

	execute(t, s, `DROP TABLE ssh_keys`)
	_, err = Options{}.OpenPostgres(t.Context(), database)
	wantError(t, err, "not lolgrid's")
}

func TestPostgresHasSQLitesColumns(t *testing.T) {
	var want, got []string
	must(t, openURL(t, Options{}, storetest.Postgres(t)).db.readers.SelectContext(t.Context(), &got, `
		SELECT table_name || '.' || column_name || ' ' || ordinal_position FROM information_schema.columns WHERE table_schema = current_schema`))
	must(t, openFast(t, Options{}).db.readers.SelectContext(t.Context(), &want, `
		SELECT t.name || '.' || c.name || ' ' || (c.cid + 1) FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`))
	for _, column := range want {
		if !slices.Contains(got, column) {
			t.Errorf("PostgreSQL lacks %s", column)
		}
	}
}

// backupOf returns the backup of a data folder as it is, of whatever version.
func backupOf(t *testing.T, dir string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "backup")
	must(t, Backup(t.Context(), dir, file))
	return file
}

func TestPostgresRestoreKeepsTheHostKeyAndOverwritesNothing(t *testing.T) {
	database, dir := storetest.Postgres(t), copyFixture(t, "v2.db")
	must(t, os.WriteFile(HostKeyPath(dir), []byte("key"), 0o600))
	broken := backupOf(t, copyFixture(t, "v2.db", `UPDATE results SET note = CAST(x'ff' AS TEXT)`))
	wantError(t, RestoreToPostgres(t.Context(), broken, database), "results")
	file := backupOf(t, dir)
	must(t, RestoreToPostgres(t.Context(), file, database))
	wantError(t, RestoreToPostgres(t.Context(), file, database), "not empty")

	restored, original := openURL(t, Options{}, database), openIn(t, dir)
	if string(restored.HostKey()) != "key" {
		t.Errorf("the host key is %q", restored.HostKey())
	}
	var tables []string
	must(t, original.db.readers.SelectContext(t.Context(), &tables, `
		SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'goose_db_version')`))
	for _, table := range tables {
		if got, want := rowsIn(t, restored, table), rowsIn(t, original, table); got != want {
			t.Errorf("%s has %d of its %d rows", table, got, want)
		}
	}

	started := storetest.Postgres(t)
	openURL(t, Options{}, started)
	wantError(t, RestoreToPostgres(t.Context(), file, started), "not empty")
}
