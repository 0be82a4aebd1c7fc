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
	GiveUp   Phrase = "PLZ GIV UP NAO" // to a player whose game keeps others waiting
)

// Offer answers AskMore with the level of the extensions that the lobby speaks.
// A level includes those below it.
type Offer int

// Level is the level of the extensions in this package.
const Level Offer = 1

const offerForm form = "U CAN HAZ MOAR, LEVEL {}"

func (m Offer) Append(b []byte) []byte { return offerForm.append(b, strconv.Itoa(int(m))) }

func readOffer(f *fields) Message { return Offer(f.count()) }

// Nickname comes before an Offer, to a client whose account has claimed a name.
type Nickname Name

const nicknameForm form = "I KNOWZ U, U R {}"

func (m Nickname) Append(b []byte) []byte { return nicknameForm.append(b, string(m)) }

func readNickname(f *fields) Message { return Nickname(f.name()) }

// Errand is what a client came for.
type Errand string

// Only Play and Watch name a room; with none, it is the main one.
const (
	Play   Errand = "PLAY"
	Watch  Errand = "WATCH"
	Mingle Errand = "MINGLE" // play with whoever is waiting
	Hide   Errand = "HIDE"   // open a private room
	Browse Errand = "BROWSE" // stay out of every room
)

// Visit says where a client wants to be, before its Intro or any time after.
type Visit struct {
	Errand Errand
	Room   string
}

const visitForm form = "I WANTZ 2 {} @{}"

func (m Visit) Append(b []byte) []byte { return visitForm.append(b, string(m.Errand), m.Room) }

func readVisit(f *fields) Message {
	return Visit{word(f, Play, Watch, Mingle, Hide, Browse), f.text()}
}

// Refusal is the lobby's last word, in plain English.
type Refusal struct{ Reason string }

const refusalForm form = "NO U CANT: {}"

func (m Refusal) Append(b []byte) []byte { return refusalForm.append(b, m.Reason) }

func readRefusal(f *fields) Message { return Refusal{f.text()} }

// Report tells the lobby how a player's game ended.
type Report struct {
	Won  bool
	Sent int
	By   Name // who earned the knock-out, if anybody
}

const reportForm form = "MAH GAME IZ OVAR, WON {} SENT {} PWND BY {}"

func (m Report) Append(b []byte) []byte {
	return reportForm.append(b, flag(m.Won), strconv.Itoa(m.Sent), string(m.By))
}

func readReport(f *fields) Message { return Report{f.flag(), f.count(), f.name()} }

// Back says that a player is ready for the next game, and on which port.
type Back struct{ Port uint16 }

const backForm form = "I IZ BAK, LISTENIN ON {}"

func (m Back) Append(b []byte) []byte { return backForm.append(b, strconv.Itoa(int(m.Port))) }

func readBack(f *fields) Message { return Back{f.port()} }

// Show gives the lobby a board for those who watch.
type Show struct {
	Name  Name
	Board Board
}

// ShowEvery is the least time between two Shows of one board, and between two Boards.
const ShowEvery = 200 * time.Millisecond

// Boards gives a watcher the boards that changed.
type Boards []Show

const (
	shownForm  form = "{}\t{}"
	showForm        = "LOOK AT TEH BORD OF " + shownForm
	boardsForm form = "BORDZ R:"
)

func (m Show) Append(b []byte) []byte { return m.appendAs(showForm+slot, b) }

// appendAs takes a form with one more slot, to write the cells in two parts.
func (m Show) appendAs(f form, b []byte) []byte {
	return f.append(b, string(m.Name), m.Board.sky(), string(m.Board))
}

func readShown(f *fields) Show {
	name, cells := f.name(), f.raw()
	f.require(len(cells) == boardCells && inLetters(cells))
	return Show{name, NewBoard(cells)}
}

func readShow(f *fields) Message { return readShown(f) }

func (m Boards) Append(b []byte) []byte {
	b = boardsForm.append(b)
	for i := range m {
		b = m[i].appendAs(shownForm+slot, b)
	}
	return append(b, '\n')
}

func (r *Reader) boards(*fields) (Message, error) {
	shows, err := readRows(r, shownForm, readShown)
	return Boards(shows), err
}
