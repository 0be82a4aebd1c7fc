package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/match"
)

// soloTest is a player in a solo game, and a host at the other end of a link that can fail.
type soloTest struct {
	*testing.T
	config  ServiceConfig
	local   profile.Profile
	client  *Client
	game    referee.Game
	player  *player.Player
	keys    *bot.Bot
	offline atomic.Bool
	link    atomic.Pointer[lossyConn]
	servers sync.WaitGroup
}

// lossyConn is the client's end of a link that can lose either direction without a word.
type lossyConn struct {
	net.Conn
	losesWrites, losesReads atomic.Bool
}

func (c *lossyConn) Write(p []byte) (int, error) {
	if c.losesWrites.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func (c *lossyConn) Read(p []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(p); err != nil || !c.losesReads.Load() {
			return n, err
		}
	}
}

type freeMeter struct{}

func (freeMeter) Wait(context.Context) {}
func (freeMeter) Charge(time.Duration) {}

func runSolo(t *testing.T, account record.AccountID, mode engine.Mode, test func(*soloTest)) {
	t.Helper()
	// Two collections drop yamux's pooled timers, which cannot pass from one clock to another.
	runtime.GC()
	runtime.GC()
	synctest.Test(t, func(t *testing.T) {
		onHost := profile.InMemory()
		s := &soloTest{T: t, local: profile.InMemory(), keys: bot.New(4, 3, 1), config: ServiceConfig{
			Welcome: Welcome{Account: account}, Profile: onHost, Host: &ui.HostServices{Solo: referee.Solo{Profile: onHost}},
			Games: new(SoloGames), Meter: freeMeter{}, Closing: context.Background(),
		}}
		defer s.servers.Wait()
		var err error
		if s.client, err = Connect(t.Context(), Config{Start: s.start, Local: s.local}); err != nil {
			t.Fatal(err)
		}
		defer s.client.Close()
		if s.game, err = s.client.Services().Solo.Deal(t.Context(), mode, "ann"); err != nil {
			t.Fatal(err)
		}
		s.player = player.SoloFrom(time.Now(), player.Config{SendTrack: true}, s.game.Setup())
		s.play(5 * time.Second)
		test(s)
	})
}

func (s *soloTest) start(bool, io.Writer) (io.ReadWriteCloser, error) {
	if s.offline.Load() {
		return nil, errors.New("no route to host")
	}
	near, far := network.Pipe(netip.AddrPort{}, netip.AddrPort{})
	server, err := tunnel.Serve(far, tunnel.Command(), tunnel.Config{Services: Services(s.config), MaxStreams: 48})
	if err != nil {
		return nil, err
	}
	s.servers.Go(func() {
		<-server.Done()
		_ = server.Close()
	})
	link := &lossyConn{Conn: near}
	s.link.Store(link)
	return link, nil
}

func (s *soloTest) step(msg player.Msg) {
	s.player.Step(time.Now(), msg)
	s.game.Follow(s.player.Round())
}

func (s *soloTest) play(span time.Duration) {
	for end := time.Now().Add(span); time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
		s.step(player.Tick{})
		if round := s.player.Round(); round.Running() && round.Game().Now() >= s.keys.Deadline() {
			s.step(player.Taps(s.keys.Keys(round.Game())))
		}
	}
	synctest.Wait()
}

// cutFor ends the link at once, and lets no other be made for a while.
func (s *soloTest) cutFor(span time.Duration) {
	s.offline.Store(true)
	_ = s.link.Load().Close()
	s.play(span)
	s.offline.Store(false)
}

// finish wants the whole game in one profile, and nothing in the other.
func (s *soloTest) finish(keeper, other profile.Profile) error {
	s.Helper()
	s.step(player.Quit{})
	_, err := s.game.Finish(s.Context(), s.player.Round().Replay())
	kept, _ := keeper.History(s.Context())
	stray, _ := other.History(s.Context())
	if want := s.player.Round().Game().Stats(); len(kept) != 1 || kept[0].Stats != want || len(stray) > 0 {
		s.Errorf("want one game with %+v, got %+v, and elsewhere %+v; the error is %v", want, kept, stray, err)
	}
	return err
}

// warned looks at the notice that is left on the screen.
func (s *soloTest) warned() bool {
	var last string
	for len(s.client.Notices()) > 0 {
		last = <-s.client.Notices()
	}
	return strings.Contains(last, "no longer counts")
}

func TestASoloGameCountsAfterAShortDrop(t *testing.T) {
	for name, test := range map[string]struct {
		mode engine.Mode
		drop func(*soloTest)
	}{
		"a link that ends":        {engine.Marathon, func(s *soloTest) { s.cutFor(time.Second); s.play(10 * time.Second) }},
		"a link that goes silent": {engine.Ultra, func(s *soloTest) { s.link.Load().losesWrites.Store(true); s.play(15 * time.Second) }},
		"twice": {engine.Ultra, func(s *soloTest) {
			s.cutFor(7 * time.Second)
			s.play(5 * time.Second)
			s.cutFor(7 * time.Second)
		}},
		"in a long pause": {engine.Ultra, func(s *soloTest) {
			s.step(player.Pause(true))
			for range 2 {
				time.Sleep(3 * resumeTime)
				s.cutFor(time.Second)
			}
			s.play(5 * time.Second)
			s.step(player.Pause(false))
			s.play(5 * time.Second)
		}},
		"the last moves are lost": {engine.Ultra, func(s *soloTest) { s.link.Load().losesWrites.Store(true); s.play(time.Second) }},
		"the result is lost":      {engine.Marathon, func(s *soloTest) { s.link.Load().losesReads.Store(true) }},
	} {
		t.Run(name, func(t *testing.T) {
			runSolo(t, 1, test.mode, func(s *soloTest) {
				test.drop(s)
				if err := s.finish(s.config.Profile, s.local); err != nil || s.warned() {
					s.Errorf("the game does not count: %v", err)
				}
			})
		})
	}
}

func TestAPlayerIsToldAndKeepsAGameThatNoLongerCounts(t *testing.T) {
	for name, test := range map[string]struct {
		account record.AccountID
		mode    engine.Mode
		offline time.Duration
		reason  string
	}{
		"a long drop":                   {1, engine.Ultra, 15 * time.Second, "was lost"},
		"too long a drop in a marathon": {1, engine.Marathon, 5 * time.Second, "too late"},
		"a guest":                       {0, engine.Ultra, time.Second, "was lost"},
	} {
		t.Run(name, func(t *testing.T) {
			runSolo(t, test.account, test.mode, func(s *soloTest) {
				s.cutFor(test.offline)
				s.play(5 * time.Second)
				if !s.warned() {
					s.Error("the player plays on with no warning")
				}
				err := s.finish(s.local, s.config.Profile)
				if text := textOf(err); !strings.Contains(text, test.reason) || !strings.Contains(text, "kept on this computer") {
					s.Errorf("the error is %q", text)
				}
			})
		})
	}
}

func TestAHostKeepsOneGameOfAnAccountForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var games SoloGames
		first, second := new(hostedGame), new(hostedGame)
		games.keep(1, first)
		time.Sleep(resumeTime / 2)
		games.keep(1, second)
		time.Sleep(resumeTime - time.Second)
		found := func(account record.AccountID, game *hostedGame) bool {
			_, err := games.find(account, game.token)
			return err == nil
		}
		if found(1, first) || found(2, second) || !found(1, second) {
			t.Error("only the latest game must be found, and only by its account")
		}
		if time.Sleep(2 * time.Second); found(1, second) {
			t.Error("the game is kept for ever")
		}
	})
}

func TestAHostForgetsAPausedGameInTheEnd(t *testing.T) {
	for name, wait := range map[string]func(*soloTest){
		"its stream stays open": func(*soloTest) { time.Sleep(match.MaxPause + 2*resumeTime) },
		"its stream ends":       func(s *soloTest) { s.cutFor(2 * resumeTime) },
	} {
		t.Run(name, func(t *testing.T) {
			runSolo(t, 1, engine.Ultra, func(s *soloTest) {
				s.step(player.Pause(true))
				synctest.Wait()
				token := s.config.Games.latest[1].token
				wait(s)
				if _, err := s.config.Games.find(1, token); err == nil {
					s.Error("the game is still kept")
				}
			})
		})
	}
}
