package remote

import (
	"bufio"
	"context"
	"encoding/json"
	"net"

	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// A solo game is one stream of JSON lines: a dealRequest and its dealReply, then
// trackUpdates. A Recorded answers the last of them, or the first that breaks a rule.
// If the tunnel ends, a stream in the next one can resume the game.
const (
	soloService tunnel.Service = "solo"

	maxSoloLine = 4 << 10
	// maxSoloGames lets a retry start while the game before it is being saved.
	maxSoloGames = 4
)

type (
	dealRequest struct {
		Mode   engine.Mode
		Name   proto.Name
		Resume string `json:",omitempty"` // the token of a game, in place of the other fields
	}
	dealReply struct {
		Setup    []byte
		Unranked string
		Error    string
		Token    string // empty if the game cannot be resumed
		Taken    int    // how many of its updates the host has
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

// ask sends a request and waits for its reply. If that takes too long, it closes the stream.
func ask(ctx context.Context, stream jsonLines, request dealRequest) (dealReply, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
	writeLine(stream, request)
	reply, ok := readLine[dealReply](stream)
	if !ok {
		return reply, tunnel.ErrLost
	}
	return reply, errorOf(reply.Error)
}
