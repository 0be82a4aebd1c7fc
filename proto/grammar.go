package proto

// Speaker is who is at the other end of a connection. It decides which lines
// are messages: a board's heading means nothing to a lobby.
type Speaker uint8

// The speakers.
const (
	FromPeer Speaker = iota
	FromClient
	FromLobby
)

// grammar is everything that one speaker may say.
type grammar struct {
	phrases  []Message // each a Phrase, ready to return
	verbatim []rule    // the messages whose final period is part of their last field
	rules    []rule
}

// A rule turns a line of its form into a message, reading on if rows follow.
type rule struct {
	form form
	read func(*Reader, *fields) (Message, error)
}

func oneLine(f form, read func(*fields) Message) rule {
	return rule{f, func(_ *Reader, values *fields) (Message, error) {
		m := read(values)
		return m, values.err
	}}
}

var grammars = [...]grammar{
	FromPeer: {
		phrases: []Message{Ack},
		rules: []rule{
			{boardForm, (*Reader).board},
			{penaltyForm, (*Reader).penalty},
			oneLine(helloForm, readHello),
			oneLine("HOHAI!! I IZ {}", readHello),
			oneLine(greetingForm, readGreeting),
			oneLine(lostForm, readLost),
			{lostHead, (*Reader).wrappedLost},
		},
	},
	FromClient: {
		phrases:  []Message{Ping, Start, Leave, Ack, AskMore, IAmBot, AskRooms},
		verbatim: []rule{oneLine(showForm, readShow), oneLine(sayForm, readSay)},
		rules: []rule{
			oneLine(introForm, readIntro),
			oneLine("HOHAI!!! I IZ IN UR GAME, LISTENIN ON {}, MAH NAYMZ {}", readIntro),
			oneLine(visitForm, readVisit),
			oneLine(reportForm, readReport),
			oneLine(backForm, readBack),
		},
	},
	FromLobby: {
		phrases:  []Message{Pong, NotIntroduced, NameTaken, StartSoon, NotUnderstood, GiveUp},
		verbatim: []rule{oneLine(chatForm, readChat), oneLine(refusalForm, readRefusal)},
		rules: []rule{
			{boardsForm, (*Reader).boards},
			{rosterForm, (*Reader).roster},
			{roomForm, (*Reader).room},
			{roomsForm, (*Reader).rooms},
			oneLine(welcomeForm, readWelcome),
			oneLine(seedForm, readSeed),
			oneLine(neighboursForm, readNeighbours),
			oneLine(nicknameForm, readNickname),
			oneLine(offerForm, readOffer),
		},
	},
}
