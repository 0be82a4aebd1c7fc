//go:build unix

package main

import (
	"bufio"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var realRings = flag.Bool("rings", false, "play rings of real processes, in real time")

// How long the ring may take to skip one player who has crashed, or frozen.
const (
	skipCrashed = time.Second
	skipFrozen  = 15 * time.Second
)

// A slow bot survives for minutes, so that only the test decides who is out.
var slowBot = []string{"--level", "5", "--pps", "0.5"}

// TestRingOfProcesses kills or freezes the players of a ring of eight, in steps. After
// each step the others must play on. After the last, the survivor must win in time.
func TestRingOfProcesses(t *testing.T) {
	program := buildForRings(t)
	const kill, stop = syscall.SIGKILL, syscall.SIGSTOP
	type step map[int]syscall.Signal // by seat
	for name, steps := range map[string][]step{
		"killed one by one":   {{3: kill}, {4: kill}, {2: kill}, {0: kill}, {7: kill}, {5: kill}, {1: kill}},
		"killed at once":      {{0: kill, 1: kill, 2: kill, 3: kill, 4: kill, 6: kill, 7: kill}},
		"neighbours stopped":  {{2: stop, 3: stop}, {0: kill, 1: kill, 4: kill, 5: kill, 7: kill}},
		"last rival stopped":  {{1: kill, 2: kill, 3: kill, 5: kill, 6: kill, 7: kill}, {0: stop}},
		"stopped among kills": {{0: stop, 1: kill, 4: kill, 5: stop}, {2: kill, 3: stop, 6: kill}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			playing := ringOfEight(t, program, slowBot...)
			var stopped []*process
			var allowed time.Duration
			for _, step := range steps {
				time.Sleep(allowed)
				wantPlaying(t, playing...)
				allowed = 0
				for seat, signal := range step {
					playing[seat].signal(signal)
					if signal == stop {
						stopped = append(stopped, playing[seat])
						allowed += skipFrozen
					} else {
						allowed += skipCrashed
					}
					playing[seat] = nil
				}
			}
			// The winner has to try every seat, so players frozen in earlier steps delay it again.
			began, winner := time.Now(), playing[slices.IndexFunc(playing, func(p *process) bool { return p != nil })]
			winner.await(`"won":true`, skipCrashed+time.Duration(len(stopped))*skipFrozen)
			t.Logf("won %v after the last step", time.Since(began).Round(time.Millisecond))
			for _, p := range stopped {
				p.signal(syscall.SIGCONT)
				p.await(`"won":false`, time.Minute)
			}
		})
	}

	t.Run("played to the end", func(t *testing.T) {
		t.Parallel()
		bots := ringOfEight(t, program, "--level", "3", "--pps", "10")
		bots[1].signal(kill)
		bots[2].signal(stop)
		bots[5].signal(stop)
		time.Sleep(6 * time.Second)
		bots[2].signal(syscall.SIGCONT)
		bots[2].await(`"won":false`, time.Minute)
		winners := 0
		for _, seat := range []int{0, 3, 4, 6, 7} {
			if strings.Contains(bots[seat].await(`"won":`, 3*time.Minute), `"won":true`) {
				winners++
			}
		}
		if winners != 1 {
			t.Errorf("%d bots won", winners)
		}
	})
}

func buildForRings(t *testing.T) (program string) {
	if !*realRings {
		t.Skip("takes a minute of real time: add -rings")
	}
	program = filepath.Join(t.TempDir(), "lolgrid")
	mustRun(t, "go", "build", "-o", program, ".")
	return program
}

// ringOfEight returns bots in ring order, a little way into their game.
func ringOfEight(t *testing.T, program string, botFlags ...string) []*process {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	lobby, bots := startLobby(t, []string{program}, address), make([]*process, 8)
	for seat := range bots {
		bots[seat] = startBot(lobby, []string{program}, address, seat, len(bots), botFlags...)
	}
	time.Sleep(2 * time.Second)
	return bots
}

func startLobby(t *testing.T, program []string, address string) *process {
	lobby := startProcess(t, "the lobby", slices.Concat(program, []string{"serve", "--lobby", address, "--ssh", "", "--data", t.TempDir()}))
	lobby.await("serving", time.Minute)
	return lobby
}

func startBot(lobby *process, program []string, address string, seat, players int, botFlags ...string) *process {
	name := fmt.Sprint("seat", seat)
	flags := []string{"bot", address, "--name", name, "--start-at", fmt.Sprint(players), "--games", "1"}
	bot := startProcess(lobby.t, name, slices.Concat(program, flags, botFlags))
	lobby.await(name, time.Minute)
	return bot
}

// wantPlaying relies on a bot printing nothing until its game is over.
func wantPlaying(t *testing.T, bots ...*process) {
	t.Helper()
	for _, bot := range bots {
		if bot != nil && len(bot.lines) > 0 {
			t.Fatalf("%s should be playing on, but says %s", bot.name, <-bot.lines)
		}
	}
}

// A process runs until its test ends.
type process struct {
	t     *testing.T
	name  string
	cmd   *exec.Cmd
	lines chan string // of its output and its errors
}

func startProcess(t *testing.T, name string, args []string) *process {
	p := &process{t, name, exec.CommandContext(t.Context(), args[0], args[1:]...), make(chan string, 1000)}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	p.cmd.Stderr = p.cmd.Stdout
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.cmd.Wait() }) // the end of the test's context has killed it
	go func() {
		defer close(p.lines)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			p.lines <- lines.Text()
		}
	}()
	return p
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

// await returns the next line that holds the text.
func (p *process) await(text string, timeout time.Duration) string {
	p.t.Helper()
	var others []string
	for deadline := time.After(timeout); ; {
		select {
		case line, open := <-p.lines:
			if !open {
				p.t.Fatalf("%s ended without saying %s, but said %q", p.name, text, others)
			}
			if strings.Contains(line, text) {
				return line
			}
			others = append(others, line)
		case <-deadline:
			p.t.Fatalf("%s did not say %s within %v, but said %q", p.name, text, timeout, others)
		}
	}
}

func mustRun(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, output)
	}
}
