package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"
)

// postgres is a PostgreSQL server in a temporary folder.
type postgres struct{ programs, dir, address, password string }

func startPostgres(ctx context.Context) (*postgres, error) {
	// Debian keeps the server's programs off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	if len(found) == 0 {
		return nil, errors.New("this test needs Debian's or Ubuntu's package postgresql")
	}
	addresses, err := freeAddresses(1)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "lolgrid-loadtest")
	if err != nil {
		return nil, err
	}
	p := &postgres{programs: found[len(found)-1], dir: dir, address: addresses[0], password: rand.Text()}
	if err := p.create(ctx); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *postgres) create(ctx context.Context) error {
	if err := os.WriteFile(filepath.Join(p.dir, "password"), []byte(p.password), 0o600); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err := exec.CommandContext(ctx, "chown", "-R", "postgres", p.dir).Run(); err != nil {
			return fmt.Errorf("giving the database's folder to the user postgres: %w", err)
		}
	}
	if err := p.run("initdb", "--username", "lolgrid", "--pwfile", "password", "--auth", "scram-sha-256", "--encoding", "UTF8", "--no-sync"); err != nil {
		return err
	}
	return p.start()
}

func (p *postgres) start() error {
	host, port, _ := net.SplitHostPort(p.address)
	return p.run("pg_ctl", "start", "--log", "log", "-o", "-k '' -c shared_preload_libraries=pg_stat_statements -h "+host+" -p "+port)
}

// stop is a crash, from which the next start must recover.
func (p *postgres) stop() error { return p.run("pg_ctl", "stop", "--mode", "immediate") }

func (p *postgres) restart() error { return p.run("pg_ctl", "restart", "--log", "log") }

func (p *postgres) close() {
	_ = p.stop()
	_ = os.RemoveAll(p.dir)
}

// run takes no context, so that an interrupted test still stops the server.
func (p *postgres) run(program string, args ...string) error {
	args = append([]string{filepath.Join(p.programs, program), "--pgdata", "data"}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=" + os.Getenv("PATH")}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}

// url names the database at an address that leads to it.
func (p *postgres) url(address string) string {
	return (&url.URL{Scheme: "postgres", User: url.UserPassword("lolgrid", p.password), Host: address, Path: "postgres"}).String()
}

// query reads rows into structs, field by field, on a connection of its own.
func query[Row any](ctx context.Context, p *postgres, sql string) ([]Row, error) {
	conn, err := pgx.Connect(ctx, p.url(p.address))
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, sql) // CollectRows returns the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
}

// databaseUse is what a database has done since it started.
type databaseUse struct{ Statements, Games, WALBytes, CPU float64 }

// use needs the extension pg_stat_statements.
func (p *postgres) use(ctx context.Context) (databaseUse, error) {
	cpu, cpuErr := p.cpu()
	rows, err := query[databaseUse](ctx, p, `SELECT (SELECT sum(calls) FROM pg_stat_statements), (SELECT count(*) FROM games), pg_current_wal_lsn() - '0/0', 0`)
	if err := errors.Join(cpuErr, err); err != nil {
		return databaseUse{}, err
	}
	rows[0].CPU = cpu
	return rows[0], nil
}

// cpu returns the seconds used by all of the server's processes, those that have ended included.
func (p *postgres) cpu() (float64, error) {
	const ticksPerSecond = 100
	pidFile, readErr := os.ReadFile(filepath.Join(p.dir, "data", "postmaster.pid"))
	firstLine, _, _ := strings.Cut(string(pidFile), "\n")
	parent, parseErr := strconv.Atoi(firstLine)
	all, listErr := procfs.AllProcs()
	ticks := 0
	for _, proc := range all {
		if stat, err := proc.Stat(); err == nil && (stat.PID == parent || stat.PPID == parent) {
			ticks += int(stat.UTime+stat.STime) + stat.CUTime + stat.CSTime
		}
	}
	return float64(ticks) / ticksPerSecond, errors.Join(readErr, parseErr, listErr)
}
