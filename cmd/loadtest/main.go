package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// config is what one test is run with.
type config struct {
	binary   string
	players  int
	duration time.Duration
	data     string   // a data folder for the host to start with a copy of
	faults   []string // of the cluster test; none for all
	upgrade  string   // the binary that the cluster test upgrades to
}

type test struct {
	name, about string
	run         func(context.Context, config) (result, error)
}

var tests = []test{
	{"sprint", "each player in a sprint", sprintMix.measure},
	{"rings", "rings of three players and a level 5 bot", ringsMix.measure},
	{"bots", "each player against three level 1 bots", botsMix.measure},
	{"strong-bots", "each player against three level 5 bots", strongBotsMix.measure},
	{"full-rooms", "rooms of 32 players and 100 watchers", fullRoomsMix.measure},
	{"whole-field", "the same, in windows that show all 32 boards", fullRoomsMix.inLargeWindows().measure},
	{"chat", "rooms of ten who all type", chatMix.measure},
	{"leaderboards", "every key loads another leaderboard; fill them with -data", leaderboardsMix.measure},
	{"openssh", "sprints by the ssh on PATH, OpenSSH 9.5 or later, as it comes", openSSHTest("yes")},
	{"openssh-fast", "the same, with ObscureKeystrokeTiming=no", openSSHTest("no")},
	{"distance", "one sprint by lolgrid ssh from 150 ms away, against local play", measureDistance},
	{"tunnel-rings", "refereed rings of four by lolgrid ssh: penalties, and rivals' boards", tunnelRoom{seats: 4}.measure},
	{"tunnel-duels", "the same, in duels with a watcher", tunnelRoom{seats: 2, watchers: 1}.measure},
	{"tunnel-field", "the same, in rooms of 32 players and 100 watchers", tunnelRoom{seats: 32, watchers: 100}.measure},
	{"dial", "from dialling to the menu, 50 players at a time", measureDial},
	{"lobby", "2011 clients who ping once a second", measureLobby},
	{"local", "one player in a local terminal: start, keys and idling", measureLocal},
	{"cluster", "rings on three hosts behind HAProxy go through -faults; fails if a result is lost", testFaults},
	{"cluster-1", "what rings of short games cost one host and PostgreSQL", clusterCost{1, shortGame}.measure},
	{"cluster-2", "the same, with each ring spread over two hosts", clusterCost{2, shortGame}.measure},
	{"cluster-4", "the same, over four hosts", clusterCost{4, shortGame}.measure},
	{"cluster-long", "the same, with as many keys but games that are played out", clusterCost{4, 0}.measure},
	{"soak", "players come and go for -duration; fails if the host leaks", soak},
}

const defaultTests = "sprint,rings,bots,strong-bots,full-rooms,whole-field,chat,leaderboards,distance,tunnel-rings,tunnel-duels,dial,lobby,local"

func main() {
	log.SetFlags(0)
	var c config
	flag.IntVar(&c.players, "players", 100, "number of players, rounded up to whole rooms")
	flag.DurationVar(&c.duration, "duration", 10*time.Second, "how long each test measures")
	flag.StringVar(&c.data, "data", "", "start each host with a copy of this data `folder`")
	flag.Func("faults", "only these `faults` in the cluster test", func(names string) error {
		c.faults = strings.Split(names, ",")
		return nil
	})
	flag.Func("upgrade", "the `binary` that the cluster test upgrades to (default: the same one)", func(path string) (err error) {
		c.upgrade, err = filepath.Abs(path)
		return err
	})
	names := flag.String("run", defaultTests, "the `tests` to run")
	count := flag.Int("count", 1, "run each test this many times")
	echo := flag.String("serve-echo", "", "only run the echo server, on this `address`")
	flag.Usage = usage
	flag.Parse()
	if *echo != "" {
		log.Fatal(serveEcho(*echo))
	}
	if runtime.GOOS != "linux" {
		log.Fatal("loadtest reads /proc, so it runs only on Linux")
	}
	if flag.NArg() == 0 || c.players < 1 || c.duration < time.Second || *count < 1 {
		log.Fatal("loadtest needs a lolgrid binary, and at least one player, one second and one run; see loadtest -help")
	}
	// The load shares its cores with the host, so its own garbage collections should be rare.
	debug.SetGCPercent(1000)
	if err := run(c, slices.Repeat(strings.Split(*names, ","), *count), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: loadtest [flags] LOLGRID-BINARY...\n\nFlags:\n")
	flag.PrintDefaults()
	fmt.Fprint(os.Stderr, "\nTests:\n")
	for _, t := range tests {
		fmt.Fprintf(os.Stderr, "  %-14s%s\n", t.name, t.about)
	}
	fmt.Fprint(os.Stderr, "\nFaults:\n")
	for _, f := range faults {
		fmt.Fprintf(os.Stderr, "  %s\n", f.name)
	}
}

// run gives each test to all the binaries in turn, so that a machine whose speed
// drifts treats them alike. A failed test does not stop the others.
func run(c config, names, binaries []string) error {
	chosen, err := findTests(names)
	if err != nil {
		return err
	}
	paths, err := findBinaries(binaries)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var failures []error
	for _, t := range chosen {
		for _, c.binary = range paths {
			name := fmt.Sprintf("Load/test=%s/players=%d/binary=%s", t.name, c.players, filepath.Base(c.binary))
			r, err := t.run(ctx, c)
			switch {
			case ctx.Err() != nil:
				return errors.New("interrupted")
			case err != nil:
				failures = append(failures, fmt.Errorf("%s: %w", name, err))
			default:
				fmt.Printf("Benchmark%s 1%s\n", name, r)
			}
		}
	}
	return errors.Join(failures...)
}

func findTests(names []string) (found []test, err error) {
	for _, name := range names {
		at := slices.IndexFunc(tests, func(t test) bool { return t.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no test called %q; see loadtest -help", name)
		}
		found = append(found, tests[at])
	}
	return found, nil
}

// findBinaries returns absolute paths. Results are labelled by file name, so those must differ.
func findBinaries(binaries []string) (paths []string, err error) {
	for _, binary := range binaries {
		path, err := exec.LookPath(binary)
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(paths, func(other string) bool { return filepath.Base(other) == filepath.Base(path) }) {
			return nil, fmt.Errorf("two binaries are called %s; rename one", filepath.Base(path))
		}
		paths = append(paths, path)
	}
	return paths, nil
}
