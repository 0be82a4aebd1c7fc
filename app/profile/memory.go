package profile

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// These are small because a host has thousands of guests.
const (
	guestBudget   Budget = 256 << 10
	guestProgress        = 100
)

// InMemory is a profile that lasts as long as a guest's session.
func InMemory() Profile {
	return &memory{settings: Defaults(), replays: make(map[string][]byte), progress: make(map[engine.Mode][]ProgressPoint)}
}

type memory struct {
	mu       sync.Mutex
	settings Settings
	history  []Entry
	replays  map[string][]byte
	recorded int
	progress map[engine.Mode][]ProgressPoint
	zen      ZenGame
}

func (m *memory) Settings(context.Context) (Settings, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.settings.Clone(), nil
}

func (m *memory) SaveSettings(_ context.Context, s Settings) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	merged, err := m.settings.Merge(m.settings, s)
	if err == nil {
		m.settings = merged
	}
	return err
}

func (m *memory) Record(_ context.Context, game *replay.Replay) (Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Summary: game.Summary(), Size: len(data)}
	m.mu.Lock()
	defer m.mu.Unlock()
	entry.Best = isBest(entry.Summary, m.history)
	m.progress[entry.Mode] = withGames(m.progress[entry.Mode], entry.Mode, []Entry{entry}, guestProgress)
	if err := guestBudget.Check(entry.Size); err != nil {
		return entry, err
	}
	m.recorded++
	entry.ID = strconv.Itoa(m.recorded)
	for _, old := range guestBudget.Expired(entry, m.history) {
		m.forget(old.ID)
	}
	m.history = slices.Insert(m.history, 0, entry)
	m.replays[entry.ID] = bytes.Clone(data) // without its spare capacity
	return entry, nil
}

func (m *memory) forget(id string) {
	m.history = slices.DeleteFunc(m.history, func(e Entry) bool { return e.ID == id })
	delete(m.replays, id)
}

func (m *memory) History(context.Context) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.history), nil
}

func (m *memory) Replay(_ context.Context, id string) (*replay.Replay, error) {
	m.mu.Lock()
	data, kept := m.replays[id]
	m.mu.Unlock()
	if !kept {
		return nil, ErrNoReplay
	}
	return replay.Read(bytes.NewReader(data))
}

func (m *memory) Best(ctx context.Context, mode engine.Mode) (Best, error) {
	return findBest(ctx, m, mode)
}

func (m *memory) Progress(_ context.Context, mode engine.Mode) ([]ProgressPoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.progress[mode]), nil
}

func (m *memory) Zen(context.Context) (ZenGame, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.zen), nil
}

func (m *memory) SaveZen(_ context.Context, game ZenGame) error {
	if err := game.Check(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.zen = slices.Clone(game)
	return nil
}
