package remote

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// dealer is the host's referee.Dealer.
type dealer struct{ client *Client }

func (d dealer) Deal(ctx context.Context, mode engine.Mode, name proto.Name) (referee.Game, error) {
	tunnelClient, err := d.client.connectedSoon(ctx)
	if err != nil {
		return nil, err
	}
	stream, err := openSoloStream(ctx, tunnelClient, dealRequest{Mode: mode, Name: name})
	if err != nil {
		return nil, err
	}
	game := &soloGame{client: d.client, unranked: proto.Clean(stream.reply.Unranked), added: make(chan struct{}, 1), ended: make(chan struct{})}
	if err := game.setup.UnmarshalBinary(stream.reply.Setup); err != nil {
		_ = stream.Close()
		return nil, err
	}
	running, stop := context.WithCancel(d.client.ctx)
	game.stop = stop
	go game.run(running, stream)
	return game, nil
}

// soloStream is a game's stream in one tunnel, and the reply with which it opened.
type soloStream struct {
	jsonLines
	tunnel *tunnel.Client
	reply  dealReply
}

func openSoloStream(ctx context.Context, tunnelClient *tunnel.Client, request dealRequest) (soloStream, error) {
	lines := newJSONLines(tunnelClient.Open(soloService))
	reply, err := ask(ctx, lines, request)
	if err != nil {
		_ = lines.Close()
	}
	return soloStream{lines, tunnelClient, reply}, err
}

// soloGame sends a track to the host's referee, through as many tunnels as that takes.
// Its goroutine ends with the game, or with the client.
type soloGame struct {
	client   *Client
	setup    engine.Setup
	unranked string
	paused   bool
	stop     context.CancelFunc

	mu      sync.Mutex
	updates []trackUpdate // all of them, since only the host knows which have arrived
	added   chan struct{}

	ended  chan struct{} // closed once result and err are set
	result Recorded
	err    error
}

func (g *soloGame) Setup() engine.Setup { return g.setup }

func (g *soloGame) Unranked() string { return g.unranked }

func (g *soloGame) Follow(track referee.Track) {
	chunks, paused := track.TakeChunks(), track.Paused()
	if len(chunks) == 0 && paused != g.paused {
		g.add(trackUpdate{Pause: paused})
	}
	for _, chunk := range chunks {
		g.add(trackUpdate{Chunk: chunk, Pause: paused})
	}
	g.paused = paused
}

func (g *soloGame) Err() error {
	select {
	case <-g.ended:
		return cmp.Or(g.err, errorOf(g.result.Error))
	default:
		return nil
	}
}

func (g *soloGame) Finish(ctx context.Context, own *replay.Replay) (profile.Entry, error) {
	waiting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer g.stop()
	defer context.AfterFunc(waiting, g.stop)()
	g.add(trackUpdate{Finish: true})
	<-g.ended
	return g.client.keepUnlessRecorded(ctx, own, g.result, g.err)
}

func (g *soloGame) Abandon() { g.stop() }

func (g *soloGame) add(update trackUpdate) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.updates = append(g.updates, update)
	select {
	case g.added <- struct{}{}:
	default:
	}
}

// updatesFrom returns the updates after so many. The number is the host's word.
func (g *soloGame) updatesFrom(number int) []trackUpdate {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.updates[min(max(number, 0), len(g.updates)):]
}

// run gets the game's result. It tells a player who is still playing that it no longer counts.
func (g *soloGame) run(ctx context.Context, stream soloStream) {
	for answered := false; !answered && g.err == nil; {
		g.result, answered = g.exchange(ctx, stream)
		if !answered {
			stream, g.err = g.resume(ctx, stream)
		}
	}
	finished := slices.ContainsFunc(g.updatesFrom(0), func(u trackUpdate) bool { return u.Finish })
	if !finished && ctx.Err() == nil {
		g.client.uncounted.Store(true)
		g.client.tell("")
		context.AfterFunc(ctx, func() { g.client.uncounted.Store(false) })
	}
	close(g.ended)
}

// exchange sends the updates that the host lacks, until the host answers or the stream ends.
func (g *soloGame) exchange(ctx context.Context, stream soloStream) (result Recorded, answered bool) {
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = stream.Close() })
	var sending sync.WaitGroup
	defer sending.Wait()
	defer cancel()
	sending.Go(func() {
		for sent := stream.reply.Taken; ctx.Err() == nil; {
			for _, update := range g.updatesFrom(sent) {
				writeLine(stream.jsonLines, update)
				sent++
			}
			select {
			case <-g.added:
			case <-ctx.Done():
			}
		}
	})
	return readLine[Recorded](stream.jsonLines)
}

// resume opens the game's stream in the next tunnel. It waits as long as a referee would.
func (g *soloGame) resume(ctx context.Context, lost soloStream) (soloStream, error) {
	if lost.reply.Token == "" {
		return soloStream{}, tunnel.ErrLost
	}
	ctx, cancel := context.WithTimeout(ctx, match.MaxSilence)
	defer cancel()
	select {
	case <-lost.tunnel.Done():
	case <-ctx.Done():
		return soloStream{}, tunnel.ErrLost
	}
	next, err := g.client.connected(ctx)
	if err != nil {
		return soloStream{}, err
	}
	return openSoloStream(ctx, next, dealRequest{Resume: lost.reply.Token})
}
