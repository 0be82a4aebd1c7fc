package proto

import "strconv"

// What a client may ask of its room, from level 2. A refusal comes back as chat.
type (
	// AddBots seats bots that the lobby runs.
	AddBots struct{ Level, Count int }
	// RemoveBot removes one of the lobby's bots: any of them, if Name is empty.
	RemoveBot struct{ Name Name }
	// SetRules chooses the rules of the next game.
	SetRules struct{ Rules Rules }
	// Kick sends a player away.
	Kick struct{ Name Name }
	// Mute stops a player's chat from reaching the sender, or lets it through again.
	Mute struct {
		Name  Name
		Muted bool
	}
	// Pause stops or resumes a game of one person. The lobby passes it on to the bots.
	Pause struct{ Paused bool }
	// SetPresence says whether the sender wants to be in the next game.
	SetPresence struct{ Presence Presence }
	// SetMatch chooses how many wins make a champion, and how many teams play. 0 is none.
	SetMatch struct{ FirstTo, Teams int }
	// SetTeam puts a player in a team, counted from 1.
	SetTeam struct {
		Name Name
		Team int
	}
	// SetHandicap spares a player so many per cent of the penalty lines sent to them.
	SetHandicap struct {
		Name    Name
		Percent int
	}
	// RoundTrip tells the room the sender's round trip to the host, in milliseconds.
	RoundTrip int
)

const (
	addBotsForm   form = "I CAN HAZ {} BOTZ OF LEVEL {}?"
	removeBotForm form = "DO NOT WANT BOT @{}"
	setRulesForm  form = "WE PLAYZ BY {} RULEZ"
	kickForm      form = "GO AWAI @{}"
	muteForm      form = "SHH {} @{}"
	pauseForm     form = "BRB {}"
	presenceForm  form = "MAH STATUS IZ {}"
	setMatchForm  form = "FURST 2 {} WINZ, {} TEAMZ"
	setTeamForm   form = "TEAM {} 4 @{}"
	handicapForm  form = "GO EASY {} ON @{}"
	roundTripForm form = "MAH LAG IZ {}"
)

func (m AddBots) Append(b []byte) []byte {
	return addBotsForm.append(b, strconv.Itoa(m.Count), strconv.Itoa(m.Level))
}

func (m RemoveBot) Append(b []byte) []byte   { return removeBotForm.append(b, string(m.Name)) }
func (m SetRules) Append(b []byte) []byte    { return setRulesForm.append(b, string(m.Rules)) }
func (m Kick) Append(b []byte) []byte        { return kickForm.append(b, string(m.Name)) }
func (m Mute) Append(b []byte) []byte        { return muteForm.append(b, flag(m.Muted), string(m.Name)) }
func (m Pause) Append(b []byte) []byte       { return pauseForm.append(b, flag(m.Paused)) }
func (m SetPresence) Append(b []byte) []byte { return presenceForm.append(b, string(m.Presence)) }
func (m RoundTrip) Append(b []byte) []byte   { return roundTripForm.append(b, strconv.Itoa(int(m))) }

func (m SetMatch) Append(b []byte) []byte {
	return setMatchForm.append(b, strconv.Itoa(m.FirstTo), strconv.Itoa(m.Teams))
}

func (m SetTeam) Append(b []byte) []byte {
	return setTeamForm.append(b, strconv.Itoa(m.Team), string(m.Name))
}

func (m SetHandicap) Append(b []byte) []byte {
	return handicapForm.append(b, strconv.Itoa(m.Percent), string(m.Name))
}

func readPresence(f *fields) Message  { return SetPresence{word(f, Here, Ready, Away)} }
func readSetMatch(f *fields) Message  { return SetMatch{f.count(), f.count()} }
func readSetTeam(f *fields) Message   { return SetTeam{Team: f.count(), Name: f.name()} }
func readHandicap(f *fields) Message  { return SetHandicap{Percent: f.count(), Name: f.name()} }
func readRoundTrip(f *fields) Message { return RoundTrip(f.count()) }
func readAddBots(f *fields) Message   { return AddBots{Count: f.count(), Level: f.count()} }
func readRemoveBot(f *fields) Message { return RemoveBot{f.name()} }
func readSetRules(f *fields) Message  { return SetRules{anyWord[Rules](f)} }
func readKick(f *fields) Message      { return Kick{f.name()} }
func readMute(f *fields) Message      { return Mute{Muted: f.flag(), Name: f.name()} }
func readPause(f *fields) Message     { return Pause{f.flag()} }
