package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// Players see these, so they say nothing of where the database is.
var (
	errDiskFull    = fmt.Errorf("%w: its disk is full", record.ErrUnavailable)
	errBusy        = fmt.Errorf("%w: it is locked or too busy", record.ErrUnavailable)
	errUnreachable = fmt.Errorf("%w: it does not answer", record.ErrUnavailable)

	errDatabaseFull = errors.New("this host's database is full")
	errDamaged      = errors.New("the database is damaged, or is not lolgrid's")
)

// PostgreSQL's error codes. A code's first two characters are its class.
const (
	uniqueViolation     = "23505"
	readOnlyTransaction = "25006"
	idleInTransaction   = "25P03"
	deadlockDetected    = "40P01"
	diskFull            = "53100"

	connectionClass = "08"
	resourcesClass  = "53"
	operatorClass   = "57"
	systemClass     = "58"
)

// isConflict reports whether PostgreSQL gave a transaction up in favour of another.
func isConflict(err error) bool {
	cause, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (cause.Code == deadlockDetected || cause.Code == uniqueViolation)
}

// explain puts a database's errors in plain words, and wraps record.ErrUnavailable around temporary ones.
func explain(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return explainSQLite(cause)
	}
	if isUnreachable(err) {
		return errUnreachable
	}
	if cause, ok := errors.AsType[*pgconn.PgError](err); ok {
		return explainPostgres(cause)
	}
	return err
}

func isUnreachable(err error) bool {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || pgconn.Timeout(err) || slices.ContainsFunc(
		[]error{context.DeadlineExceeded, driver.ErrBadConn, pgconn.ErrConnClosed, io.EOF, io.ErrUnexpectedEOF},
		func(lost error) bool { return errors.Is(err, lost) })
}

func explainSQLite(err *sqlite.Error) error {
	switch primary := uint8(err.Code()); primary {
	case codes.SQLITE_FULL:
		return errDiskFull
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_INTERRUPT:
		return errBusy
	case codes.SQLITE_IOERR, codes.SQLITE_READONLY:
		return fmt.Errorf("%w: %w", record.ErrUnavailable, err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return errDamaged
	}
	return fmt.Errorf("the host's database failed: %w", err)
}

func explainPostgres(err *pgconn.PgError) error {
	if err.Code == diskFull {
		return errDiskFull
	}
	temporary := []string{connectionClass, resourcesClass, operatorClass, systemClass, readOnlyTransaction, idleInTransaction, deadlockDetected}
	if slices.ContainsFunc(temporary, func(code string) bool { return strings.HasPrefix(err.Code, code) }) {
		return fmt.Errorf("%w: %w", record.ErrUnavailable, err)
	}
	return fmt.Errorf("the host's database failed: %w", err)
}
