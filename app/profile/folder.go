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

	"github.com/lolgrid/lolgrid/engine/replay"
)

// replayFolder holds a file for each game, and in its index folder a card for
// each: the Entry, so that listing games never has to play them. No file is
// ever rewritten, so any number of processes can share it without a lock.
type replayFolder string

const replayExt = ".lolreplay"

func (f replayFolder) file(id string) string { return filepath.Join(string(f), id+replayExt) }

func (f replayFolder) card(id string) string { return filepath.Join(string(f), "index", id+".json") }

// digest ends each ID, which lets a file prove that it is the one written.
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
	best, expired := Judge(summary, history)
	entry := Entry{ID: id, Summary: summary, Best: best}
	card, err := json.Marshal(entry)
	if err != nil {
		return Entry{}, err
	}
	if err := writeFile(f.card(id), card); err != nil {
		return Entry{}, err
	}
	if err := writeFile(f.file(id), data); err != nil {
		return Entry{}, errors.Join(err, os.Remove(f.card(id)))
	}
	for _, old := range expired {
		f.prune(old.ID)
	}
	return entry, nil
}

// prune takes a game out of the history. Its file goes too, unless that cannot
// be read or is no longer what was written. A failure only leaves a file behind.
func (f replayFolder) prune(id string) {
	if data, err := os.ReadFile(f.file(id)); err == nil && strings.HasSuffix(id, digest(data)) {
		_ = os.Remove(f.file(id))
	}
	_ = os.Remove(f.card(id))
}

func (f replayFolder) History(ctx context.Context) ([]Entry, error) {
	files, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var history []Entry
	for _, file := range files {
		id, isReplay := strings.CutSuffix(file.Name(), replayExt)
		if !isReplay {
			continue
		}
		// A file without a card is someone else's, or was pruned a moment ago.
		var entry Entry
		if card, err := os.ReadFile(f.card(id)); err == nil && json.Unmarshal(card, &entry) == nil && entry.ID == id {
			history = append(history, entry)
		}
	}
	slices.SortFunc(history, func(a, b Entry) int { return cmp.Or(b.Played.Compare(a.Played), cmp.Compare(b.ID, a.ID)) })
	return history, nil
}

func (f replayFolder) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	if !filepath.IsLocal(id) || filepath.Base(id) != id {
		return nil, ErrNoReplay
	}
	game, err := ReadReplay(f.file(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoReplay
	}
	return game, err
}
