package store

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// banList answers from memory, so a ban holds even if it cannot be saved.
type banList struct {
	db *database

	added chan struct{} // see BansAdded

	changing sync.Mutex // held for a whole change, with its write

	mu              sync.RWMutex // never held across I/O
	stored, unsaved []record.Ban
	bans            []record.Ban // both of those; replaced, never changed in place
}

// Ban adds a ban, which lasts until it is lifted and keeps the account off the leaderboards.
func (s *Store) Ban(ctx context.Context, ban record.Ban) error {
	if ban.Account == 0 && !ban.Network.IsValid() {
		return fmt.Errorf("%q has neither an account nor an address to ban", ban.Name)
	}
	// The account may have been merged into another. In an outage it is banned as it is.
	key, err := readFirstKey(ctx, timedQueryer{s.db.readers}, ban.Account)
	if err == nil && key.Account.Valid {
		ban.Account = key.Account.V
	}
	s.bans.add(ban)
	return s.bans.save(ctx)
}

// Unban lifts every ban that was made under the name. If there is none, it lifts
// those under a name that looks like it.
func (s *Store) Unban(ctx context.Context, name proto.Name) error {
	if err := s.mirror.refresh(ctx); err != nil { // another host may just have made it
		return explain(err)
	}
	return s.bans.lift(ctx, name)
}

// BansAdded signals that one or more bans were added, on any host. It is for a single
// receiver, which should then check everybody who is connected.
func (s *Store) BansAdded() <-chan struct{} { return s.bans.added }

// Banned reports whether the account or the address is banned. It never waits on the disk.
func (s *Store) Banned(id record.AccountID, address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	return s.bans.hasAccount(id) || slices.ContainsFunc(s.bans.all(), func(b record.Ban) bool { return b.Network.Contains(address) })
}

func (l *banList) all() []record.Ban {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.bans
}

func (l *banList) hasAccount(id record.AccountID) bool {
	return id != 0 && slices.ContainsFunc(l.all(), func(b record.Ban) bool { return b.Account == id })
}

// update runs change, which edits stored or unsaved, under the lock. It signals any new ban.
func (l *banList) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := make(map[record.Ban]bool, len(l.bans))
	for _, ban := range l.bans {
		before[ban] = true
	}
	change()
	l.bans = slices.Concat(l.stored, l.unsaved)
	l.db.writes.Add(1)
	if slices.ContainsFunc(l.bans, func(ban record.Ban) bool { return !before[ban] }) {
		select {
		case l.added <- struct{}{}:
		default:
		}
	}
}

func (l *banList) load(ctx context.Context, q queryer) error {
	var rows []struct {
		namedAccount
		Network string
	}
	if err := q.SelectContext(ctx, &rows, `SELECT name, account, network FROM bans`); err != nil {
		return err
	}
	bans := make([]record.Ban, len(rows))
	for i, row := range rows {
		network, _ := netip.ParsePrefix(row.Network) // empty for none
		bans[i] = record.Ban{Name: row.Name, Account: row.Account, Network: network}
	}
	l.update(func() { l.stored = bans })
	return nil
}

func (l *banList) add(ban record.Ban) {
	l.changing.Lock()
	defer l.changing.Unlock()
	if !slices.Contains(l.all(), ban) {
		l.update(func() { l.unsaved = append(l.unsaved, ban) })
	}
}

// save writes the bans that are not in the database yet.
func (l *banList) save(ctx context.Context) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	if len(l.unsaved) == 0 {
		return nil
	}
	err := l.db.write(ctx, func(tx *transaction) error {
		if _, err := tx.nextRevision(ctx); err != nil {
			return err
		}
		for _, ban := range l.unsaved {
			if err := tx.exec(ctx, `INSERT INTO bans VALUES ($1, $2, $3)`, ban.Name, ban.Account, string(ban.Network.AppendTo(nil))); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("the ban holds only on this host, and only until it stops, unless it can be saved later: %w", err)
	}
	// The mirror's refresh after the write has put them in stored, unless it failed.
	l.update(func() {
		missing := slices.DeleteFunc(l.unsaved, func(b record.Ban) bool { return slices.Contains(l.stored, b) })
		l.stored, l.unsaved = append(l.stored, missing...), nil
	})
	return nil
}

func (l *banList) lift(ctx context.Context, name proto.Name) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	matches := func(b record.Ban) bool { return foldCase(b.Name) == foldCase(name) }
	if !slices.ContainsFunc(l.all(), matches) {
		matches = func(b record.Ban) bool { return b.Name.Is(name) }
	}
	if !slices.ContainsFunc(l.all(), matches) {
		return fmt.Errorf("nobody called %q is banned", name)
	}
	err := l.db.write(ctx, func(tx *transaction) error {
		if _, err := tx.nextRevision(ctx); err != nil {
			return err
		}
		for _, ban := range l.all() {
			if !matches(ban) {
				continue
			}
			if err := tx.exec(ctx, `DELETE FROM bans WHERE name = $1`, ban.Name); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.update(func() {
		l.stored, l.unsaved = slices.DeleteFunc(l.stored, matches), slices.DeleteFunc(l.unsaved, matches)
	})
	return nil
}

// foldCase gives a name the form in which version 1 stored it with a ban.
func foldCase(name proto.Name) string { return cases.Fold().String(norm.NFKC.String(string(name))) }
