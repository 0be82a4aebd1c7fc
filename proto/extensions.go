package proto

import (
	"strconv"
	"time"
)

// The phrases of lolgrid's extensions. Only AskMore may reach a 2011 program.
const (
	AskMore  Phrase = "I CAN HAZ MOAR?"
	IAmBot   Phrase = "I IZ A BOT"
	AskRooms Phrase = "I CAN HAZ ROOMZ?"
	GiveUp   Phrase = "PLZ GIV UP NAO"  // makes a player lose at once
	Stop     Phrase = "EVERYBODY STAHP" // ends a game with no loser; level 2
)

// Level is a version of the extensions, and includes those below it. Level 0 is the 2011 protocol.
type Level int

// CurrentLevel is the level of the extensions in this package.
const CurrentLevel Level = 2

// Offer answers AskMore with the level that the lobby speaks.
type Offer Level

const offerForm form = "U CAN HAZ MOAR, LEVEL {}"

func (m Offer) Append(b []byte) []byte { return offerForm.append(b, strconv.Itoa(int(m))) }

func readOffer(f *fields) Message { return Offer(f.count()) }

// ClientLevel answers an Offer of 2 or more with the client's own level. Both then
// use the lower of the two. A client that does not send it has level 1.
type ClientLevel Level

const clientLevelForm form = "I HAZ LEVEL {}"

func (m ClientLevel) Append(b []byte) []byte { return clientLevelForm.append(b, strconv.Itoa(int(m))) }

func readClientLevel(f *fields) Message { return ClientLevel(f.count()) }

// Nickname comes before an Offer, to a client whose account has claimed a name.
type Nickname Name

const nicknameForm form = "I KNOWZ U, U R {}"

func (m Nickname) Append(b []byte) []byte { return nicknameForm.append(b, string(m)) }

func readNickname(f *fields) Message { return Nickname(f.name()) }

// Intent is what a client wants to do in the lobby.
type Intent string

// Only Play and Watch name a room; with none, it is the main one.
const (
	Play          Intent = "PLAY"
	Watch         Intent = "WATCH"
	QuickMatch    Intent = "MINGLE"  // play with whoever is waiting
	CreatePrivate Intent = "HIDE"    // open a private room
	Browse        Intent = "BROWSE"  // stay out of every room
	Idle          Intent = "IDLE"    // like Browse, for a client that does not list the rooms; level 2
	Practice      Intent = "PRACTIS" // open a private room, and go on waiting for a person; level 2
)

// Join says where a client wants to be, before its Intro or any time after.
type Join struct {
	Intent Intent
	Room   string
}

const joinForm form = "I WANTZ 2 {} @{}"

func (m Join) Append(b []byte) []byte { return joinForm.append(b, string(m.Intent), m.Room) }

func readJoin(f *fields) Message {
	return Join{word(f, Play, Watch, QuickMatch, CreatePrivate, Browse, Idle, Practice), f.text()}
}

// Refusal says in plain English why the lobby is about to close the connection.
type Refusal struct{ Reason string }

const refusalForm form = "NO U CANT: {}"

func (m Refusal) Append(b []byte) []byte { return refusalForm.append(b, m.Reason) }

func readRefusal(f *fields) Message { return Refusal{f.text()} }

// Report tells the lobby how a player's game ended.
type Report struct {
	Won  bool
	Sent int
	By   Name // who earned the knock-out, if anybody

	Pieces int // level 2
}

const reportForm form = "MAH GAME IZ OVAR, WON {} SENT {} PWND BY {}"

func (m Report) Append(b []byte) []byte {
	b = reportForm.append(b, flag(m.Won), strconv.Itoa(m.Sent), string(m.By))
	if m.Pieces > 0 {
		b = appendColumns(b, strconv.Itoa(m.Pieces))
	}
	return b
}

func readReport(f *fields) Message {
	report := Report{Won: f.flag(), Sent: f.count(), By: f.name()}
	if f.more(1) {
		report.Pieces = f.count()
	}
	return report
}

// Return says that a player is ready for the next game, and on which port.
type Return struct{ Port uint16 }

const returnForm form = "I IZ BAK, LISTENIN ON {}"

func (m Return) Append(b []byte) []byte { return returnForm.append(b, strconv.Itoa(int(m.Port))) }

func readReturn(f *fields) Message { return Return{f.port()} }

// PlayerBoard gives the lobby a board for those who watch.
type PlayerBoard struct {
	Name  Name
	Board Board
}

// BoardInterval is the least time between two PlayerBoards of one player, and between two Boards.
const BoardInterval = 200 * time.Millisecond

// Boards gives a watcher the boards that changed.
type Boards []PlayerBoard

const (
	playerBoardForm form = "{}\t{}"
	boardOfForm          = "LOOK AT TEH BORD OF " + playerBoardForm
	boardsForm      form = "BORDZ R:"
)

func (m PlayerBoard) Append(b []byte) []byte { return m.appendAs(boardOfForm+slot, b) }

// appendAs takes a form with one more slot, to write the cells in two parts.
func (m PlayerBoard) appendAs(f form, b []byte) []byte {
	return f.append(b, string(m.Name), m.Board.emptyTop(), string(m.Board))
}

func readPlayerBoard(f *fields) PlayerBoard {
	name, cells := f.name(), f.raw()
	f.require(len(cells) == boardCells && inLetters(cells))
	return PlayerBoard{name, NewBoard(cells)}
}

func readBoardOf(f *fields) Message { return readPlayerBoard(f) }

func (m Boards) Append(b []byte) []byte {
	b = boardsForm.append(b)
	for i := range m {
		b = m[i].appendAs(playerBoardForm+slot, b)
	}
	return append(b, '\n')
}

func (r *Reader) boards(*fields) (Message, error) {
	boards, err := readRows(r, playerBoardForm, readPlayerBoard)
	return Boards(boards), err
}
