package host

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/remote"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// remotePlayer stands in for the system's ssh on a player's computer.
type remotePlayer struct {
	*testHost
	local   profile.Profile
	command string

	mu      sync.Mutex
	keys    []gossh.Signer
	offline bool
	severed *atomic.Bool // of the latest connection
}

func (h *testHost) newRemote(keys ...gossh.Signer) *remotePlayer {
	return &remotePlayer{testHost: h, local: profile.InMemory(), keys: keys}
}

func (h *testHost) tunnel(keys ...gossh.Signer) *remote.Client {
	return must(h.newRemote(keys...).connect())
}

func (p *remotePlayer) connect() (*remote.Client, error) {
	client, err := remote.Connect(p.Context(), remote.Config{Start: p.start, Terminal: io.Discard, Local: p.local})
	if err == nil {
		p.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func (p *remotePlayer) start(_ bool, stderr io.Writer) (io.ReadWriteCloser, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	conn, err := p.from.Dial(context.Background(), p.Addresses().SSH.String())
	if err != nil {
		return nil, err
	}
	client, err := p.handshake(conn, p.keys...)
	if p.offline || err != nil {
		_ = conn.Close()
		return nil, errors.New("no route to host")
	}
	session, err := client.NewSession()
	if err != nil { // the host is shutting down
		_ = client.Close()
		return nil, err
	}
	p.severed = new(atomic.Bool)
	s := &sshSession{Reader: must(session.StdoutPipe()), Writer: must(session.StdinPipe()), client: client, severed: p.severed}
	errorOutput := must(session.StderrPipe())
	s.copying.Go(func() { _, _ = io.Copy(stderr, errorOutput) })
	return s, session.Start(cmp.Or(p.command, tunnel.Command()))
}

// goOffline makes the connection lose all that the client sends, and later ones fail.
func (p *remotePlayer) goOffline() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offline = true
	p.severed.Store(true)
}

func (p *remotePlayer) goOnline(keys ...gossh.Signer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offline, p.keys = false, keys
}

type sshSession struct {
	io.Reader
	io.Writer
	client  *gossh.Client
	severed *atomic.Bool
	copying sync.WaitGroup
}

func (s *sshSession) Write(p []byte) (int, error) {
	if s.severed.Load() {
		return len(p), nil
	}
	return s.Writer.Write(p)
}

func (s *sshSession) Close() error {
	defer s.copying.Wait()
	return s.client.Close()
}

func awaitNotice(client *remote.Client, text string) {
	for !strings.Contains(<-client.Notices(), text) {
	}
}

func TestTunnelComesBackAsTheSameAccount(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		player := h.newRemote(newKey(1))
		client := must(player.connect())
		hostProfile := client.Profile()
		settings := must(hostProfile.Settings(h.Context()))
		game := startSolo(h, client.Services(), engine.Sprint)
		game.drop(3)

		player.goOffline()
		lostAt := time.Now()
		awaitNotice(client, "was lost")
		if took := time.Since(lostAt); took > 6*time.Second {
			h.Errorf("the loss was noticed after %v", took)
		}
		time.Sleep(time.Minute)
		player.goOnline(newKey(1))
		lobby := must(client.Dial(h.Context(), network.Lobby))
		defer lobby.Close()
		must(lobby.Write(proto.Ping.Append(nil)))
		if got := must(proto.NewReader(lobby, proto.FromLobby).Read()); got != proto.NotIntroduced {
			h.Errorf("the lobby said %v", got)
		}

		_, err := game.finish()
		h.wantError(err, "was lost. The game is kept on this computer")
		if own, hosts := must(player.local.History(h.Context())), must(hostProfile.History(h.Context())); len(own) != 1 || len(hosts) != 0 {
			h.Errorf("the player has %d games and the host %d, want 1 and 0", len(own), len(hosts))
		}

		// Another window's change survives a save over the new connection.
		other := h.tunnel(newKey(1)).Profile()
		theirs := must(other.Settings(h.Context()))
		theirs.Theme, settings.Bots = profile.Retro, 5
		must(0, other.SaveSettings(h.Context(), theirs))
		must(0, hostProfile.SaveSettings(h.Context(), settings))
		if got := must(hostProfile.Settings(h.Context())); got.Theme != profile.Retro || got.Bots != 5 {
			h.Errorf("the settings are %+v", got)
		}
	})
}

func TestTunnelGivesUp(t *testing.T) {
	for name, test := range map[string]struct {
		then   func(*remotePlayer)
		reason string
	}{
		"on a guest":         {func(p *remotePlayer) { p.goOnline() }, "same account"},
		"on another account": {func(p *remotePlayer) { p.goOnline(newKey(2)) }, "same account"},
		"after two minutes":  {func(*remotePlayer) {}, "two minutes: no route to host"},
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, unchanged, func(h *testHost) {
				player := h.newRemote(newKey(1))
				client := must(player.connect())
				player.goOffline()
				test.then(player)
				<-client.Done()
				h.wantError(client.Close(), test.reason)
			})
		})
	}
}

func TestShutdownLetsARemoteGameFinishAndThenMovesItsPlayer(t *testing.T) {
	inMemory(t, func(c *Config) { c.Grace = time.Hour }, func(h *testHost) {
		client := h.tunnel(newKey(1))
		game := startSolo(h, client.Services(), engine.Marathon)
		go h.stop()
		awaitNotice(client, "shutting down")
		_, err := client.Dial(h.Context(), network.Lobby)
		h.wantError(err, errClosing.text)
		game.drop(8)
		if entry, err := game.finish(); err != nil || entry.Stats.Pieces != 8 {
			h.Errorf("the game ended with %+v, %v", entry, err)
		}
		finishedAt := time.Now()
		awaitNotice(client, "Reconnecting")
		if waited := time.Since(finishedAt); waited > time.Second {
			h.Errorf("the client stayed for %v more", waited)
		}
	})
}

func TestAPausedRemoteGameDoesNotHoldUpAShutdown(t *testing.T) {
	inMemory(t, func(c *Config) { c.Grace = time.Hour }, func(h *testHost) {
		game := startSolo(h, h.tunnel(newKey(1)).Services(), engine.Marathon)
		game.drop(1)
		game.step(0, player.Pause(true))
		synctest.Wait()
		began := time.Now()
		h.stop()
		if waited := time.Since(began); waited > 10*time.Second {
			h.Errorf("the shutdown took %v", waited)
		}
	})
}

func TestVersionsThatDoNotMatch(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		for command, reason := range map[string]error{" 0": tunnel.ErrOldClient, " 99": tunnel.ErrOldHost} {
			s := h.newScreen(h.login())
			must(0, s.Start(tunnel.CommandName+command))
			s.ends(1, reason.Error())
		}

		// A host from before tunnels does not know the command.
		player := h.newRemote()
		player.command = "unheard-of"
		_, err := player.connect()
		h.wantError(err, tunnel.ErrOldHost.Error())

		// A client from before them forwards ports.
		_, err = h.login().Dial("tcp", network.Lobby)
		h.wantError(err, "upgrade lolgrid")
		granted, reply, _ := h.login().SendRequest("tcpip-forward", true, nil)
		if granted || !strings.Contains(string(reply), "upgrade lolgrid") {
			h.Errorf("a request for a port got %v, %q", granted, reply)
		}
		synctest.Wait()
	})
}
