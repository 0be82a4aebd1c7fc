package player_test

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

var dealtSetup = engine.Setup{Mode: engine.Modern2, PieceSeed: 7, HoleSeed: 9}

// dealFor seats a, b and so on, in those teams.
func dealFor(teams ...int) proto.Deal {
	setup, _ := dealtSetup.MarshalBinary()
	deal := proto.Deal{ID: "g1", Refereed: true}
	for seat, team := range teams {
		deal.Seats = append(deal.Seats, proto.DealtSeat{Name: proto.Name(rune('a' + seat)), Kind: proto.Person, Team: team, Setup: setup})
	}
	return deal
}

// refereed returns player a at the first piece of a refereed game. The host has called as b.
func refereed(config player.Config, teams ...int) *harness {
	d, host := joined(config), netip.MustParseAddrPort("240.0.0.1:9")
	d.hear(d.lobby, proto.Room{Name: proto.MainRoom}, dealFor(teams...), pair, proto.StartSoon, proto.Seed(42), proto.Neighbours{Starboard: host, Larboard: host})
	d.link()
	d.wait(player.Countdown)
	return d
}

func TestTheTrackPlaysAsTheGameDid(t *testing.T) {
	d := refereed(player.Config{}, 0, 0, 0)
	d.step(player.Tap(engine.WallLeft))
	d.hear(caller, proto.Penalty(2), proto.Hello{Name: "c"}, proto.Penalty(1))
	d.wait(time.Second)
	d.step(player.Tap(engine.HardDrop))

	follower, senders := replay.NewFollower(dealtSetup), []int(nil)
	for _, message := range d.said(d.lobby) {
		if track, ok := message.(proto.Track); ok {
			if err := follower.Play(track.Chunk); err != nil {
				t.Fatal(err)
			}
			for _, input := range follower.Inputs() {
				if input.Penalty > 0 {
					senders = append(senders, input.From)
				}
			}
		}
	}
	if *follower.Game() != *d.Round().Game() || follower.Game().Stats().Landed != 3 || !slices.Equal(senders, []int{1, 2}) {
		t.Errorf("the track has %+v from the seats %v, and the game %+v", follower.Game().Stats(), senders, d.Round().Game().Stats())
	}
}

func TestOnlyTheRefereeEndsARefereedGame(t *testing.T) {
	d := refereed(player.Config{}, 0, 0)
	d.hear(d.starboard, proto.Lost{Side: proto.Starboard, Successor: pair[0].Address})
	d.step(player.LarboardMsg{Event: proto.Closed{Link: caller}})
	if d.wait(time.Second); !d.Round().Running() || d.Round().Game().Now() != time.Second {
		t.Fatalf("the outcome is %v at %v", d.Round().Outcome(), d.Round().Game().Now())
	}
	d.hear(d.lobby, proto.Out{Seat: 1, By: 0}, proto.Placed{Seat: 1, Place: 2}, proto.Placed{Seat: 0, Place: 1, Won: true})
	if d.Round().Outcome() != ring.Won || d.Field().KOs(0) != 1 {
		t.Errorf("the outcome is %v, with %d knock-outs", d.Round().Outcome(), d.Field().KOs(0))
	}
}

func TestAPlayerWhoIsOutWinsWithTheTeam(t *testing.T) {
	d := refereed(player.Config{}, 1, 2, 1, 2)
	field := d.Field()
	d.hear(d.lobby, proto.Out{Seat: 1, By: proto.Nobody})
	if got := field.Starboard(0); got != 3 {
		t.Errorf("starboard is seat %d, want the next opponent", got)
	}
	if d.step(player.Resign{}); d.Round().Outcome() != ring.Lost {
		t.Fatalf("the outcome is %v", d.Round().Outcome())
	}
	if d.hear(d.lobby, proto.Placed{Seat: 0, Place: 1, Won: true}); d.Round().Outcome() != ring.Won {
		t.Errorf("the outcome is %v", d.Round().Outcome())
	}
}

func TestTheFieldFollowsEveryBoardIntoTheReplay(t *testing.T) {
	d := refereed(player.Config{}, 0, 0)
	var inputs []replay.Input
	for i := range 2 * replay.MaxChunkInputs {
		inputs = append(inputs, replay.Input{At: time.Duration(i) * time.Millisecond, Action: engine.Action(i % 2)})
	}
	inputs = append(inputs, replay.Input{At: time.Second, Action: engine.HardDrop})
	for part := range slices.Chunk(inputs, replay.MaxChunkInputs) {
		d.hear(d.lobby, proto.Tracks{{Seat: 1, Data: replay.NewChunk(part[len(part)-1].At, part)}, {Seat: 9, Data: []byte{0}}})
	}
	d.step(player.Resign{})
	rival := d.Round().Replay().Tracks()[1]
	if d.Field().Players[1].Game().Stats().Pieces != 1 || rival.Name != "b" || !slices.Equal(rival.Inputs, inputs) {
		t.Errorf("the rival's track is %+v", rival)
	}
}

func TestAWatcherOfALevel1LobbyGetsAField(t *testing.T) {
	d := joinedAt(1, player.Config{})
	room := proto.Room{Name: "attic", Playing: true, Seats: []proto.Seat{{Name: "b", Status: proto.Playing}, {Name: "c", Status: proto.Playing}}}
	d.hear(d.lobby, room, proto.Boards{{Name: "c", Board: "i........."}})
	room.Seats = []proto.Seat{{Name: "b", Status: proto.Waiting, Place: 2}, room.Seats[1]}
	d.hear(d.lobby, room)
	field := d.Field()
	if field.Own != proto.Nobody || field.Players[1].Board()[engine.Height-1][0] != engine.I || !slices.Equal(field.KnockOuts, []int{0}) {
		t.Errorf("the field is %+v", field)
	}
	if d.step(player.JoinRoom{Intent: proto.Browse}); d.Field() != nil {
		t.Error("the field outlived the room")
	}
}

func TestALostLobbyIsDialledAgainForAWhile(t *testing.T) {
	d := refereed(player.Config{Config: client.Config{Reconnect: time.Minute}}, 0, 0)
	d.step(player.ServerMsg{Event: proto.Closed{Link: d.lobby}})
	if d.wait(30 * time.Second); d.Round().Outcome() != ring.CutOff || !d.Lobby().Reconnecting {
		t.Fatalf("the outcome is %v, and the view %+v", d.Round().Outcome(), d.Lobby())
	}
	d.wait(2 * time.Second)
	if d.hear(d.lobby, proto.Offer(proto.CurrentLevel), proto.Welcome{Name: "a"}); d.Lobby().Reconnecting {
		t.Fatal("the player did not come back")
	}
	if d.wait(2 * time.Minute); d.Lobby().Err == nil || d.Lobby().Reconnecting {
		t.Errorf("the player still tries: %+v", d.Lobby())
	}
}

func TestTheRoomHearsOfAClearChangeInTheRoundTrip(t *testing.T) {
	d := joined(player.Config{})
	d.hear(d.lobby, proto.Room{Name: "den"})
	d.step(player.TerminalRoundTrip(100 * time.Millisecond))
	for _, lag := range []int{50, 60, 50, 50, 50, 50, 200} {
		d.wait(time.Duration(lag) * time.Millisecond)
		d.hear(d.lobby, proto.Pong)
		d.wait(time.Second - time.Duration(lag)*time.Millisecond)
	}
	reports := slices.DeleteFunc(d.said(d.lobby), func(m proto.Message) bool { _, ok := m.(proto.RoundTrip); return !ok })
	if want := []proto.Message{proto.RoundTrip(150), proto.RoundTrip(300)}; !slices.Equal(reports, want) {
		t.Errorf("the reports are %v, want %v", reports, want)
	}
	d.hear(d.lobby, proto.Room{Name: "attic"})
	d.wait(200 * time.Millisecond)
	if d.hear(d.lobby, proto.Pong); !slices.Contains(d.said(d.lobby), proto.Message(proto.RoundTrip(300))) {
		t.Error("a new room is not told")
	}
}
