package profile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSettingsBytes = 64 << 10

// Local is the profile of whoever runs lolgrid, in settings.toml of configDir
// and in dataDir. It makes its files and folders when it first has to save.
func Local(configDir, dataDir string) Profile {
	return struct {
		*settingsFile
		replayFolder
		zenFile
	}{
		&settingsFile{path: filepath.Join(configDir, "settings.toml"), seen: Defaults()},
		replayFolder{filepath.Join(dataDir, "replays"), progressFolder(filepath.Join(dataDir, "progress"))},
		zenFile(filepath.Join(dataDir, "zen")),
	}
}

type settingsFile struct {
	path string

	mu   sync.Mutex
	seen Settings // what the caller was last given, or last saved
}

func (f *settingsFile) Settings(context.Context) (Settings, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s, err := f.read()
	f.seen = s.Clone()
	return s, err
}

// SaveSettings leaves a file with a mistake alone: someone may be halfway through editing it.
func (f *settingsFile) SaveSettings(_ context.Context, s Settings) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	stored, err := f.read()
	if err != nil {
		return err
	}
	merged, err := stored.Merge(f.seen, s)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(merged, stored) {
		if err := f.write(merged); err != nil {
			return err
		}
	}
	f.seen = s.Clone()
	return nil
}

func (f *settingsFile) write(s Settings) error {
	text, err := s.Encode()
	if err != nil {
		return err
	}
	path, err := filepath.EvalSymlinks(f.path) // a link into a folder of dotfiles stays a link
	if err != nil {
		path = f.path
	}
	return writeFile(path, text)
}

func (f *settingsFile) read() (Settings, error) {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return Defaults(), nil
	} else if err != nil {
		return Defaults(), err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSettingsBytes+1))
	if err != nil {
		return Defaults(), err
	}
	if len(text) > maxSettingsBytes {
		return Defaults(), fmt.Errorf("%s is over %d KiB, too large for a settings file", f.path, maxSettingsBytes>>10)
	}
	s, err := DecodeSettings(text)
	if err != nil {
		return s, fmt.Errorf("%s: %w", f.path, err)
	}
	return s, nil
}

type zenFile string

func (f zenFile) Zen(context.Context) (ZenGame, error) {
	game, err := os.ReadFile(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := ZenGame(game).Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	return game, nil
}

func (f zenFile) SaveZen(_ context.Context, game ZenGame) error {
	if err := game.Check(); err != nil {
		return err
	}
	return writeFile(string(f), game)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
