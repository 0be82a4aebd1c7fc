package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/lolgrid/lolgrid/engine"
)

// progressFolder remembers the games that have left the history, in a file for each mode.
type progressFolder string

// file goes by the mode's number, since two modes can have one name.
func (f progressFolder) file(mode engine.Mode) string {
	return filepath.Join(string(f), fmt.Sprintf("%d.json", uint8(mode)))
}

func (f progressFolder) read(mode engine.Mode) ([]ProgressPoint, error) {
	text, err := os.ReadFile(f.file(mode))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var points []ProgressPoint
	if err := json.Unmarshal(text, &points); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", f.file(mode), err)
	}
	return points, nil
}

func (f progressFolder) add(game Entry) error {
	if _, counts := NewProgressPoint(game.Summary); !counts {
		return nil
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(f), "lock")) // another lolgrid may be running
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	points, err := f.read(game.Mode)
	if err != nil {
		return err
	}
	text, err := json.Marshal(withGames(points, game.Mode, []Entry{game}, MaxProgress))
	if err != nil {
		return err
	}
	return writeFile(f.file(game.Mode), text)
}
