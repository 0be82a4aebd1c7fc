package proto

import (
	"strconv"
	"time"
)

// IdlePingInterval is how often a client with the intent Idle pings. A host has thousands of them.
const IdlePingInterval = 5 * time.Second

// LobbyTimeout returns the silence that ends a link to a lobby. It is longer for a
// client of level 2 that is in no room.
func LobbyTimeout(roomless bool) time.Duration {
	if roomless {
		return 3 * IdlePingInterval
	}
	return 6 * time.Second
}

// AreYouThere asks a client of level 2 for a Ping at once, because its account has connected again.
const AreYouThere Phrase = "U THERE?"

// How players find each other, from level 2.
type (
	// Online counts the people on a host. A client that is in no room gets it when it changes.
	Online struct {
		People  int
		Waiting int // for a game in Play online, or for a ranked duel
	}
	// Queue joins or leaves the queue for a ranked duel. The lobby sends it back
	// whenever the client's place in the queue begins or ends.
	Queue struct{ Queued bool }
	// Challenge asks another player for a ranked duel.
	Challenge struct{ Name Name }
	// Invitation offers a game with another person. To accept it, Join its room.
	Invitation struct {
		Reason  InvitationReason
		From    Name
		Room    string
		Seconds int // for which it stands; 0 withdraws it
	}
	// Decline refuses the Invitation to a room.
	Decline struct{ Room string }
)

// InvitationReason says what led to an Invitation.
type InvitationReason string

// The reasons.
const (
	Paired     InvitationReason = "paired" // by the queue for ranked duels
	Challenged InvitationReason = "challenged"
	Arrived    InvitationReason = "arrived" // in Play online, while this player plays bots
)

const (
	onlineForm     form = "PPL ONLINE {}, WAITIN {}"
	queueForm      form = "WAITIN 4 A DUEL {}"
	challengeForm  form = "FITE ME @{}"
	invitationForm form = "COME PLAY {}\t{}\t{}\t{}"
	declineForm    form = "NO THX @{}"
)

func (m Online) Append(b []byte) []byte {
	return onlineForm.append(b, strconv.Itoa(m.People), strconv.Itoa(m.Waiting))
}

func (m Invitation) Append(b []byte) []byte {
	return invitationForm.append(b, string(m.Reason), string(m.From), m.Room, strconv.Itoa(m.Seconds))
}

func (m Queue) Append(b []byte) []byte     { return queueForm.append(b, flag(m.Queued)) }
func (m Challenge) Append(b []byte) []byte { return challengeForm.append(b, string(m.Name)) }
func (m Decline) Append(b []byte) []byte   { return declineForm.append(b, m.Room) }

func readOnline(f *fields) Message    { return Online{f.count(), f.count()} }
func readQueue(f *fields) Message     { return Queue{f.flag()} }
func readChallenge(f *fields) Message { return Challenge{f.name()} }
func readDecline(f *fields) Message   { return Decline{f.text()} }

func readInvitation(f *fields) Message {
	return Invitation{anyWord[InvitationReason](f), f.name(), f.text(), f.count()}
}
