package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine/match"
)

// resumeTime is how long after its last stream has ended a solo game can be resumed. It is longer
// than the referee waits, so that a client can still learn how its game ended.
const resumeTime = 2 * match.MaxSilence

var errNoSuchGame = errors.New("the connection was lost, and the host no longer has the game")

// SoloGames lets each account's latest solo game outlive its tunnel. A host has one for
// all its visitors. The zero value is ready.
type SoloGames struct {
	mu     sync.Mutex
	latest map[record.AccountID]*hostedGame
}

// keep makes a game resumable, in place of the account's last one.
func (s *SoloGames) keep(account record.AccountID, game *hostedGame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == nil {
		s.latest = map[record.AccountID]*hostedGame{}
	}
	token := rand.Text()
	game.token, game.expiry = token, time.AfterFunc(resumeTime, func() { s.forget(account, token) })
	s.latest[account] = game
}

func (s *SoloGames) forget(account record.AccountID, token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if game := s.latest[account]; game != nil && game.token == token {
		delete(s.latest, account)
	}
}

func (s *SoloGames) find(account record.AccountID, token string) (*hostedGame, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if game := s.latest[account]; game != nil && game.token == token {
		return game, nil
	}
	return nil, errNoSuchGame
}

// hostedGame is the host's end of a solo game. Two streams may feed it at once, because
// a client can be back before the host has noticed that it was gone.
type hostedGame struct {
	token  string
	expiry *time.Timer // nil if it cannot be resumed

	mu      sync.Mutex
	game    referee.Game
	streams int // that are open
	taken   int // updates
	paused  bool
	result  *Recorded // nil until the game has ended
}

// addStreams counts streams that open, or with a negative number those that end.
func (g *hostedGame) addStreams(number int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.streams += number
	g.renew()
}

// renew puts off the expiry. A paused client sends nothing, so an open stream may be silent
// for as long as a pause can last.
func (g *hostedGame) renew() {
	switch {
	case g.expiry == nil:
	case g.streams > 0:
		g.expiry.Reset(match.MaxPause + resumeTime)
	default:
		g.expiry.Reset(resumeTime)
	}
}

func (g *hostedGame) isPaused() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.paused
}

func (g *hostedGame) describe() dealReply {
	g.mu.Lock()
	defer g.mu.Unlock()
	setup, err := g.game.Setup().MarshalBinary()
	return dealReply{Setup: setup, Unranked: g.game.Unranked(), Error: textOf(err), Token: g.token, Taken: g.taken}
}

// take passes on the update with that number, unless another stream already has. It
// returns the result once there is one.
func (g *hostedGame) take(ctx context.Context, meter Meter, number int, update trackUpdate) *Recorded {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.result != nil || number < g.taken {
		return g.result
	}
	g.renew()
	if update.Finish {
		started := time.Now()
		entry, err := g.game.Finish(context.WithoutCancel(ctx), nil)
		meter.Charge(time.Since(started))
		g.result = &Recorded{entry, textOf(err)}
		return g.result
	}
	g.game.Follow(update)
	if err := g.game.Err(); err != nil {
		g.result = &Recorded{Error: err.Error()}
		return g.result
	}
	// The update that ends a game is not counted, so a client that missed the result sends it again.
	g.taken++
	g.paused = update.Pause
	return nil
}

// serveSolo deals or resumes a game for each stream, and follows it.
func serveSolo(config ServiceConfig) tunnel.Handler {
	streams := semaphore.NewWeighted(maxSoloGames)
	return func(ctx context.Context, conn net.Conn) {
		stream := newJSONLines(conn)
		if !streams.TryAcquire(1) {
			writeLine(stream, dealReply{Error: "too many solo games are running at once"})
			return
		}
		defer streams.Release(1)
		request, ok := readLine[dealRequest](stream)
		if !ok {
			return
		}
		game, err := openSolo(ctx, config, request)
		if err != nil {
			writeLine(stream, dealReply{Error: err.Error()})
			return
		}
		followSolo(ctx, config, stream, game)
	}
}

func openSolo(ctx context.Context, config ServiceConfig, request dealRequest) (*hostedGame, error) {
	account := config.Welcome.Account
	if config.Games != nil && request.Resume != "" {
		return config.Games.find(account, request.Resume)
	}
	config.Meter.Wait(ctx)
	started := time.Now()
	dealt, err := config.Host.Solo.Deal(ctx, request.Mode, request.Name)
	config.Meter.Charge(time.Since(started))
	if err != nil {
		return nil, err
	}
	game := &hostedGame{game: dealt}
	if config.Games != nil && account != 0 { // a guest's games end with their connection
		config.Games.keep(account, game)
	}
	return game, nil
}

// followSolo passes a stream's track to the referee. A shutdown does not wait for a paused
// game, which cannot rank and which the client keeps.
func followSolo(ctx context.Context, config ServiceConfig, stream jsonLines, game *hostedGame) {
	game.addStreams(1)
	defer game.addStreams(-1)
	reply := game.describe()
	writeLine(stream, reply)
	for number := reply.Taken; ; number++ {
		stopWatching := func() bool { return false }
		if game.isPaused() {
			stopWatching = context.AfterFunc(config.Closing, func() { _ = stream.SetReadDeadline(time.Now()) })
		}
		update, ok := readLine[trackUpdate](stream)
		stopWatching()
		if !ok {
			return
		}
		if result := game.take(ctx, config.Meter, number, update); result != nil {
			writeLine(stream, *result)
			return
		}
	}
}
