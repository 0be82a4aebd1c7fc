package profile

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/lolgrid/lolgrid/engine/replay"
)

// guestBudget is small because a host has thousands of guests.
const guestBudget Budget = 256 << 10

// InMemory is a profile that lasts as long as a guest's visit.
func InMemory() Profile { return &memory{settings: Defaults(), replays: make(map[string][]byte)} }

type memory struct {
	mu       sync.Mutex
	settings Settings
	history  []Entry
	replays  map[string][]byte
	recorded int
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
