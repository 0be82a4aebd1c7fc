package remote

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"net"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// A solo game is one stream of JSON lines: a dealRequest and its dealReply, then
// trackUpdates, of which the last is answered with a Recorded.
const (
	soloService tunnel.Service = "solo"

	maxSoloLine = 4 << 10
	// maxSoloGames lets a retry start while the game before it is being saved.
	maxSoloGames = 4
)

type (
	dealRequest struct {
		Mode engine.Mode
		Name proto.Name
	}
	dealReply struct {
		Setup    []byte
		Unranked string
		Error    string
	}
	// trackUpdate is a referee.Track.
	trackUpdate struct {
		Chunk  replay.Chunk `json:"chunk,omitempty"`
		Pause  bool         `json:"pause,omitempty"`
		Finish bool         `json:"finish,omitempty"`
	}
)

func (u trackUpdate) Paused() bool { return u.Pause }

func (u trackUpdate) TakeChunks() []replay.Chunk {
	if u.Chunk == nil {
		return nil
	}
	return []replay.Chunk{u.Chunk}
}

// jsonLines reads and writes lines of a bounded length.
type jsonLines struct {
	net.Conn
	lines *bufio.Scanner
}

func newJSONLines(conn net.Conn) jsonLines {
	lines := bufio.NewScanner(conn)
	lines.Buffer(make([]byte, 256), maxSoloLine)
	return jsonLines{conn, lines}
}

// soloMessage is any line of a solo game's stream.
type soloMessage interface {
	dealRequest | dealReply | trackUpdate | Recorded
}

func readLine[M soloMessage](stream jsonLines) (message M, ok bool) {
	ok = stream.lines.Scan() && json.Unmarshal(stream.lines.Bytes(), &message) == nil
	return message, ok
}

// writeLine ignores an error, because the next read fails too.
func writeLine[M soloMessage](stream jsonLines, message M) {
	_ = json.NewEncoder(stream).Encode(message)
}

// serveSolo deals a game for each stream, and follows it.
func serveSolo(config ServiceConfig) tunnel.Handler {
	games := semaphore.NewWeighted(maxSoloGames)
	return func(ctx context.Context, conn net.Conn) {
		stream := newJSONLines(conn)
		if !games.TryAcquire(1) {
			writeLine(stream, dealReply{Error: "too many solo games are running at once"})
			return
		}
		defer games.Release(1)
		request, ok := readLine[dealRequest](stream)
		if !ok {
			return
		}
		config.Meter.Wait(ctx)
		started := time.Now()
		game, err := config.Host.Solo.Deal(ctx, request.Mode, request.Name)
		config.Meter.Charge(time.Since(started))
		if err != nil {
			writeLine(stream, dealReply{Error: err.Error()})
			return
		}
		setup, err := game.Setup().MarshalBinary()
		writeLine(stream, dealReply{setup, game.Unranked(), textOf(err)})

		if !followSolo(config.Closing, stream, game) {
			game.Abandon()
			return
		}
		started = time.Now()
		entry, err := game.Finish(context.WithoutCancel(ctx), nil)
		config.Meter.Charge(time.Since(started))
		writeLine(stream, Recorded{entry, textOf(err)})
	}
}

// followSolo passes a stream's track to the referee, and reports whether the player finished it.
// A shutdown does not wait for a paused game, which cannot rank and which the client keeps.
func followSolo(closing context.Context, stream jsonLines, game referee.Game) (finished bool) {
	stopWatching := func() bool { return false }
	for {
		update, ok := readLine[trackUpdate](stream)
		stopWatching()
		if !ok || update.Finish {
			return ok
		}
		game.Follow(update)
		if update.Pause {
			stopWatching = context.AfterFunc(closing, func() { _ = stream.SetReadDeadline(time.Now()) })
		}
	}
}

// dealer is the host's referee.Dealer.
type dealer struct{ client *Client }

func (d dealer) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (referee.Game, error) {
	tunnelClient, err := d.client.connectedSoon(ctx)
	if err != nil {
		return nil, err
	}
	game := &soloGame{client: d.client, stream: newJSONLines(tunnelClient.Open(soloService))}
	reply, err := ask[dealReply](ctx, game.stream, dealRequest{mode, name})
	if err := cmp.Or(err, errorOf(reply.Error), game.setup.UnmarshalBinary(reply.Setup)); err != nil {
		game.Abandon()
		return nil, err
	}
	game.unranked = proto.Clean(reply.Unranked)
	return game, nil
}

// soloGame sends a track to the host's referee.
type soloGame struct {
	client   *Client
	stream   jsonLines
	setup    engine.Setup
	unranked string
	paused   bool
}

func (g *soloGame) Setup() engine.Setup { return g.setup }

func (g *soloGame) Unranked() string { return g.unranked }

func (g *soloGame) Follow(track referee.Track) {
	if g.paused && !track.Paused() {
		g.paused = false
		g.send(trackUpdate{})
	}
	for _, chunk := range track.TakeChunks() {
		g.send(trackUpdate{Chunk: chunk, Pause: g.paused})
	}
	if !g.paused && track.Paused() {
		g.paused = true
		g.send(trackUpdate{Pause: true})
	}
}

// send never blocks. The stream buffers minutes of play, so if it is full the host is gone.
func (g *soloGame) send(update trackUpdate) {
	line, _ := json.Marshal(update) // holds nothing that can fail
	if !network.TryWrite(g.stream.Conn, append(line, '\n')) {
		g.Abandon()
	}
}

func (g *soloGame) Finish(ctx context.Context, own *replay.Replay) (profile.Entry, error) {
	defer g.Abandon()
	result, err := ask[Recorded](ctx, g.stream, trackUpdate{Finish: true})
	return g.client.keepUnlessRecorded(ctx, own, result, err)
}

func (g *soloGame) Abandon() { _ = g.stream.Close() }

// ask sends a request and waits for its reply. If that takes too long, it closes the stream.
func ask[Reply, Request soloMessage](ctx context.Context, stream jsonLines, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
	writeLine(stream, request)
	reply, ok := readLine[Reply](stream)
	if !ok {
		return reply, tunnel.ErrLost
	}
	return reply, nil
}
