//go:build linux

package bench

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	patience = 30 * time.Second // for anything that is not being timed
	mebibyte = 1 << 20
)

// build compiles the program, once, and returns its path.
var build func() (string, error)

func TestMain(m *testing.M) {
	if handler, ok := baselines[os.Args[0]]; ok {
		panic(serveBaseline(handler, os.Args[1], os.Args[2]))
	}
	// The load shares its cores with the host, so its own collections should be rare.
	debug.SetGCPercent(1000)
	dir, err := os.MkdirTemp("", "lolgrid-bench")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build = sync.OnceValues(func() (string, error) {
		path := filepath.Join(dir, "lolgrid")
		compiler := exec.Command("go", "build", "-o", path, "..")
		compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		return path, compiler.Run()
	})
	m.Run()
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// lolgrid is a command of the real program, with an empty home folder.
func lolgrid(b *testing.B, args ...string) *exec.Cmd {
	path, err := build()
	must(b, err)
	cmd := exec.Command(path, args...)
	cmd.Env = []string{"HOME=" + b.TempDir(), "TERM=" + term}
	return cmd
}

// process is a running program.
type process struct{ *exec.Cmd }

// cpu is the time that all its threads have run, in the kernel too.
func (p process) cpu(b *testing.B) time.Duration {
	const schedulerClock = 2 // what clock_getcpuclockid(3) picks
	var used unix.Timespec
	must(b, unix.ClockGettime(int32(^p.Process.Pid<<3|schedulerClock), &used))
	return time.Duration(used.Nano())
}

// resident is its own memory in MiB, without the program file's pages.
func (p process) resident(b *testing.B) float64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.Process.Pid))
	must(b, err)
	var size, pages, shared int
	_, err = fmt.Sscan(string(statm), &size, &pages, &shared)
	must(b, err)
	return float64((pages-shared)*os.Getpagesize()) / mebibyte
}

func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// server is a process that listens on loopback. A baseline has only ssh.
type server struct {
	process
	ssh, lobby, metrics string
}

// serve starts lolgrid serve, with its default limits.
func serve(b *testing.B, data string) *server {
	free := freeAddresses(b, 3)
	s := &server{ssh: free[0], lobby: free[1], metrics: free[2]}
	s.start(b, lolgrid(b, "serve", "--data", data, "--ssh", s.ssh, "--lobby", s.lobby, "--metrics", s.metrics))
	return s
}

// baseline starts this test binary again, under the name of one of the baselines.
func baseline(b *testing.B, name string) *server {
	self, err := os.Executable()
	must(b, err)
	s := &server{ssh: freeAddresses(b, 1)[0]}
	s.start(b, &exec.Cmd{Path: self, Args: []string{name, s.ssh, filepath.Join(b.TempDir(), "key")}})
	return s
}

func (s *server) start(b *testing.B, cmd *exec.Cmd) {
	s.Cmd, cmd.SysProcAttr = cmd, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(b, cmd.Start())
	b.Cleanup(s.kill)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", s.ssh); err == nil {
			defer conn.Close()
			must(b, conn.SetDeadline(deadline))
			_, err = conn.Read(make([]byte, 1)) // the port opens before the database does
			must(b, err)
			return
		}
	}
	b.Fatalf("%s never listened", cmd)
}

func freeAddresses(b *testing.B, count int) (addresses []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(b, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}
