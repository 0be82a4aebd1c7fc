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

	changing sync.Mutex   // held for a whole change, with its write
	unsaved  []record.Ban // guarded by changing

	mu   sync.RWMutex // never held across I/O
	bans []record.Ban // replaced, never changed in place
}

// Ban adds a ban, which lasts until it is lifted and keeps the account off the leaderboards.
func (s *Store) Ban(ctx context.Context, ban record.Ban) error {
	if ban.Account == 0 && !ban.Network.IsValid() {
		return fmt.Errorf("%q has neither an account nor an address to ban", ban.Name)
	}
	if key, err := firstKey(ctx, s.db.readers, ban.Account); err == nil && key.Account.Valid {
		ban.Account = key.Account.V
	}
	s.bans.add(ban)
	return s.bans.save(ctx)
}

// Unban lifts every ban that goes by the name, or else by one that looks like it.
func (s *Store) Unban(ctx context.Context, name proto.Name) error { return s.bans.lift(ctx, name) }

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

func (l *banList) replace(bans []record.Ban) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bans = bans
	l.db.version.Add(1)
}

func (l *banList) load(ctx context.Context, q queryer) error {
	var rows []struct {
		claim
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
	l.replace(bans)
	return nil
}

func (l *banList) add(ban record.Ban) {
	l.changing.Lock()
	defer l.changing.Unlock()
	if !slices.Contains(l.all(), ban) {
		l.replace(append(slices.Clip(l.all()), ban))
		l.unsaved = append(l.unsaved, ban)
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
		for _, ban := range l.unsaved {
			if err := tx.exec(ctx, `INSERT INTO bans VALUES ($1, $2, $3)`, ban.Name, ban.Account, string(ban.Network.AppendTo(nil))); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("the ban holds only until the host stops, as it could not be saved: %w", err)
	}
	l.unsaved = nil
	return nil
}

func (l *banList) lift(ctx context.Context, name proto.Name) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	matches := func(b record.Ban) bool { return foldCase(b.Name) == foldCase(name) }
	if !slices.ContainsFunc(l.all(), matches) {
		matches = func(b record.Ban) bool { return b.Name.Is(name) }
	}
	kept := slices.DeleteFunc(slices.Clone(l.all()), matches)
	if len(kept) == len(l.all()) {
		return fmt.Errorf("nobody called %q is banned", name)
	}
	err := l.db.write(ctx, func(tx *transaction) error {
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
	l.unsaved = slices.DeleteFunc(l.unsaved, matches)
	l.replace(kept)
	return nil
}

// foldCase gives a name the form in which version 1 stored it with a ban.
func foldCase(name proto.Name) string { return cases.Fold().String(norm.NFKC.String(string(name))) }
