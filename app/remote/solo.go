package remote

import (
	"bufio"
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

func (j jsonLines) read(into any) bool {
	return j.lines.Scan() && json.Unmarshal(j.lines.Bytes(), into) == nil
}

func (j jsonLines) write(value any) { _ = json.NewEncoder(j).Encode(value) } // the next read fails too

// serveSolo abandons a game whose stream ends before it is finished.
func serveSolo(visit Visit) tunnel.Handler {
	games := semaphore.NewWeighted(maxSoloGames)
	return func(ctx context.Context, conn net.Conn) {
		stream := newJSONLines(conn)
		if !games.TryAcquire(1) {
			stream.write(dealReply{Error: "too many solo games are running at once"})
			return
		}
		defer games.Release(1)
		var request dealRequest
		if !stream.read(&request) {
			return
		}
		visit.Meter.Wait(ctx)
		started := time.Now()
		game, err := visit.Host.Solo.Deal(ctx, request.Mode, request.Name)
		visit.Meter.Charge(time.Since(started))
		if err != nil {
			stream.write(dealReply{Error: err.Error()})
			return
		}
		setup, err := game.Setup().MarshalBinary()
		stream.write(dealReply{setup, game.Unranked(), textOf(err)})
		// A paused game would hold up a shutdown. It cannot rank, and the client keeps it.
		stopWaiting := func() bool { return false }
		defer func() { stopWaiting() }()
		for update := (trackUpdate{}); stream.read(&update); update = (trackUpdate{}) {
			stopWaiting()
			if update.Pause {
				stopWaiting = context.AfterFunc(visit.Closing, func() { _ = conn.SetReadDeadline(time.Now()) })
			}
			if update.Finish {
				started := time.Now()
				entry, err := game.Finish(context.WithoutCancel(ctx), nil)
				visit.Meter.Charge(time.Since(started))
				stream.write(Recorded{entry, textOf(err)})
				return
			}
			game.Follow(update)
		}
		game.Abandon()
	}
}

// dealer is the host's referee.Dealer.
type dealer struct{ client *Client }

func (d dealer) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (referee.Game, error) {
	through, err := d.client.connectedSoon(ctx)
	if err != nil {
		return nil, err
	}
	game := &soloGame{client: d.client, stream: newJSONLines(through.Open(soloService))}
	var reply dealReply
	err = game.ask(ctx, dealRequest{mode, name}, &reply)
	if err == nil {
		err = errorOf(reply.Error)
	}
	if err == nil {
		err = game.setup.UnmarshalBinary(reply.Setup)
	}
	if err != nil {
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

// send gives up on a stream that is full, since minutes of play fit in it.
func (g *soloGame) send(update trackUpdate) {
	line, _ := json.Marshal(update) // holds nothing that can fail
	if !network.TryWrite(g.stream.Conn, append(line, '\n')) {
		g.Abandon()
	}
}

func (g *soloGame) Finish(ctx context.Context, own *replay.Replay) (profile.Entry, error) {
	defer g.Abandon()
	var result Recorded
	err := g.ask(ctx, trackUpdate{Finish: true}, &result)
	return g.client.keepUnlessRecorded(ctx, own, result, err)
}

func (g *soloGame) Abandon() { _ = g.stream.Close() }

func (g *soloGame) ask(ctx context.Context, request, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, g.Abandon)()
	g.stream.write(request)
	if !g.stream.read(reply) {
		return tunnel.ErrLost
	}
	return nil
}
