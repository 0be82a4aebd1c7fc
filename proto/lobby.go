package proto

import (
	"bytes"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
)

// DefaultPort is where a lobby listens unless told otherwise.
const DefaultPort = 4241

// Phrase is a message with no fields.
type Phrase string

// The phrases of the 2011 text.
const (
	Ping  Phrase = "I CAN HAZ A PONG?"
	Start Phrase = "I CAN HAZ A TETRIS!!!"
	Leave Phrase = "ME CHOOSE TEH RED PILL, KTHXBYE"
	Ack   Phrase = "KTHXBYE" // acknowledges Neighbours, or a Board

	NotIntroduced Phrase = "DUNNO WHO JOO IZ, WHO R U?"
	NameTaken     Phrase = "ALL UR NAMZ R BELONG TO SUMONE ELSE!!!"
	Pong          Phrase = "LOLYES"
	StartSoon     Phrase = "TEH TETRIS WILL START SOON"
	NotUnderstood Phrase = "DOES NOT COMPUTE. WUT DYA MEEN?"
)

func (m Phrase) Append(b []byte) []byte { return form(m).append(b) }

// Unknown is a line that is no message of its speaker.
type Unknown struct{ Line string }

func (m Unknown) Append(b []byte) []byte { return form(slot).append(b, m.Line) }

// Intro introduces a client to the lobby. Its name is as sent: see Name.Check.
type Intro struct {
	Port uint16
	Name Name
}

const introForm form = "HOHAI!! I IZ IN UR GAME, LISTENIN ON {}, MAH NAYMZ {}"

func (m Intro) Append(b []byte) []byte {
	return introForm.append(b, strconv.Itoa(int(m.Port)), string(m.Name))
}

func readIntro(f *fields) Message { return Intro{f.port(), f.name()} }

// Welcome accepts an Intro.
type Welcome struct{ Name Name }

const welcomeForm form = "WELCUM {}, PREPARE YRSELF TO ENTER TEH TETRIS!!"

func (m Welcome) Append(b []byte) []byte { return welcomeForm.append(b, string(m.Name)) }

func readWelcome(f *fields) Message { return Welcome{f.name()} }

// Say is a client's line of chat.
type Say struct{ Text string }

const sayForm form = "I SAYZ {}"

func (m Say) Append(b []byte) []byte { return sayForm.append(b, m.Text) }

func readSay(f *fields) Message { return Say{f.text()} }

// Chat is a Say, as the lobby passes it on.
type Chat struct {
	From Name
	Text string
}

const chatForm form = "WUT PPL SAYZ {}\t{}"

func (m Chat) Append(b []byte) []byte { return chatForm.append(b, string(m.From), m.Text) }

// Fits reports whether the chat line is short enough to send.
func (m Chat) Fits() bool { return len(m.Append(nil)) <= MaxLine }

func readChat(f *fields) Message { return Chat{f.name(), f.text()} }

// Roster is the list of players: the master first, then in ring order.
type Roster []Player

// Player is one row of a Roster.
type Player struct {
	Name    Name
	Address netip.AddrPort
}

const (
	rosterForm form = "PLAYERZ LIST R:"
	playerForm form = "{}\t{}"
)

func (m Roster) Append(b []byte) []byte {
	b = rosterForm.append(b)
	for _, p := range m {
		b = playerForm.append(b, string(p.Name), p.Address.String())
	}
	return append(b, '\n')
}

func (r *Reader) roster(*fields) (Message, error) {
	players, err := readRows(r, slot, readPlayer)
	return Roster(players), err
}

// readPlayer splits a row at its last tab, since another lobby may allow tabs in a name.
func readPlayer(f *fields) Player {
	row := slices.Concat(f.raw(), f.extra)
	tab := bytes.LastIndexByte(row, '\t')
	f.require(tab >= 0)
	f.values = append(f.values, row[:max(tab, 0)], row[tab+1:])
	return Player{f.name(), f.address()}
}

// Seed starts the piece generator. Read from the wire, it is 1 to MaxSeed.
type Seed int

// MaxSeed is the largest seed that the generator of the 2011 text tells apart.
const MaxSeed = 32002

const seedForm form = "SEED R {}"

func (m Seed) Append(b []byte) []byte { return seedForm.append(b, strconv.Itoa(int(m))) }

func readSeed(f *fields) Message {
	seed := new(big.Int)
	_, ok := seed.SetString(f.text(), 10)
	f.require(ok)
	if !ok {
		return nil
	}
	return Seed(max(seed.Mod(seed, big.NewInt(MaxSeed+1)).Int64(), 1))
}

// Neighbours gives a player its place in the ring, and starts the game.
type Neighbours struct{ Starboard, Larboard netip.AddrPort }

const neighboursForm form = "U PLAYS WIF {} AT STARBOARD N {} AT LARBOARD"

func (m Neighbours) Append(b []byte) []byte {
	return neighboursForm.append(b, m.Starboard.String(), m.Larboard.String())
}

func readNeighbours(f *fields) Message { return Neighbours{f.address(), f.address()} }
