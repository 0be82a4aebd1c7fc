package main

import (
	"log"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// journal is what the players of a cluster have seen. It takes no host's word but
// what a host showed to a player.
type journal struct {
	mu     sync.Mutex
	phases []*phase
	games  map[string]*seenGame
	saved  []savedResult
	ended  time.Time
}

// phase lasts from one fault to the next.
type phase struct {
	fault
	began        time.Time
	told         tally         // what hosts said to players
	longestAway  time.Duration // that a player was out of their room
	lostScores   int
	failedTracks int
}

type seenGame struct {
	room         string
	players      int
	dealt, moved time.Time // moved is when somebody last saw another's piece lock
}

// savedResult is one player's result of one game.
type savedResult struct {
	Player string // the name that they asked for
	Game   string // empty if the player was not told which
	Change int    // of their rating
}

// savedMessage tells of a game that was saved late. Otherwise the player's seat shows the change.
var savedMessage = regexp.MustCompile(`You are now rated \S+ \((\S+)\)`)

func newJournal() *journal {
	return &journal{games: map[string]*seenGame{}, phases: []*phase{{fault: fault{name: "arrival"}, told: tally{}}}}
}

func (j *journal) begin(f fault) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.phases = append(j.phases, &phase{fault: f, began: time.Now(), told: tally{}})
}

func (j *journal) current() *phase { return j.phases[len(j.phases)-1] }

func (j *journal) logPhase() {
	j.mu.Lock()
	defer j.mu.Unlock()
	p := j.current()
	log.Printf("  longest out of a room %.1f s, scores lost %d, tracks refused %d", p.longestAway.Seconds(), p.lostScores, p.failedTracks)
	p.told.log("told")
}

// fullRoomsSince returns the rooms that have dealt a game to so many players.
func (j *journal) fullRoomsSince(since time.Time, players int) map[string]bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	rooms := map[string]bool{}
	for _, g := range j.games {
		if g.players == players && g.dealt.After(since) {
			rooms[g.room] = true
		}
	}
	return rooms
}

// witness writes what one player sees into a journal.
type witness struct {
	*journal
	name, room string

	heard, wins   int
	awaySince     time.Time
	trouble       bool
	field         *player.Field
	id            string
	game          *seenGame
	pieces        int // of the other players
	failed, rated bool
}

func (j *journal) observer(p *tunnelPlayer) func(time.Time, *player.Player) {
	w := &witness{journal: j, name: string(p.name), room: p.visit.Room}
	return func(now time.Time, p *player.Player) {
		j.mu.Lock()
		defer j.mu.Unlock()
		w.observeChat(p.Lobby())
		if p.Field() != nil {
			w.observeGame(now, p.Field())
		}
		w.observeSeat(now, p.Lobby())
	}
}

func (w *witness) observeChat(lobby *client.View) {
	for _, line := range lobby.ChatSince(w.heard) {
		if saved := savedMessage.FindStringSubmatch(line.Text); saved != nil {
			change, _ := strconv.Atoi(saved[1])
			w.saved = append(w.saved, savedResult{w.name, "", change})
		} else if line.From == proto.HostName && !strings.Contains(line.Text, namePrefix) { // not news of a player
			w.current().told[line.Text]++
		}
	}
	if lobby.Err != nil && !w.trouble {
		w.current().told["turned away: "+lobby.Err.Error()]++
	}
	w.heard, w.trouble = lobby.ChatCount, lobby.Err != nil
}

func (w *witness) observeSeat(now time.Time, lobby *client.View) {
	seat, seated := lobby.Seat(lobby.Name)
	if !seated || lobby.Reconnecting || lobby.Err != nil || lobby.Room.Name != w.room {
		if w.awaySince.IsZero() {
			w.awaySince = now
		}
		w.current().longestAway = max(w.current().longestAway, now.Sub(w.awaySince))
		return
	}
	if seat.Wins < w.wins {
		w.current().lostScores++
	}
	w.wins, w.awaySince = seat.Wins, time.Time{}
	if seat.RatingChange != 0 && !w.rated && w.placed() && !lobby.Room.Playing {
		w.saved, w.rated = append(w.saved, savedResult{w.name, w.id, seat.RatingChange}), true
	}
}

func (w *witness) placed() bool {
	return w.field != nil && w.field.Own != proto.Nobody && w.field.Players[w.field.Own].Place > 0
}

func (w *witness) observeGame(now time.Time, field *player.Field) {
	if field != w.field {
		id := field.Replay().ID
		if w.games[id] == nil {
			w.games[id] = &seenGame{room: w.room, players: len(field.Players), dealt: now, moved: now}
		}
		w.field, w.id, w.game, w.pieces, w.failed, w.rated = field, id, w.games[id], 0, false, false
	}
	pieces := 0
	for seat, other := range field.Players {
		if seat != field.Own && other.Game() != nil {
			pieces += other.Game().Stats().Pieces
		}
	}
	if pieces > w.pieces {
		w.pieces, w.game.moved = pieces, now
	}
	if field.Own != proto.Nobody && field.Players[field.Own].Failure != "" && !w.failed {
		w.failed = true
		w.current().failedTracks++
	}
}

// tally counts sentences.
type tally map[string]int

func (t tally) log(label string) {
	for _, text := range slices.Sorted(maps.Keys(t)) {
		if text != "" {
			log.Printf("  %s %d times: %s", label, t[text], text)
		}
	}
}
