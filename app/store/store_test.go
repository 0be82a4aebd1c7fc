package store

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/lolgrid/lolgrid/engine"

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
	wantPrivate(t, dir, 4)
	var full bool
	must(t, writer(s).GetContext(t.Context(), &full, `
		SELECT synchronous = 2 AND journal_mode = 'wal' AND fullfsync FROM pragma_synchronous, pragma_journal_mode, pragma_fullfsync`))
	if !full {
		t.Error("want WAL, synchronous FULL and fullfsync")
	}
}

func TestASecondOpenIsRefused(t *testing.T) {
	dir := t.TempDir()
	first := openIn(t, dir)
	_, err := Open(dir)
	wantError(t, err, "another lolgrid host")
	must(t, first.Close())
	openIn(t, dir)
}

func TestUnusableDatabaseIsRefusedUntouched(t *testing.T) {
	newer, junk := t.TempDir(), t.TempDir()
	s := openIn(t, newer)
	must(t, s.db.write(t.Context(), func(tx *transaction) error {
		return tx.exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`)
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
	execute(t, s, "PRAGMA max_page_count = 1")
	var err error
	tries := 0
	for ; err == nil && tries < 50; tries++ {
		err = login(t, s, fmt.Sprint(tries)).SaveSettings(t.Context(), named(profiletest.Custom().Name.Numbered(tries)))
	}
	wantError(t, err, "disk is full")
	name := profiletest.Custom().Name.Numbered(tries - 1)
	if s.Owner(name) != 0 {
		t.Error("a failed write claimed a nickname")
	}
	execute(t, s, "PRAGMA max_page_count = 1000")
	must(t, login(t, s, "later").SaveSettings(t.Context(), named(name)))
}

func TestLockedDatabaseIsReportedAndPasses(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	other, err := newSQLitePool(filepath.Join(dir, databaseFile), readWrite, 1)
	must(t, err)
	defer other.Close()
	a := login(t, s, "a")
	execute(t, s, "PRAGMA busy_timeout = 0")
	tx, err := other.BeginTx(t.Context(), nil)
	must(t, err)
	wantError(t, a.SaveSettings(t.Context(), named("tom")), "locked")
	must(t, tx.Rollback())
	must(t, a.SaveSettings(t.Context(), named("tom")))
}

func TestStuckWriteHoldsUpNoRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openIn(t, t.TempDir())
		a := login(t, s, "a")
		must(t, a.SaveSettings(t.Context(), named("tom")))
		must(t, s.db.write(t.Context(), func(tx *transaction) error {
			must(t, claimNickname(t.Context(), tx, a.ID(), "tim"))
			profiletest.WantSettings(t, login(t, s, "a"), named("tom"))
			wantLeaders(t, s, engine.Sprint)
			if s.Owner("tom") != a.ID() {
				t.Error("an unfinished write shows")
			}
			wantError(t, a.Delete(t.Context()), "too busy")
			return nil
		}))
	})
}

func TestSavedGameSurvivesAKill(t *testing.T) {
	const childDir = "LOLGRID_TEST_CHILD_DIR"
	if dir := os.Getenv(childDir); dir != "" {
		s := openIn(t, dir)
		saveGame(t, s, login(t, s, "a").ID(), login(t, s, "b").ID())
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
	wantError(t, Backup(t.Context(), dir, file), "no lolgrid database")
	s := openIn(t, dir)
	must(t, os.WriteFile(HostKeyPath(dir), []byte("key"), 0o600))
	best := profiletest.Record(t, login(t, s, "a"), profiletest.Sprint(0, 500))
	must(t, s.db.write(t.Context(), func(tx *transaction) error {
		must(t, tx.exec(t.Context(), `DELETE FROM replays`))
		return Backup(t.Context(), dir, file)
	}))
	wantError(t, Backup(t.Context(), dir, file), "already exists")
	wantPrivate(t, vault, 1)

	wantError(t, Restore(t.Context(), file, dir), "already exists")
	wantError(t, Restore(t.Context(), HostKeyPath(dir), restored), "not a lolgrid backup")
	must(t, Restore(t.Context(), file, restored))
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
	must(t, Backup(t.Context(), dir, file))
	data := contents(t, file)
	data[len(data)/2] ^= 0xff
	must(t, os.WriteFile(file, data, 0o600))
	wantError(t, Restore(t.Context(), file, restored), "damaged")
	wantPrivate(t, restored, 0)
}
