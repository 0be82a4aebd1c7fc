// Package storetest gives tests a PostgreSQL database of their own.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Variable is the environment variable that names a PostgreSQL database for tests.
const Variable = "LOLGRID_TEST_DATABASE"

// Postgres returns the URL of an empty schema, which is dropped when the test ends.
// It skips the test if Variable is not set.
func Postgres(tb testing.TB) string {
	tb.Helper()
	if os.Getenv(Variable) == "" {
		tb.Skip("needs " + Variable)
	}
	database, err := url.Parse(os.Getenv(Variable))
	if err != nil {
		tb.Fatal(Variable + " is not a URL")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execute(tb, "CREATE SCHEMA "+schema)
	tb.Cleanup(func() { execute(tb, "DROP SCHEMA "+schema+" CASCADE") })
	options := database.Query()
	options.Set("search_path", schema)
	database.RawQuery = options.Encode()
	return database.String()
}

func execute(tb testing.TB, statement string) {
	tb.Helper()
	ctx := context.Background() // the test's own has ended when it cleans up
	conn, err := pgx.Connect(ctx, os.Getenv(Variable))
	if err != nil {
		tb.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		tb.Fatal(err)
	}
}
