package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// LinkCodeLife is how long a link code can be used.
const LinkCodeLife = 10 * time.Minute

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
	err := a.write(func(tx *transaction, id record.AccountID) error {
		return tx.exec(`REPLACE INTO link_codes VALUES (?, ?, ?)`, id, codeDigest(code), time.Now().Add(LinkCodeLife).UnixMilli())
	})
	if err != nil {
		return "", err
	}
	return code, nil
}

// Link merges this account into the one that made the code. Games and bests are
// pooled. That account keeps its nickname and settings, where it has them, and
// the rating is the one with more games behind it.
func (a *Account) Link(ctx context.Context, code string) error {
	return a.write(func(tx *transaction, id record.AccountID) error {
		var heir record.AccountID
		err := get(tx, `DELETE FROM link_codes WHERE digest = ? AND expires > ? RETURNING account`,
			codeDigest(code), time.Now().UnixMilli()).Scan(&heir)
		switch {
		case err != nil:
			return cmp.Or(optional(err), errBadCode)
		case heir == id:
			return errOwnCode
		}
		tx.mirror(func() { a.id.Store(int64(heir)) })
		return a.store.merge(tx, id, heir)
	})
}

const mergeRows = `
	UPDATE retired SET heir = ?2 WHERE heir = ?1;
	UPDATE replays SET account = ?2 WHERE account = ?1;
	UPDATE results SET account = ?2 WHERE account = ?1;
	UPDATE bans SET account = ?2 WHERE account = ?1;
	UPDATE OR IGNORE settings SET account = ?2 WHERE account = ?1;
	UPDATE accounts SET mu = old.mu, sigma = old.sigma, points = old.points, played_as = old.played_as
		FROM accounts AS old WHERE accounts.id = ?2 AND old.id = ?1 AND old.rated_games > accounts.rated_games;
	UPDATE accounts SET rated_games = rated_games + (SELECT rated_games FROM accounts WHERE id = ?1) WHERE id = ?2;
	DELETE FROM bests WHERE account = ?2 AND EXISTS (SELECT 1 FROM bests AS old
		WHERE old.account = ?1 AND old.mode = bests.mode AND (-old.lines, old.length) < (-bests.lines, bests.length));
	UPDATE OR IGNORE bests SET account = ?2 WHERE account = ?1`

func (s *Store) merge(tx *transaction, id, heir record.AccountID) error {
	if err := tx.exec(mergeRows, id, heir); err != nil {
		return err
	}
	spare, err := s.release(tx, id)
	if err != nil {
		return err
	}
	var nameless bool
	if err := get(tx, `SELECT nickname IS NULL FROM accounts WHERE id = ?`, heir).Scan(&nameless); err != nil {
		return err
	}
	if nameless && spare != "" {
		if err := s.claim(tx, heir, spare); err != nil {
			return err
		}
	}
	if err := s.mirrorBans(tx); err != nil {
		return err
	}
	return s.retire(tx, id, sql.Null[record.AccountID]{V: heir, Valid: true})
}
