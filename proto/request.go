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
)

const (
	addBotsForm   form = "I CAN HAZ {} BOTZ OF LEVEL {}?"
	removeBotForm form = "DO NOT WANT BOT @{}"
	setRulesForm  form = "WE PLAYZ BY {} RULEZ"
	kickForm      form = "GO AWAI @{}"
	muteForm      form = "SHH {} @{}"
	pauseForm     form = "BRB {}"
)

func (m AddBots) Append(b []byte) []byte {
	return addBotsForm.append(b, strconv.Itoa(m.Count), strconv.Itoa(m.Level))
}

func (m RemoveBot) Append(b []byte) []byte { return removeBotForm.append(b, string(m.Name)) }
func (m SetRules) Append(b []byte) []byte  { return setRulesForm.append(b, string(m.Rules)) }
func (m Kick) Append(b []byte) []byte      { return kickForm.append(b, string(m.Name)) }
func (m Mute) Append(b []byte) []byte      { return muteForm.append(b, flag(m.Muted), string(m.Name)) }
func (m Pause) Append(b []byte) []byte     { return pauseForm.append(b, flag(m.Paused)) }

func readAddBots(f *fields) Message   { return AddBots{Count: f.count(), Level: f.count()} }
func readRemoveBot(f *fields) Message { return RemoveBot{f.name()} }
func readSetRules(f *fields) Message  { return SetRules{anyWord[Rules](f)} }
func readKick(f *fields) Message      { return Kick{f.name()} }
func readMute(f *fields) Message      { return Mute{Muted: f.flag(), Name: f.name()} }
func readPause(f *fields) Message     { return Pause{f.flag()} }
