package profile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// replayFolder holds a file for each game, and in its index folder the Entry
// of each, so that listing games need not play them. No file is ever
// changed, so any number of processes can share it without a lock.
type replayFolder struct {
	dir      string
	progress progressFolder
}

const replayExt = ".lolreplay"

func (f replayFolder) file(id string) string { return filepath.Join(f.dir, id+replayExt) }

func (f replayFolder) indexFile(id string) string {
	return filepath.Join(f.dir, "index", id+".json")
}

// digest is the end of each ID. It shows whether a file has been changed since it was written.
func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:5])
}

func (f replayFolder) Record(ctx context.Context, game *replay.Replay) (Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return Entry{}, err
	}
	id := fmt.Sprintf("%s-%s-%s", game.Played.UTC().Format("20060102-150405"), game.Setup.Mode, digest(data))
	history, err := f.History(ctx)
	if err != nil {
		return Entry{}, err
	}
	if i := slices.IndexFunc(history, func(e Entry) bool { return e.ID == id }); i >= 0 {
		return history[i], writeFile(f.file(id), data)
	}
	summary := game.Summary()
	entry := Entry{ID: id, Summary: summary, Best: isBest(summary, history)}
	index, err := json.Marshal(entry)
	if err != nil {
		return Entry{}, err
	}
	if err := writeFile(f.indexFile(id), index); err != nil {
		return Entry{}, err
	}
	if err := writeFile(f.file(id), data); err != nil {
		return Entry{}, errors.Join(err, os.Remove(f.indexFile(id)))
	}
	for _, old := range Unlimited.Expired(entry, history) {
		if f.progress.add(old) == nil { // otherwise the game stays, so that the chart does not lose it
			f.prune(old.ID)
		}
	}
	return entry, nil
}

// prune takes a game out of the history. Its file goes too, unless that cannot
// be read or is no longer what was written. A failure only leaves a file behind.
func (f replayFolder) prune(id string) {
	if data, err := os.ReadFile(f.file(id)); err == nil && strings.HasSuffix(id, digest(data)) {
		_ = os.Remove(f.file(id))
	}
	_ = os.Remove(f.indexFile(id))
}

func (f replayFolder) History(ctx context.Context) ([]Entry, error) {
	files, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var history []Entry
	for _, file := range files {
		id, isReplay := strings.CutSuffix(file.Name(), replayExt)
		if !isReplay {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if entry, ok := f.entry(id); ok {
			history = append(history, entry)
		}
	}
	slices.SortFunc(history, func(a, b Entry) int { return cmp.Or(b.Played.Compare(a.Played), cmp.Compare(b.ID, a.ID)) })
	return history, nil
}

// entry describes a replay file from the index, or else by playing it. It reports
// false for a file that is no replay.
func (f replayFolder) entry(id string) (Entry, bool) {
	var entry Entry
	if index, err := os.ReadFile(f.indexFile(id)); err == nil && json.Unmarshal(index, &entry) == nil && entry.ID == id {
		return entry, true
	}
	if info, err := os.Stat(f.file(id)); err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return Entry{}, false
	}
	game, err := ReadReplay(f.file(id))
	if err != nil {
		return Entry{}, false
	}
	return Entry{ID: id, Summary: game.Summary(), Imported: true}, true
}

func (f replayFolder) Replay(_ context.Context, id string) (*replay.Replay, error) {
	if !filepath.IsLocal(id) || filepath.Base(id) != id {
		return nil, ErrNoReplay
	}
	game, err := ReadReplay(f.file(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoReplay
	}
	return game, err
}

func (f replayFolder) Best(ctx context.Context, mode engine.Mode) (Best, error) {
	return findBest(ctx, f, mode)
}

func (f replayFolder) Progress(ctx context.Context, mode engine.Mode) ([]ProgressPoint, error) {
	history, err := f.History(ctx)
	if err != nil {
		return nil, err
	}
	older, err := f.progress.read(mode)
	if err != nil {
		return nil, err
	}
	return withGames(older, mode, history, MaxProgress), nil
}
