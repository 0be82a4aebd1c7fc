package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// maxListed keeps a statement's arguments well within what both databases take.
const maxListed = 500

// row is the values of a table's columns, in their order.
type row []any

// appendList adds values to a statement's arguments, and returns their placeholders, as in "($3, $4)".
func appendList[T any](args []any, values []T) (list string, extended []any) {
	placeholders := make([]string, len(values))
	for i, value := range values {
		args = append(args, value)
		placeholders[i] = "$" + strconv.Itoa(len(args))
	}
	return "(" + strings.Join(placeholders, ", ") + ")", args
}

// insert adds any number of rows in one statement. onConflict is empty, or a whole ON CONFLICT clause.
func (tx *transaction) insert(ctx context.Context, table string, rows []row, onConflict string) error {
	if len(rows) == 0 {
		return nil
	}
	var args []any
	lists := make([]string, len(rows))
	for i, values := range rows {
		lists[i], args = appendList(args, values)
	}
	return tx.exec(ctx, `INSERT INTO `+table+` VALUES `+strings.Join(lists, ", ")+` `+onConflict, args...)
}

// sharedTable has rows that several accounts share, each kept while a row of another table refers to it.
type sharedTable struct{ name, references string }

var (
	sharedGames   = sharedTable{"games", `SELECT 1 FROM results WHERE game = games.id`}
	sharedReplays = sharedTable{"replays", `SELECT 1 FROM history WHERE replay = replays.id`}
)

// deleteUnused deletes those of the rows that nothing refers to any more.
func (t sharedTable) deleteUnused(ctx context.Context, tx *transaction, ids []string) error {
	slices.Sort(ids)
	for some := range slices.Chunk(slices.Compact(ids), maxListed) {
		list, args := appendList(nil, some)
		// Otherwise two owners who drop a row at once would each leave it to the other.
		if err := tx.lock(ctx, `SELECT 1 FROM `+t.name+` WHERE id IN `+list+` ORDER BY id`, args...); err != nil {
			return err
		}
		if err := tx.exec(ctx, `DELETE FROM `+t.name+` WHERE id IN `+list+` AND NOT EXISTS (`+t.references+`)`, args...); err != nil {
			return err
		}
	}
	return nil
}
