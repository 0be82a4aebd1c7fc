package store

import (
	"context"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
)

// SettingsCost is the most bytes that saving usual settings adds to the database, with a new account.
const SettingsCost = 4 << 10

// Settings returns the account's settings, whose Name is its claimed nickname.
func (a *Account) Settings(ctx context.Context) (profile.Settings, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	settings := profile.Defaults()
	err := a.read(ctx, func(q queryer, id record.AccountID) (err error) {
		settings, _, err = readSettings(ctx, q, id)
		return err
	})
	a.baseSettings = settings.Clone()
	return settings, err
}

// readSettings also returns their stored size.
func readSettings(ctx context.Context, q queryer, id record.AccountID) (profile.Settings, int, error) {
	nickname, err := readNickname(ctx, q, id)
	if err != nil {
		return profile.Defaults(), 0, err
	}
	var text []byte
	if err := ignoreNoRows(q.GetContext(ctx, &text, `SELECT toml FROM settings WHERE account = $1`, id)); err != nil {
		return profile.Defaults(), 0, err
	}
	settings, err := profile.DecodeSettings(text)
	settings.Name = nickname
	return settings, len(text), err
}

// SaveSettings saves the changed settings and claims a changed Name, or does
// neither. An empty Name leaves the nickname as it is.
func (a *Account) SaveSettings(ctx context.Context, settings profile.Settings) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	err := a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		stored, storedSize, err := readSettings(ctx, tx, id)
		if err != nil {
			return err
		}
		merged, err := stored.Merge(a.baseSettings, settings)
		if err != nil {
			return err
		}
		if merged.Name != "" && merged.Name != stored.Name {
			if err := claimNickname(ctx, tx, id, merged.Name); err != nil {
				return err
			}
		}
		merged.Name = ""
		return writeSettings(ctx, tx, id, merged, storedSize)
	})
	if err == nil {
		a.baseSettings = settings.Clone()
	}
	return err
}

func writeSettings(ctx context.Context, tx *transaction, id record.AccountID, settings profile.Settings, storedSize int) error {
	text, err := settings.Encode()
	if err != nil {
		return err
	}
	if len(text) > storedSize {
		if err := tx.checkSpace(ctx); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `INSERT INTO settings VALUES ($1, $2) ON CONFLICT (account) DO UPDATE SET toml = excluded.toml`, id, text)
}
