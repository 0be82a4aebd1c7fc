package store

import (
	"archive/zip"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Backup writes the database and the host key of a data folder to a new zip
// file that only its owner can read. The host may be running.
func Backup(ctx context.Context, dir, file string) error {
	if err := checkNotURL(dir); err != nil {
		return err
	}
	if err := backup(ctx, dir, file); err != nil {
		return fmt.Errorf("cannot back up %s: %w", dir, explain(err))
	}
	return nil
}

func backup(ctx context.Context, dir, file string) error {
	path := filepath.Join(dir, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return errors.New("it holds no lolgrid database")
	}
	if err := checkAbsent(file); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(file), ".lolgrid-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	members := []string{filepath.Join(scratch, databaseFile)}
	if err := snapshot(ctx, path, members[0]); err != nil {
		return err
	}
	if _, err := os.Stat(HostKeyPath(dir)); !errors.Is(err, fs.ErrNotExist) { // a host without ssh has no key
		members = append(members, HostKeyPath(dir))
	}
	temporary := filepath.Join(scratch, "backup.zip")
	if err := writePrivateFile(temporary, func(w io.Writer) error { return pack(w, members) }); err != nil {
		return err
	}
	return renameNoReplace(temporary, file)
}

func snapshot(ctx context.Context, path, to string) error {
	db, err := newSQLitePool(path, readOnly, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	to, err = filepath.Abs(to) // or SQLite may take it for a URI
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, to)
	return err
}

func pack(w io.Writer, paths []string) error {
	archive := zip.NewWriter(w)
	for _, path := range paths {
		header := &zip.FileHeader{Name: filepath.Base(path), Method: zip.Deflate}
		header.SetMode(0o600)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := copyFrom(member, os.DirFS(filepath.Dir(path)), header.Name); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Restore unpacks a backup into a data folder that has no database or host key.
func Restore(ctx context.Context, file, dir string) error {
	if err := checkNotURL(dir); err != nil {
		return err
	}
	err := restore(ctx, file, dir)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, zip.ErrFormat) || errors.Is(err, zip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is damaged, or is not a lolgrid backup")
	}
	if err != nil {
		return fmt.Errorf("cannot restore %s: %w", file, explain(err))
	}
	return nil
}

func restore(ctx context.Context, file, dir string) error {
	for _, name := range []string{databaseFile, databaseFile + "-wal", hostKeyFile} {
		if err := checkAbsent(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer archive.Close()
	if _, err := fs.Stat(archive, databaseFile); err != nil {
		return zip.ErrFormat
	}
	names := []string{databaseFile}
	if _, err := fs.Stat(archive, hostKeyFile); err == nil {
		names = append(names, hostKeyFile)
	}

	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(dir, ".lolgrid-restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, name := range names {
		if err := writePrivateFile(filepath.Join(scratch, name), func(w io.Writer) error { return copyFrom(w, archive, name) }); err != nil {
			return err
		}
	}
	if err := checkVersion(ctx, filepath.Join(scratch, databaseFile)); err != nil {
		return err
	}
	for _, name := range names {
		if err := renameNoReplace(filepath.Join(scratch, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func checkAbsent(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and is never overwritten", path)
	}
	return nil
}

func copyFrom(w io.Writer, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

func writePrivateFile(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Sync(), file.Close())
}

// renameNoReplace renames a finished file. It reserves the name first, since a rename
// would replace a file that has appeared there meanwhile.
func renameNoReplace(temporary, path string) error {
	if err := createPrivateFile(path); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary, path)
}
