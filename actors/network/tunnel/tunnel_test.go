package tunnel

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"
)

// What a tunnel carries is tested against the real host, in app/host.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func privateKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(append(make([]byte, ed25519.SeedSize-1), seed))
}

func signer(seed byte) ssh.Signer { return must(ssh.NewSignerFromKey(privateKey(seed))) }

func fingerprint(seed byte) string { return ssh.FingerprintSHA256(signer(seed).PublicKey()) }

// scene is a user with an empty home, and a host whose Ed25519 key has seed 0.
type scene struct {
	*testing.T
	folder, address string
	logins          chan string // a fingerprint, or "guest"
	asked           []string
}

func newScene(t *testing.T) *scene {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("SSH_AUTH_SOCK", "")
	s := &scene{T: t, folder: filepath.Join(home, ".ssh"), logins: make(chan string, 8)}
	config := &ssh.ServerConfig{
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			s.logins <- ssh.FingerprintSHA256(key)
			return new(ssh.Permissions), nil
		},
		KeyboardInteractiveCallback: func(ssh.ConnMetadata, ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			s.logins <- "guest"
			return new(ssh.Permissions), nil
		},
	}
	config.AddHostKey(must(ssh.NewSignerFromKey(must(ecdsa.GenerateKey(elliptic.P256(), nil)))))
	config.AddHostKey(signer(0))
	s.address = s.serve("tcp", "127.0.0.1:0", func(conn net.Conn) {
		if secured, _, _, err := ssh.NewServerConn(conn, config); err == nil {
			_ = secured.Wait()
		}
	})
	return s
}

func (s *scene) serve(kind, address string, handle func(net.Conn)) string {
	listener := must(new(net.ListenConfig).Listen(s.Context(), kind, address))
	s.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go handle(conn)
		}
	}()
	return listener.Addr().String()
}

func (s *scene) write(name, text string) {
	must(0, os.MkdirAll(s.folder, 0o700))
	must(0, os.WriteFile(filepath.Join(s.folder, name), []byte(text), 0o600))
}

func (s *scene) entry(seed byte) string {
	return knownhosts.Line([]string{s.address}, signer(seed).PublicKey())
}

// dial returns who logged in, or the error's text.
func (s *scene) dial(trust bool) string {
	tunnel, err := Dial(s.Context(), s.address, "kitteh", func(host, _ string) bool {
		s.asked = append(s.asked, host)
		return trust
	})
	if err != nil {
		return err.Error()
	}
	tunnel.Close()
	return <-s.logins
}

func (s *scene) want(trust bool, outcome string, questions int) {
	s.Helper()
	if got := s.dial(trust); !strings.Contains(got, outcome) || len(s.asked) != questions {
		s.Errorf("got %q after %d questions, want %q after %d", got, len(s.asked), outcome, questions)
	}
}

func TestNewHostKeyIsAskedAboutOnce(t *testing.T) {
	s := newScene(t)
	s.want(false, "was not accepted", 1)
	s.want(true, "guest", 2)
	s.want(false, "guest", 2)
}

func TestKnownHosts(t *testing.T) {
	stranger := string(ssh.MarshalAuthorizedKey(signer(9).PublicKey()))
	t.Run("the known kind of key is asked for", func(t *testing.T) {
		s := newScene(t)
		s.write(knownHostsFile, s.entry(0)+"\r\n")
		s.want(false, "guest", 0)
	})
	t.Run("a changed key is refused", func(t *testing.T) {
		s := newScene(t)
		s.write(knownHostsFile, "\n"+s.entry(1))
		s.want(true, "has changed, so somebody may be posing as it; it is now "+fingerprint(0)+", unlike line 2", 0)
	})
	t.Run("an unfinished last line is kept whole", func(t *testing.T) {
		s := newScene(t)
		s.write(knownHostsFile, "elsewhere "+strings.TrimSpace(stranger))
		s.want(true, "guest", 1)
	})
	t.Run("an authority is no key of the host's", func(t *testing.T) {
		s := newScene(t)
		s.write(knownHostsFile, "@cert-authority "+knownhosts.Normalize(s.address)+" "+stranger)
		s.want(true, "guest", 1)
	})
}

func TestKeys(t *testing.T) {
	s := newScene(t)
	s.write(knownHostsFile, s.entry(0))
	s.write("id_ed25519", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(privateKey(1), "")))))
	s.want(false, fingerprint(1), 0)

	s.write("id_ed25519", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(privateKey(1), "", []byte("sekrit"))))))
	s.want(false, "locked by a passphrase and no agent holds it", 0)

	if runtime.GOOS == "windows" {
		return // its agent is not on a socket
	}
	keyring := agent.NewKeyring()
	must(0, keyring.Add(agent.AddedKey{PrivateKey: privateKey(2)}))
	must(0, keyring.Add(agent.AddedKey{PrivateKey: privateKey(1)}))
	t.Setenv("SSH_AUTH_SOCK", s.serve("unix", filepath.Join(s.folder, "a"), func(conn net.Conn) { _ = agent.ServeAgent(keyring, conn) }))
	s.want(false, fingerprint(2), 0)

	s.write("id_ed25519.pub", string(ssh.MarshalAuthorizedKey(signer(1).PublicKey())))
	s.want(false, fingerprint(1), 0)
}
