package proto_test

import (
	"errors"
	"io"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/lolgrid/lolgrid/proto"
)

// An example is a message and its text on the wire.
type example struct {
	from    proto.Speaker
	text    string
	message proto.Message
}

const (
	peer   = proto.FromPeer
	client = proto.FromClient
	lobby  = proto.FromLobby

	boardHead = "MAH BORD LOOKZ LIEK DIS\n"
	emptyRow  = "..........\n"
)

var (
	v4 = netip.MustParseAddrPort("1.2.3.4:5")
	v6 = netip.MustParseAddrPort("[::1]:5")

	board      = proto.Board(boardCells)
	boardRows  = "i.........\n" + strings.Repeat(emptyRow, 18) + "iszjltop..\n"
	boardCells = strings.ReplaceAll(boardRows, "\n", "")
)

// written is every message, in the one form that lolgrid sends.
var written = []example{
	{client, "HOHAI!! I IZ IN UR GAME, LISTENIN ON 5001, MAH NAYMZ Zoë B\n", proto.Intro{Port: 5001, Name: "Zoë B"}},
	{client, "I CAN HAZ A PONG?\n", proto.Ping},
	{client, "I SAYZ gl hf… 猫 100%s {}.\n", proto.Say{Text: "gl hf… 猫 100%s {}."}},
	{client, "I CAN HAZ A TETRIS!!!\n", proto.Start},
	{client, "ME CHOOSE TEH RED PILL, KTHXBYE\n", proto.Leave},
	{client, "KTHXBYE\n", proto.Ack},

	{lobby, "DUNNO WHO JOO IZ, WHO R U?\n", proto.NotIntroduced},
	{lobby, "WELCUM a, b, PREPARE YRSELF TO ENTER TEH TETRIS!!\n", proto.Welcome{Name: "a, b"}},
	{lobby, "ALL UR NAMZ R BELONG TO SUMONE ELSE!!!\n", proto.NameTaken},
	{lobby, "LOLYES\n", proto.Pong},
	{lobby, "WUT PPL SAYZ {}\tone\ttwo...\n", proto.Chat{From: "{}", Text: "one\ttwo..."}},
	{lobby, "TEH TETRIS WILL START SOON\n", proto.StartSoon},
	{lobby, "SEED R 32002\n", proto.Seed(32002)},
	{lobby, "U PLAYS WIF 1.2.3.4:5 AT STARBOARD N [::1]:5 AT LARBOARD\n", proto.Neighbours{Starboard: v4, Larboard: v6}},
	{lobby, "PLAYERZ LIST R:\na\t1.2.3.4:5\nZoë B\t[::1]:5\n\n", proto.Roster{{Name: "a", Address: v4}, {Name: "Zoë B", Address: v6}}},
	{lobby, "PLAYERZ LIST R:\n\n", proto.Roster(nil)},
	{lobby, "DOES NOT COMPUTE. WUT DYA MEEN?\n", proto.NotUnderstood},

	{peer, "HOHAI!!! I IZ a\n", proto.Hello{Name: "a"}},
	{peer, "GRT! ME WUZ WAITIN 4 U TO PLAY WIF!! MAH NAYMZ b\n", proto.Greeting{Name: "b"}},
	{peer, boardHead + boardRows + "\n", board},
	{peer, "KTHXBYE\n", proto.Ack},
	{peer, penalty("999"), proto.Penalty(999)},
	{peer, "I LOST TEH GAME, ALL YUR STARBOARD ARE BELONG TO 1.2.3.4:5 NAO\n", proto.Lost{Side: proto.Starboard, Successor: v4}},
	{peer, "I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO [::1]:5 NAO\n", proto.Lost{Side: proto.Larboard, Successor: v6}},
	{peer, "I CAN HAZ CHEEZBURGER?\n", proto.Unknown{Line: "I CAN HAZ CHEEZBURGER?"}},

	{client, "I CAN HAZ MOAR?\n", proto.AskMore},
	{client, "I IZ A BOT\n", proto.IAmBot},
	{client, "I CAN HAZ ROOMZ?\n", proto.AskRooms},
	{client, "I WANTZ 2 WATCH @attic\n", proto.Join{Intent: proto.Watch, Room: "attic"}},
	{client, "I WANTZ 2 MINGLE @\n", proto.Join{Intent: proto.QuickMatch}},
	{client, "MAH GAME IZ OVAR, WON 0 SENT 12 PWND BY Zoë B\n", proto.Report{Sent: 12, By: "Zoë B"}},
	{client, "MAH GAME IZ OVAR, WON 1 SENT 0 PWND BY \n", proto.Report{Won: true}},
	{client, "I IZ BAK, LISTENIN ON 65535\n", proto.Return{Port: 65535}},
	{client, "LOOK AT TEH BORD OF a\t" + boardCells + "\n", proto.PlayerBoard{Name: "a", Board: board}},

	{client, "I HAZ LEVEL 2\n", proto.ClientLevel(2)},
	{client, "MAH GAME IZ OVAR, WON 0 SENT 1 PWND BY a\t30\n", proto.Report{Sent: 1, By: "a", Pieces: 30}},
	{client, "I CAN HAZ 3 BOTZ OF LEVEL 5?\n", proto.AddBots{Level: 5, Count: 3}},
	{client, "DO NOT WANT BOT @\n", proto.RemoveBot{}},
	{client, "WE PLAYZ BY modern RULEZ\n", proto.SetRules{Rules: proto.Modern}},
	{client, "GO AWAI @Zoë B\n", proto.Kick{Name: "Zoë B"}},
	{client, "SHH 1 @a @b\n", proto.Mute{Name: "a @b", Muted: true}},
	{client, "BRB 1\n", proto.Pause{Paused: true}},

	{lobby, "BRB 0\n", proto.Pause{}},
	{lobby, "EVERYBODY STAHP\n", proto.Stop},
	{lobby, "UR IN a\t\tclassic\t0\t0\t0\t0\tIt has bots.\t1\tonline\t3\t2\t5\tb\nb\tbot\twaiting\t0\t0\t0\t0\tready\t1\t2\t3\t4\t5\t1\t-6\t7\t8\t~#9\n\n", proto.Room{
		Name: "a", Rules: proto.Classic,
		RoomDetails: proto.RoomDetails{Unrated: "It has bots.", Stopped: true, Kind: proto.OnlineRoom, FirstTo: 3, Teams: 2, Countdown: 5, Champion: "b"},
		Seats: []proto.Seat{{Name: "b", Kind: proto.Bot, Status: proto.Waiting, SeatDetails: proto.SeatDetails{
			Presence: proto.Ready, Score: 1, Team: 2, Handicap: 3, BotLevel: 4, Rating: 5, Provisional: true, RatingChange: -6, APM: 7, RoundTrip: 8, Page: "~#9",
		}}},
	}},
	{lobby, "TEH GAME IZ g1\t1\t0\na\tperson\t2\tAQI\nb\t2011\t0\t\n\n", proto.Deal{ID: "g1", Refereed: true, Seats: []proto.DealtSeat{
		{Name: "a", Kind: proto.Person, Team: 2, Setup: []byte{1, 2}}, {Name: "b", Kind: proto.Classic2011},
	}}},
	{lobby, "TEH MOOVZ R:\n31\t1\tAQI\n\n", proto.Tracks{{Seat: 31, Snapshot: true, Data: []byte{1, 2}}}},
	{lobby, "PWND 2\t-1\tYour clock ran slow.\t\n", proto.Out{Seat: 2, By: proto.Nobody, Failure: "Your clock ran slow."}},
	{lobby, "TEH PLACE OF 0 IZ 1, WON 1\n", proto.Placed{Place: 1, Won: true}},
	{lobby, "PPL ONLINE 7, WAITIN 2\n", proto.Online{People: 7, Waiting: 2}},
	{lobby, "COME PLAY paired\tb\tabc.de.fgh\t20\n", proto.Invitation{Reason: proto.Paired, From: "b", Room: "abc.de.fgh", Seconds: 20}},
	{lobby, "WAITIN 4 A DUEL 0\n", proto.Queue{}},
	{client, "WAITIN 4 A DUEL 1\n", proto.Queue{Queued: true}},
	{client, "FITE ME @b\n", proto.Challenge{Name: "b"}},
	{client, "NO THX @abc.de.fgh\n", proto.Decline{Room: "abc.de.fgh"}},
	{client, "MAH MOOVZ AQI\n", proto.Track{Chunk: []byte{1, 2}}},
	{client, "MAH STATUS IZ away\n", proto.SetPresence{Presence: proto.Away}},
	{client, "FURST 2 3 WINZ, 2 TEAMZ\n", proto.SetMatch{FirstTo: 3, Teams: 2}},
	{client, "TEAM 2 4 @b\n", proto.SetTeam{Name: "b", Team: 2}},
	{client, "GO EASY 50 ON @b\n", proto.SetHandicap{Name: "b", Percent: 50}},
	{client, "MAH LAG IZ 150\n", proto.RoundTrip(150)},
	{client, "I WANTZ 2 IDLE @\n", proto.Join{Intent: proto.Idle}},
	{lobby, "U CAN HAZ MOAR, LEVEL 1\n", proto.Offer(1)},
	{lobby, "I KNOWZ U, U R Zoë\n", proto.Nickname("Zoë")},
	{lobby, "PLZ GIV UP NAO\n", proto.GiveUp},
	{lobby, "NO U CANT: This room is full.\n", proto.Refusal{Reason: "This room is full."}},
	{lobby, "BORDZ R:\na\t" + boardCells + "\n\n", proto.Boards{{Name: "a", Board: board}}},
	{lobby, "ROOMZ LIST R:\nmain\tclassic\t1\t3\t2\n\n", proto.Rooms{{Name: "main", Rules: proto.Classic, Playing: true, Players: 3, Watchers: 2}}},
	{lobby, "UR IN attic\ta\tmodern\t1\t0\t1\t7\na\tperson\twaiting\t1\t2\t3\t4\nb\t2011\tgone\t0\t0\t0\t0\n\n", proto.Room{
		Name: "attic", Master: "a", Rules: proto.Modern, Private: true, Hosted: true, Watchers: 7,
		Seats: []proto.Seat{
			{Name: "a", Kind: proto.Person, Status: proto.Waiting, Wins: 1, Place: 2, KOs: 3, Sent: 4},
			{Name: "b", Kind: proto.Classic2011, Status: proto.Gone},
		},
	}},
}

// accepted is the other ways in which the 2011 text can be read.
var accepted = []example{
	{lobby, "LOLYES.\n", proto.Pong},
	{lobby, "DOES NOT COMPUTE. WUT DYA MEEN?.\n", proto.NotUnderstood},
	{client, "KTHXBYE.\n", proto.Ack},
	{peer, "KTHXBYE.\n", proto.Ack},
	{peer, "HOHAI!!! I IZ a.\n", proto.Hello{Name: "a"}},
	{peer, "GRT! ME WUZ WAITIN 4 U TO PLAY WIF!! MAH NAYMZ b.\n", proto.Greeting{Name: "b"}},
	{peer, "YO DAWG, I HEARD U LIEK PENALTIEZ! HERE IZ 2 ONES 4 U!1!.\n", proto.Penalty(2)},
	{peer, "I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO 1.2.3.4:5 NAO.\n", proto.Lost{Side: proto.Larboard, Successor: v4}},

	{lobby, "PLAYERZ LIST R:\na\t1.2.3.4:5\n.\n", proto.Roster{{Name: "a", Address: v4}}},
	{peer, boardHead + boardRows + ".\n", board},

	{peer, "HOHAI!! I IZ a\n", proto.Hello{Name: "a"}},
	{client, "HOHAI!!! I IZ IN UR GAME, LISTENIN ON 1, MAH NAYMZ a\n", proto.Intro{Port: 1, Name: "a"}},

	{peer, "I LOST TEH GAME, ALL YUR STARBOARD ARE BELONG TO 1.2.3.4:5\nNAO\n", proto.Lost{Side: proto.Starboard, Successor: v4}},
	{peer, "I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO [::1]:5\nNAO.\n", proto.Lost{Side: proto.Larboard, Successor: v6}},
	{peer, "I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO [::ffff:1.2.3.4]:5 NAO\n", proto.Lost{Side: proto.Larboard, Successor: v4}},

	{peer, penalty("0"), proto.Penalty(0)},

	{lobby, "PLAYERZ LIST R:\n\x1b[2J far too long a name.\t1.2.3.4:5\n\n", proto.Roster{{Name: "\x1b[2J far too long a name.", Address: v4}}},
	{lobby, "PLAYERZ LIST R:\na\tb\t1.2.3.4:5\n\n", proto.Roster{{Name: "a\tb", Address: v4}}},

	{lobby, "SEED R 0\n", proto.Seed(1)},
	{lobby, "SEED R 32003\n", proto.Seed(1)},
	{lobby, "SEED R 32045\n", proto.Seed(42)},
	{lobby, "SEED R -1\n", proto.Seed(32002)},
	{lobby, "SEED R 3200300000000000000000042\n", proto.Seed(42)},
}

func penalty(lines string) string {
	return "YO DAWG, I HEARD U LIEK PENALTIEZ! HERE IZ " + lines + " ONES 4 U!1!\n"
}

// readAll reads until the stream ends, which is no error, or is refused.
func readAll(in io.Reader, from proto.Speaker) (messages []proto.Message, err error) {
	for r := proto.NewReader(in, from); ; {
		m, err := r.Read()
		if errors.Is(err, io.EOF) {
			return messages, nil
		} else if err != nil {
			return messages, err
		}
		messages = append(messages, m)
	}
}

// check reads the example twice over, to see that it ends where it should:
// with either line ending, whole, and byte by byte.
func (e example) check(t *testing.T) {
	t.Helper()
	for _, newline := range []string{"\n", "\r\n"} {
		text := strings.Repeat(strings.ReplaceAll(e.text, "\n", newline), 2)
		for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			got, err := readAll(in, e.from)
			if want := []proto.Message{e.message, e.message}; err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q reads as %+v, %v; want twice %+v", text, got, err, e.message)
				return
			}
		}
	}
}

func TestEveryMessageIsWrittenAndReadBack(t *testing.T) {
	for _, e := range written {
		if got := string(e.message.Append([]byte("before\n"))); got != "before\n"+e.text {
			t.Errorf("%+v is written as %q, want %q", e.message, got, e.text)
		}
		e.check(t)
	}
}

func TestOtherReadingsAreAccepted(t *testing.T) {
	for _, e := range accepted {
		e.check(t)
	}
}

func TestALaterLevelsWordsAndColumnsAreIgnored(t *testing.T) {
	for _, e := range []example{
		{lobby, "U CAN HAZ MOAR, LEVEL 9\tx\n", proto.Offer(9)},
		{lobby, "BORDZ R:\tx\na\t" + boardCells + "\tx\ty\n\n", proto.Boards{{Name: "a", Board: board}}},
		{lobby, "ROOMZ LIST R:\nmain\tzany\t0\t3\t2\tx\n\n", proto.Rooms{{Name: "main", Rules: "zany", Players: 3, Watchers: 2}}},
		{lobby, "UR IN a\t\tzany\t0\t0\t0\t0\t\t0\t\t0\t0\t0\t" + strings.Repeat("\t0", 30) + "\nb\tcat\tasleep\t0\t0\t0\t0\t" + strings.Repeat("\t0", 30) + "\n\n", proto.Room{
			Name: "a", Rules: "zany", Seats: []proto.Seat{{Name: "b", Kind: "cat", Status: "asleep", SeatDetails: proto.SeatDetails{Page: "0"}}},
		}},
		{client, "I IZ BAK, LISTENIN ON 7\tx\n", proto.Return{Port: 7}},
		{client, "I CAN HAZ 1 BOTZ OF LEVEL 2?\tx\n", proto.AddBots{Level: 2, Count: 1}},
	} {
		e.check(t)
	}
}

func TestNonsenseIsUnknown(t *testing.T) {
	for from, lines := range map[proto.Speaker][]string{
		client: {
			"", ".", "\x00\xff", "i can haz a pong?", "I CAN HAZ A PONG? ", "KTHXBYE..", "LOLYES", "MAH BORD LOOKZ LIEK DIS",
			"HOHAI!! I IZ IN UR GAME, LISTENIN ON 0, MAH NAYMZ a",
			"HOHAI!! I IZ IN UR GAME, LISTENIN ON 65536, MAH NAYMZ a",
			"HOHAI!! I IZ IN UR GAME, LISTENIN ON 5001",
			"I WANTZ 2 DANCE @main",
			"MAH GAME IZ OVAR, WON 2 SENT 0 PWND BY a",
			"MAH GAME IZ OVAR, WON 1 SENT -1 PWND BY a",
			"LOOK AT TEH BORD OF a\t" + boardCells[1:],
			"LOOK AT TEH BORD OF a\tx" + boardCells[1:],
		},
		lobby: {
			"SEED R many", "WUT PPL SAYZ no tab", "PLAYERZ LIST R: a", "I SAYZ hi",
			"U PLAYS WIF example.org:5 AT STARBOARD N 1.2.3.4:5 AT LARBOARD",
		},
		peer: {
			"NAO", "PLAYERZ LIST R:", "HOHAI! I IZ a",
			"I LOST TEH GAME, ALL YUR BASE ARE BELONG TO 1.2.3.4:5 NAO",
			"I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO US",
		},
	} {
		for _, line := range lines {
			example{from, line + "\n", proto.Unknown{Line: line}}.check(t)
		}
	}
}
