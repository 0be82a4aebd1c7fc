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
	phrases    []Message // each a Phrase; held as a Message so that reading one allocates nothing
	verbatim   []rule    // the messages whose final period is part of their last field
	rules      []rule
	extensions []rule // the messages that a later level may give further columns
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
		verbatim: []rule{oneLine(boardOfForm, readBoardOf), oneLine(sayForm, readSay)},
		rules: []rule{
			oneLine(introForm, readIntro),
			oneLine("HOHAI!!! I IZ IN UR GAME, LISTENIN ON {}, MAH NAYMZ {}", readIntro),
		},
		extensions: []rule{
			oneLine(trackForm, readTrack),
			oneLine(clientLevelForm, readClientLevel),
			oneLine(joinForm, readJoin),
			oneLine(reportForm, readReport),
			oneLine(returnForm, readReturn),
			oneLine(addBotsForm, readAddBots),
			oneLine(removeBotForm, readRemoveBot),
			oneLine(setRulesForm, readSetRules),
			oneLine(kickForm, readKick),
			oneLine(muteForm, readMute),
			oneLine(presenceForm, readPresence),
			oneLine(setMatchForm, readSetMatch),
			oneLine(setTeamForm, readSetTeam),
			oneLine(handicapForm, readHandicap),
			oneLine(roundTripForm, readRoundTrip),
			oneLine(queueForm, readQueue),
			oneLine(challengeForm, readChallenge),
			oneLine(declineForm, readDecline),
			oneLine(pauseForm, readPause),
		},
	},
	FromLobby: {
		phrases:  []Message{Pong, NotIntroduced, NameTaken, StartSoon, NotUnderstood, GiveUp, Stop, AreYouThere},
		verbatim: []rule{oneLine(chatForm, readChat), oneLine(refusalForm, readRefusal)},
		rules: []rule{
			{rosterForm, (*Reader).roster},
			oneLine(welcomeForm, readWelcome),
			oneLine(seedForm, readSeed),
			oneLine(neighboursForm, readNeighbours),
		},
		extensions: []rule{
			{tracksForm, (*Reader).tracks},
			{dealForm, (*Reader).deal},
			{boardsForm, (*Reader).boards},
			{roomForm, (*Reader).room},
			{roomsForm, (*Reader).rooms},
			oneLine(nicknameForm, readNickname),
			oneLine(offerForm, readOffer),
			oneLine(outForm, readOut),
			oneLine(placedForm, readPlaced),
			oneLine(onlineForm, readOnline),
			oneLine(queueForm, readQueue),
			oneLine(invitationForm, readInvitation),
			oneLine(pauseForm, readPause),
		},
	},
}
