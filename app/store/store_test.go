package store

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/lolgrid/lolgrid/app/profile/profiletest"
)

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func wantPrivate(t *testing.T, dir string, files int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) != files {
		t.Fatalf("%s holds %v, %v; want %d files", dir, entries, err, files)
	}
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %s", entry.Name(), info.Mode())
		}
	}
}

func TestFilesArePrivateAndWritesSynchronous(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd #1 %41 &é")
	s := openIn(t, dir)
	must(t, s.Ping(t.Context()))
	wantPrivate(t, dir, 3)
	var full bool
	must(t, get(s.writer, `SELECT synchronous = 2 AND journal_mode = 'wal' FROM pragma_synchronous, pragma_journal_mode`).Scan(&full))
	if !full {
		t.Error("want WAL and synchronous FULL")
	}
}

func TestVersion1DatabaseOpensWhole(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, databaseFile), contents(t, "testdata/v1.db"), 0o600))
	s := openIn(t, dir)
	a := login(t, s, "laptop")
	profiletest.WantSettings(t, a, profiletest.Custom())
	history, err := a.History(context.Background())
	if err != nil || len(history) != 2 || !history[0].Best {
		t.Fatalf("History() = %+v, %v", history, err)
	}
	profiletest.WantHistory(t, a, history...)
	name := profiletest.Custom().Name
	wantLeaders(t, s, Sprint, name)
	wantLeaders(t, s, Marathon, name)
	if wantLeaders(t, s, Rated, name, "~racer")[0].Points != wantCareer(t, a, 1, 1).Points {
		t.Error("the rating and its points disagree")
	}
	if s.Owner(name) != login(t, s, "desktop").ID() {
		t.Error("the nickname lost its owner")
	}
	if !s.Banned(login(t, s, "troll").ID(), netip.Addr{}) || !s.Banned(0, netip.MustParseAddr("192.0.2.1")) {
		t.Error("the ban was lost")
	}
}

func TestUnusableDatabaseIsRefusedUntouched(t *testing.T) {
	newer, junk := t.TempDir(), t.TempDir()
	s := openIn(t, newer)
	must(t, s.write(func(tx *transaction) error {
		return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`)
	}))
	crashed := t.TempDir() // the newer version is still in the write-ahead log
	for _, name := range []string{databaseFile, databaseFile + "-wal"} {
		must(t, os.WriteFile(filepath.Join(crashed, name), contents(t, filepath.Join(newer, name)), 0o600))
	}
	must(t, s.Close())
	must(t, os.WriteFile(filepath.Join(junk, databaseFile), bytes.Repeat([]byte("junk"), 999), 0o600))

	for dir, words := range map[string]string{newer: "newer lolgrid", crashed: "newer lolgrid", junk: "damaged"} {
		before := contents(t, filepath.Join(dir, databaseFile))
		_, err := Open(dir)
		wantError(t, err, words)
		if !bytes.Equal(contents(t, filepath.Join(dir, databaseFile)), before) {
			t.Errorf("the database that is %s changed", words)
		}
	}
}

func TestFullDiskIsReportedAndPasses(t *testing.T) {
	s := openIn(t, t.TempDir())
	pragma(t, s, "max_page_count = 1")
	var err error
	tries := 0
	for ; err == nil && tries < 50; tries++ {
		err = login(t, s, fmt.Sprint(tries)).SaveSettings(context.Background(), named(profiletest.Custom().Name.Numbered(tries)))
	}
	wantError(t, err, "disk is full")
	name := profiletest.Custom().Name.Numbered(tries - 1)
	if s.Owner(name) != 0 {
		t.Error("a failed write claimed a nickname")
	}
	pragma(t, s, "max_page_count = 1000")
	must(t, login(t, s, "later").SaveSettings(context.Background(), named(name)))
}

func TestLockedDatabaseIsReportedAndPasses(t *testing.T) {
	dir := t.TempDir()
	s, other := openIn(t, dir), openIn(t, dir)
	a := login(t, s, "a")
	pragma(t, s, "busy_timeout = 0")
	must(t, other.write(func(*transaction) error {
		wantError(t, a.SaveSettings(context.Background(), named("tom")), "locked")
		return nil
	}))
	must(t, a.SaveSettings(context.Background(), named("tom")))
}

func TestStuckWriteHoldsUpNoRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openIn(t, t.TempDir())
		a := login(t, s, "a")
		must(t, a.SaveSettings(context.Background(), named("tom")))
		must(t, s.write(func(tx *transaction) error {
			must(t, s.claim(tx, a.ID(), "tim"))
			profiletest.WantSettings(t, login(t, s, "a"), named("tom"))
			wantLeaders(t, s, Sprint)
			if s.Owner("tom") != a.ID() {
				t.Error("an unfinished write shows")
			}
			wantError(t, a.Delete(context.Background()), "too busy")
			return nil
		}))
	})
}

func TestSavedGameSurvivesAKill(t *testing.T) {
	const childDir = "LOLGRID_TEST_CHILD_DIR"
	if dir := os.Getenv(childDir); dir != "" {
		s := openIn(t, dir)
		race(t, s, login(t, s, "a").ID(), login(t, s, "b").ID())
		fmt.Println("saved")
		_, err := io.Copy(io.Discard, os.Stdin)
		t.Fatal("the child was not killed", err)
	}
	t.Parallel()
	dir := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childDir+"="+dir)
	_, err := child.StdinPipe()
	must(t, err)
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "saved\n" {
		t.Fatalf("the child said %q, %v", line, err)
	}
	must(t, child.Process.Kill())
	if child.Wait() == nil {
		t.Fatal("the child ended by itself")
	}
	wantCareer(t, login(t, openIn(t, dir), "a"), 1, 1)
}

func TestBackupOfARunningHostRestores(t *testing.T) {
	dir, vault, restored := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "new")
	file := filepath.Join(vault, "it's.zip")
	wantError(t, Backup(dir, file), "no lolgrid database")
	s := openIn(t, dir)
	must(t, os.WriteFile(HostKeyPath(dir), []byte("key"), 0o600))
	best := profiletest.Record(t, login(t, s, "a"), profiletest.Sprint(0, 500))
	must(t, s.write(func(tx *transaction) error {
		must(t, tx.exec(`DELETE FROM replays`))
		return Backup(dir, file)
	}))
	wantError(t, Backup(dir, file), "already exists")
	wantPrivate(t, vault, 1)

	wantError(t, Restore(file, dir), "already exists")
	wantError(t, Restore(HostKeyPath(dir), restored), "not a lolgrid backup")
	must(t, Restore(file, restored))
	wantPrivate(t, restored, 2)
	profiletest.WantHistory(t, login(t, openIn(t, restored), "a"), best)
	if key := contents(t, HostKeyPath(restored)); string(key) != "key" {
		t.Errorf("host key = %q", key)
	}
}

func TestDamagedBackupRestoresNothing(t *testing.T) {
	dir, restored := t.TempDir(), t.TempDir()
	must(t, openIn(t, dir).Close())
	file := filepath.Join(dir, "backup.zip")
	must(t, Backup(dir, file))
	data := contents(t, file)
	data[len(data)/2] ^= 0xff
	must(t, os.WriteFile(file, data, 0o600))
	wantError(t, Restore(file, restored), "damaged")
	wantPrivate(t, restored, 0)
}
