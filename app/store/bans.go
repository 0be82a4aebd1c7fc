package store

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

type banList struct {
	accounts map[record.AccountID]bool
	networks []netip.Prefix
}

// Ban adds a ban, which lasts until it is lifted.
func (s *Store) Ban(ctx context.Context, ban record.Ban) error {
	if ban.Account == 0 && !ban.Network.IsValid() {
		return fmt.Errorf("%q has neither an account nor an address to ban", ban.Name)
	}
	return s.write(func(tx *transaction) error {
		id, err := resolve(tx, ban.Account)
		if err != nil && !errors.Is(err, errDeleted) {
			return err
		}
		if err := tx.exec(`INSERT INTO bans VALUES (?, ?, ?)`, ban.Name.Key(), id, string(ban.Network.AppendTo(nil))); err != nil {
			return err
		}
		return s.mirrorBans(tx)
	})
}

// Unban lifts every ban that goes by the name.
func (s *Store) Unban(ctx context.Context, name proto.Name) error {
	return s.write(func(tx *transaction) error {
		var found bool
		if err := optional(get(tx, `DELETE FROM bans WHERE name_key = ? RETURNING true`, name.Key()).Scan(&found)); err != nil {
			return err
		}
		if !found {
			return fmt.Errorf("nobody called %q is banned", name)
		}
		return s.mirrorBans(tx)
	})
}

// Banned reports whether the account or the address is banned. It never waits
// on the disk.
func (s *Store) Banned(id record.AccountID, address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	s.mu.RLock()
	defer s.mu.RUnlock()
	return id != 0 && s.bans.accounts[id] ||
		slices.ContainsFunc(s.bans.networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

func (s *Store) mirrorBans(tx *transaction) error {
	bans, err := readBans(tx)
	tx.mirror(func() { s.bans = bans })
	return err
}

func readBans(from source) (banList, error) {
	bans := banList{accounts: make(map[record.AccountID]bool)}
	var (
		id   record.AccountID
		text string
	)
	err := each(from, `SELECT account, network FROM bans`)(func() {
		bans.accounts[id] = true
		if network, err := netip.ParsePrefix(text); err == nil {
			bans.networks = append(bans.networks, network)
		}
	}, &id, &text)
	return bans, err
}
