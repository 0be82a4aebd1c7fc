package profile

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/lolgrid/lolgrid/engine/replay"
)

// A host has thousands of guests, so their games have a budget as well as a count.
const (
	memoryBudget = 256 << 10
	entryBytes   = 256
)

// InMemory is a profile that lasts as long as a guest's visit. If long games
// outgrow its budget the oldest go early, but never a best that still stands.
func InMemory() Profile { return new(memory) }

type memory struct {
	mu       sync.Mutex
	settings *Settings // nil until saved
	history  []Entry
	replays  map[string][]byte
	recorded int
}

func (m *memory) Settings(ctx context.Context) (Settings, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.settings == nil {
		return Defaults(), nil
	}
	return m.settings.clone(), nil
}

func (m *memory) SaveSettings(ctx context.Context, s Settings) error {
	if err := s.check(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settings = new(s.clone())
	return nil
}

func (m *memory) Record(ctx context.Context, game *replay.Replay) (Entry, error) {
	data, err := game.MarshalBinary()
	if err != nil {
		return Entry{}, err
	}
	summary := game.Summary()
	m.mu.Lock()
	defer m.mu.Unlock()
	best, expired := Judge(summary, m.history)
	for _, old := range expired {
		m.forget(old.ID)
	}
	m.recorded++
	entry := Entry{ID: strconv.Itoa(m.recorded), Summary: summary, Best: best}
	if m.replays == nil {
		m.replays = make(map[string][]byte)
	}
	m.history, m.replays[entry.ID] = slices.Insert(m.history, 0, entry), data
	for i := len(m.history) - 1; i > 0 && m.size() > memoryBudget; i-- {
		old := m.history[i]
		if !old.Best || slices.ContainsFunc(m.history[:i], func(e Entry) bool { return e.Best && e.Mode == old.Mode }) {
			m.forget(old.ID)
		}
	}
	return entry, nil
}

func (m *memory) forget(id string) {
	m.history = slices.DeleteFunc(m.history, func(e Entry) bool { return e.ID == id })
	delete(m.replays, id)
}

func (m *memory) size() (total int) {
	for _, data := range m.replays {
		total += entryBytes + len(data)
	}
	return total
}

func (m *memory) History(ctx context.Context) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.history), nil
}

func (m *memory) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	m.mu.Lock()
	data, kept := m.replays[id]
	m.mu.Unlock()
	if !kept {
		return nil, ErrNoReplay
	}
	return replay.Read(bytes.NewReader(data))
}
