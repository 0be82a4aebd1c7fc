package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const maxKeys = 20

var (
	errBadCode = errors.New("that code is wrong, used or expired; make a new one on the other machine")
	errOwnCode = errors.New("that is this account's own code; enter it on the other machine")

	// Codes are base32, which has no 0, 1 or 8 to tell from O, I and B.
	codeTypos = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")
)

func codeDigest(code string) []byte {
	sum := sha256.Sum256([]byte(codeTypos.Replace(strings.ToUpper(strings.TrimSpace(code)))))
	return sum[:]
}

// LinkCode returns a code of 60 random bits with which one more key can join
// the account. It replaces any earlier code.
func (a *Account) LinkCode(ctx context.Context) (string, error) {
	letters := rand.Text()
	code := letters[:4] + "-" + letters[4:8] + "-" + letters[8:12]
	err := a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) error {
		return tx.exec(ctx, `
			INSERT INTO link_codes VALUES ($1, $2, $3)
			ON CONFLICT (account) DO UPDATE SET digest = excluded.digest, expires = excluded.expires`,
			id, codeDigest(code), time.Now().Add(record.LinkCodeLife).UnixMilli())
	})
	if err != nil {
		return "", err
	}
	return code, nil
}

// linkTarget returns the account that made a code, if id can join it.
func (s *Store) linkTarget(ctx context.Context, q queryer, id record.AccountID, code string) (record.AccountID, error) {
	var target record.AccountID
	err := q.GetContext(ctx, &target, `SELECT account FROM link_codes WHERE digest = $1 AND expires > $2`, codeDigest(code), time.Now().UnixMilli())
	switch {
	case err != nil:
		return 0, cmp.Or(ignoreNoRows(err), errBadCode)
	case target == id:
		return 0, errOwnCode
	case s.bans.hasAccount(target):
		return 0, errors.New("the account that made that code is banned")
	}
	var keys int
	if err := q.GetContext(ctx, &keys, `SELECT count(*) FROM ssh_keys WHERE account IN ($1, $2) AND NOT removed`, id, target); err != nil {
		return 0, err
	}
	if keys > maxKeys {
		return 0, fmt.Errorf("an account can have at most %d keys; remove one first", maxKeys)
	}
	return target, nil
}

// PreviewLink says what Link would do with a code, and leaves the code usable.
func (a *Account) PreviewLink(ctx context.Context, code string) (record.LinkPreview, error) {
	var preview record.LinkPreview
	err := a.read(ctx, func(q queryer, id record.AccountID) error {
		target, err := a.store.linkTarget(ctx, q, id, code)
		if err != nil {
			return err
		}
		return q.GetContext(ctx, &preview, `
			SELECT games,
				coalesce((SELECT name FROM nicknames WHERE account = $1), '') AS name,
				coalesce((SELECT name FROM nicknames WHERE account = $2), '') AS ownname,
				(SELECT count(*) FROM ssh_keys WHERE account = $1 AND NOT removed) AS keys
			FROM accounts WHERE id = $1`, target, id)
	})
	if err != nil {
		return record.LinkPreview{}, err
	}
	preview.Warning = linkWarning(preview)
	return preview, nil
}

func linkWarning(p record.LinkPreview) string {
	other, nickname := "an account with no nickname", ""
	if p.Name != "" {
		other = fmt.Sprintf(`the account "%s"`, p.Name)
	}
	if p.Name != "" && p.OwnName != "" {
		nickname = fmt.Sprintf(` You give up the nickname "%s".`, p.OwnName)
	}
	return "Your account becomes part of " + other + " for good, with your games, bests and rating." + nickname +
		" Whoever made the code can then play as you, remove your key or delete everything. Go on only if you made the code yourself."
}

// Link merges this account into the one that made the code. Games and bests are
// pooled. That account keeps its nickname and settings, where it has them, and
// the rating is the one with more games behind it.
func (a *Account) Link(ctx context.Context, code string) error {
	var target record.AccountID
	err := a.writeUnlessBanned(ctx, func(tx *transaction, id record.AccountID) (err error) {
		err = tx.lock(ctx, `SELECT 1 FROM accounts WHERE id = (SELECT account FROM link_codes WHERE digest = $1)`, codeDigest(code))
		if err != nil {
			return err
		}
		target, err = a.store.linkTarget(ctx, tx, id, code)
		if err != nil {
			return err
		}
		if err := tx.execAll(ctx, mergeAccounts, id, target); err != nil {
			return err
		}
		if err := transferNickname(ctx, tx, id, target); err != nil {
			return err
		}
		return deleteAccount(ctx, tx, id)
	})
	if err == nil {
		a.id.Store(int64(target))
	}
	return err
}

// mergeAccounts moves the rows of account $1 to $2. Where only one of two rows can
// stay, the one that is left with $1 is deleted with that account.
var mergeAccounts = []string{
	`DELETE FROM link_codes WHERE account IN ($1, $2)`,
	`UPDATE ssh_keys SET account = $2 WHERE account = $1`,
	`UPDATE history SET account = $2 WHERE account = $1 AND replay NOT IN (SELECT replay FROM history WHERE account = $2)`,
	`UPDATE seats SET account = $2 WHERE account = $1`,
	`UPDATE progress SET account = $2 WHERE account = $1 AND (mode, played) NOT IN (SELECT mode, played FROM progress WHERE account = $2)`,
	// If both played the same daily, only the earlier attempt counts, even if it was given up.
	// 86400000 is dayMillis.
	`DELETE FROM bests WHERE account IN ($1, $2) AND day > 0
		AND EXISTS (SELECT 1 FROM accounts WHERE id IN ($1, $2) AND daily_dealt / 86400000 = day AND daily_dealt < played)`,
	`UPDATE accounts SET daily_dealt = (
		SELECT daily_dealt FROM accounts WHERE id IN ($1, $2) ORDER BY daily_dealt / 86400000 DESC, daily_dealt LIMIT 1) WHERE id = $2`,
	`UPDATE accounts SET games = accounts.games + old.games, wins = accounts.wins + old.wins, zen = coalesce(accounts.zen, old.zen)
		FROM accounts AS old WHERE old.id = $1 AND accounts.id = $2`,
	`UPDATE results SET account = $2 WHERE account = $1 AND game NOT IN (SELECT game FROM results WHERE account = $2)`,
	`UPDATE settings SET account = $2 WHERE account = $1 AND NOT EXISTS (SELECT 1 FROM settings WHERE account = $2)`,
	`DELETE FROM ratings WHERE account = $2 AND games < (SELECT games FROM ratings WHERE account = $1)`,
	`UPDATE ratings SET account = $2 WHERE account = $1 AND NOT EXISTS (SELECT 1 FROM ratings WHERE account = $2)`,
	`DELETE FROM bests WHERE account = $2 AND EXISTS (SELECT 1 FROM bests AS old WHERE old.account = $1 AND old.mode = bests.mode AND old.day = bests.day
		AND (old.sort_primary, old.sort_secondary) < (bests.sort_primary, bests.sort_secondary))`,
	`UPDATE bests SET account = $2 WHERE account = $1 AND (mode, day) NOT IN (SELECT mode, day FROM bests WHERE account = $2)`,
}
