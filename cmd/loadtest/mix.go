package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// role is what one player does.
type role struct {
	command string                // given to ssh; "join" and "watch" get the name of a room
	start   func(*terminal) error // once everybody has connected
	script  []string              // pressed over and over; each key changes the screen
	lasts   time.Duration         // after that, a key of the script may change nothing; 0 for never
	large   bool                  // has a largeWindow
}

// A mix is the roles of one group of players. If they share a room, the first is its master.
type mix []role

var (
	shuffle = []string{left, right}
	// stack drops 1.4 pieces a second onto three heaps, and never pushes against a wall.
	stack = []string{left, left, left, space, right, right, right, space, left, right, space}

	echoClient = role{start: awaitMenu, script: shuffle}
	sprinter   = role{command: "sprint", start: awaitPiece, script: shuffle, lasts: 30 * time.Second} // until two pieces meet
	botsPlayer = role{command: "bots", start: awaitPiece, script: stack}
	member     = role{command: "join", start: awaitPiece, script: stack}
	watcher    = role{command: "watch", start: func(*terminal) error { return nil }}
	chatter    = role{command: "join", start: beginLine, script: strings.Split("o hai, i can haz game"+enter, "")}
	browser    = role{start: openLeaderboards, script: []string{tab}}

	sprintMix = mix{sprinter}
	// A script clears no lines, so it takes a bot to send penalties.
	ringsMix        = mix{master("/bot 5" + enter), member, member}
	botsMix         = mix{botsPlayer}
	strongBotsMix   = mix{master("/bot 5 3" + enter)}
	fullRoomsMix    = slices.Concat(mix{master("")}, slices.Repeat(mix{member}, 31), slices.Repeat(mix{watcher}, 100))
	chatMix         = slices.Repeat(mix{chatter}, 10)
	leaderboardsMix = mix{browser}
)

// master types some chat commands, and then starts the room's game.
func master(commands string) role {
	r := member
	r.start = func(t *terminal) error {
		t.send(commands + enter)
		return awaitPiece(t)
	}
	return r
}

func (r role) inRoom() bool { return r.command == "join" || r.command == "watch" }

func (r role) commandLine(room int) string {
	if r.inRoom() {
		return r.command + " " + roomName(room)
	}
	return r.command
}

func roomName(number int) string { return fmt.Sprint("room-", number) }

func (r role) window() window {
	if r.large {
		return largeWindow
	}
	return usualWindow
}

func (m mix) inLargeWindows() mix {
	m = slices.Clone(m)
	for i := range m {
		m[i].large = true
	}
	return m
}

func awaitMenu(t *terminal) error { return t.await(menuShown) }

func awaitPiece(t *terminal) error { return t.await(pieceInPlay) }

// beginLine types a letter, because Enter on an empty line would start a game.
func beginLine(t *terminal) error {
	t.press("o")
	return nil
}

// openLeaderboards finds its place in the menu by moving down until the entry is
// drawn again, which happens when the cursor reaches it.
func openLeaderboards(t *terminal) error {
	if err := awaitMenu(t); err != nil {
		return err
	}
	for range usualWindow.rows {
		t.forget()
		t.press(down)
		if t.saw(leaderboardsEntry) {
			t.press(enter)
			return nil
		}
	}
	return errors.New("the menu's cursor never reached the leaderboards")
}
