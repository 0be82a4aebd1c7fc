// Package profiletest holds the tests that every kind of profile must pass, and
// real games for them to record.
package profiletest

import (
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Player is the name that every game is played with.
const Player = "tabby"

// pieceTime is slow enough for a person, and quicker than a piece falls one row.
const pieceTime = 125 * time.Millisecond

var (
	sprint   = sync.OnceValue(func() replay.Replay { return play(engine.Sprint, 40) })
	daily    = sync.OnceValue(func() replay.Replay { return play(engine.Daily, 40) })
	marathon = sync.OnceValue(func() replay.Replay { return play(engine.Marathon, 6) })
	short    = sync.OnceValue(func() replay.Replay { return play(engine.Marathon, 1) })
)

// Sprint is a finished sprint, played at that minute of a day. Its first piece
// is dropped after so many milliseconds, under a second, and the others at a fixed pace.
func Sprint(minute, ms int) *replay.Replay { return timed(sprint(), minute, ms) }

// Daily is Sprint as a daily game.
func Daily(minute, ms int) *replay.Replay { return timed(daily(), minute, ms) }

// Marathon is a marathon of a few lines.
func Marathon(minute, ms int) *replay.Replay { return timed(marathon(), minute, ms) }

// ShortMarathon is a marathon of fewer lines than Marathon.
func ShortMarathon(minute, ms int) *replay.Replay { return timed(short(), minute, ms) }

// Idle is a game that can be no best.
func Idle(minute int) *replay.Replay {
	return timed(replay.Replay{Track: replay.Track{Setup: engine.Setup{Mode: engine.Classic, PieceSeed: 1}}}, minute, 1)
}

// Padded returns the game with about so many bytes of keys that change nothing.
func Padded(game *replay.Replay, size int) *replay.Replay {
	padding := slices.Repeat([]replay.Input{{Action: engine.Left}, {Action: engine.Right}}, size/2)
	game.Inputs = append(padding, game.Inputs...)
	return game
}

// play has a bot clear lines with the clock stopped.
func play(mode engine.Mode, lines int) replay.Replay {
	record := replay.Replay{Track: replay.Track{Setup: engine.Setup{Mode: mode, PieceSeed: 42}}}
	game, player := engine.New(record.Setup), bot.New(5, 0, 1)
	for game.State() == engine.Playing && game.Stats().Lines < lines {
		for _, action := range player.Keys(&game) {
			game.Press(action)
			record.Inputs = append(record.Inputs, replay.Input{Action: action})
		}
	}
	return record
}

// timed puts each piece's keys at one moment, before it has begun to fall.
func timed(game replay.Replay, minute, ms int) *replay.Replay {
	game.Name, game.Played = Player, time.Date(2026, time.March, 1, 0, minute, 0, 0, time.UTC)
	game.Length, game.Inputs = time.Duration(ms)*time.Millisecond, slices.Clone(game.Inputs)
	for i := range game.Inputs {
		if i > 0 && game.Inputs[i-1].Action == engine.HardDrop {
			game.Length += pieceTime
		}
		game.Inputs[i].At = game.Length
	}
	return &game
}
