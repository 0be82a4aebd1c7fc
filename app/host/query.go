package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"charm.land/ssh"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	queryRows = 100
	// queryTimeout is how long a client may take to read an answer.
	queryTimeout = time.Minute
)

// query is a command that needs no terminal. It reads what its visitor may see.
type query struct {
	binary bool // a terminal would garble the output
	run    func(ctx context.Context, leaderboards ui.Leaders, args []string) ([]byte, error)
}

var queries = map[string]*query{"leaders": {run: queryLeaders}, "replay": {run: queryReplay, binary: true}}

func queryNamed(words []string) *query {
	if len(words) == 0 {
		return nil
	}
	return queries[strings.ToLower(words[0])]
}

// IsQuery reports whether an ssh command prints an answer, and draws no screen.
func IsQuery(words []string) bool { return queryNamed(words) != nil }

// serveQuery writes all of a query's output, or none.
func (s *session) serveQuery(client ssh.Session, q *query, args []string) error {
	c := s.connection
	if _, _, hasPty := client.Pty(); hasPty && q.binary {
		return errors.New("a replay is a file; leave out -t, and type: ssh HOST replay ID > FILE")
	}
	ctx, cancel := context.WithTimeout(s.open, queryTimeout)
	defer cancel()
	output, err := q.run(ctx, s.appConfig(ctx, cpuMeter{&c.allowance.cpu, ctx}, byTerminal).Host.Store, args)
	if err != nil {
		return err
	}
	defer time.AfterFunc(queryTimeout, func() { c.abort(errStalled) }).Stop()
	defer context.AfterFunc(c.host.graceOver, c.close)()
	_, err = client.Write(output)
	return err
}

func queryReplay(ctx context.Context, leaderboards ui.Leaders, args []string) ([]byte, error) {
	if len(args) != 1 {
		return nil, errors.New("type: ssh HOST replay ID > FILE")
	}
	game, err := leaderboards.Replay(ctx, args[0])
	if errors.Is(err, profile.ErrNoReplay) {
		return nil, fmt.Errorf("there is no replay %.40q that you may see", args[0])
	}
	if err != nil {
		return nil, err
	}
	return game.MarshalBinary()
}

// The rows that scripts read. Their names never change.
type (
	ratingRow struct {
		Rank   int        `json:"rank"`
		Name   proto.Name `json:"name"`
		Rating int        `json:"rating"`
		Games  int        `json:"games"`
	}
	modeRow struct {
		Rank         int        `json:"rank"`
		Name         proto.Name `json:"name"`
		Milliseconds int64      `json:"ms"`
		Lines        int        `json:"lines"`
		Score        int        `json:"score"`
		Pieces       int        `json:"pieces"`
		Played       time.Time  `json:"played"`
		Replay       string     `json:"replay"`
	}
)

func queryLeaders(ctx context.Context, leaderboards ui.Leaders, args []string) ([]byte, error) {
	name := strings.Join(args, "")
	var output bytes.Buffer
	lines := json.NewEncoder(&output)
	if strings.EqualFold(name, "rating") {
		players, err := leaderboards.Ratings(ctx, queryRows)
		for i, p := range players {
			err = errors.Join(err, lines.Encode(ratingRow{i + 1, p.Name, p.Points, p.Games}))
		}
		return output.Bytes(), err
	}
	mode, known := engine.ModeByName(name)
	if !known || !mode.Info().Leaderboard {
		names := []string{"rating"}
		for _, mode := range ui.OfferedModes(func(m engine.Mode) bool { return m.Info().Leaderboard }) {
			names = append(names, mode.String())
		}
		return nil, fmt.Errorf("there is no leaderboard %.40q; type leaders and one of: %s", name, strings.Join(names, ", "))
	}
	leaders, err := leaderboards.Leaders(ctx, mode, queryRows)
	for i, l := range leaders {
		game := l.Summary
		err = errors.Join(err, lines.Encode(modeRow{
			Rank: i + 1, Name: l.Name, Milliseconds: game.Length.Milliseconds(), Lines: game.Stats.Lines,
			Score: game.Stats.Score, Pieces: game.Stats.Pieces, Played: game.Played.UTC(), Replay: l.ReplayID,
		}))
	}
	return output.Bytes(), err
}
