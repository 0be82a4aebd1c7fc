package app

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/proto"
)

var inMain = Opening{Screen: Join, Address: "example.org"}

// act moves along the room's actions, and runs one.
func (x *tester) act(label string) {
	x.t.Helper()
	for range 10 {
		if strings.Contains(x.screen(), "enter "+label) {
			x.press(enter)
			return
		}
		x.press(tab)
	}
	x.t.Fatalf("no action %q on\n%s", label, x.screen())
}

func TestTwoPeopleChatPlayAndMeetAgain(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		a, b := start(t, visitor(lobby, inMain)), start(t, visitor(lobby, inMain))
		b.see("mia2", "waiting for mia to start", "ssh -t host join main")
		b.write("gl hf?")
		a.see("mia2: gl hf?")

		a.act("rules")
		b.see("modern rules")
		a.act("start")
		watcher := start(t, visitor(lobby, Opening{Screen: Watch}))
		a.pass(player.Countdown)
		empty := watcher.screen()
		b.press(" ")
		b.pass(time.Second)
		if watcher.see("a game is on"); watcher.screen() == empty {
			t.Errorf("the watcher saw no drop on\n%s", empty)
		}

		b.topOut()
		a.see("U WIN!")
		b.see("2nd place")
		a.pass(resultTime)
		a.see("1st", "2nd", "enter start")
	})
}

func TestEnterDoesNothingUnaskedForAGuestOfTheRoom(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		start(t, visitor(lobby, inMain))
		x := start(t, visitor(lobby, inMain))
		before := x.screen()
		if x.press(enter); x.screen() != before {
			t.Errorf("Enter led to\n%s", x.screen())
		}
	})
}

func TestTheMasterKicksAndAnyoneMutes(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		a, b := start(t, visitor(lobby, inMain)), start(t, visitor(lobby, inMain))
		b.act("mute mia")
		a.write("boo")
		b.seeNo("boo")
		a.press(down)
		a.act("kick mia2")
		b.see("mia kicked you out.", "retry")
	})
}

func TestPlayOnlinePlaysBotsUntilSomeoneComes(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		a, b := start(t, visitor(lobby, Opening{})), start(t, visitor(lobby, Opening{}))
		a.seeNo("Host a game")
		a.seeNo("Join")
		a.choose("Play online")
		a.act("play bots meanwhile")
		a.see("GET REDY", "bot:rex")
		b.choose("Play online")
		a.see("mia2 is here")
		a.press(escape)
		a.see("Press Esc again", "GET REDY")
		a.press(escape)
		a.act("start")
		b.see("GET REDY")
	})
}

func TestRoomsListsPublicRoomsAndOpensPrivateOnes(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		start(t, visitor(lobby, Opening{Screen: Join, Room: "attic"}))
		x := start(t, visitor(lobby, Opening{}))
		x.choose("Rooms")
		x.see("attic", "1/32")
		x.press("n")
		x.write("k3f.9x.mq7")
		x.see("no such room")
		x.press("p")
		_, invite, _ := strings.Cut(x.screen(), "ssh -t host join ")
		friend := start(t, visitor(lobby, Opening{Screen: Join, Room: strings.Fields(invite)[0]}))
		friend.see("private", "2 players")
	})
}

func TestATakenNameCanBeChangedAndTheHostIsRemembered(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby, saved := newLobby(t), profile.InMemory()
		start(t, visitor(lobby, inMain))
		x := start(t, Config{Profile: saved, Machine: machineTo(lobby), Open: Opening{Screen: Join, Address: "example.org", Name: "mia"}})
		x.see(`The name "mia" is taken`)
		x.press(enter)
		x.write(".")
		x.see("cannot end in a period")
		x.press("\x7f")
		x.write("ow")
		x.see("miaow", "2 players")
		x.press(escape)
		x.choose("Join")
		x.see("▸ example.org")
		if settings, _ := saved.Settings(context.Background()); len(settings.Recent) != 1 {
			t.Errorf("saved the hosts %q", settings.Recent)
		}
	})
}

func TestALobbyThatIsNotThereCanBeTriedAgain(t *testing.T) {
	bubble(t, func(t *testing.T) {
		memory := network.NewMemory()
		me, far := memory.Join(), memory.Join()
		x := start(t, Config{Open: inMain, Machine: &Machine{Join: func(context.Context, string, Trust) (Lobby, error) {
			return Lobby{Network: me, Address: far.Addr().String() + ":4241"}, nil
		}}})
		x.see("Cannot reach the lobby", "refused")

		listener, _ := far.Listen(t.Context(), 4241)
		defer listener.Close()
		x.press(enter)
		conn, _ := listener.Accept()
		defer conn.Close()
		// A foreign lobby may send anything.
		evil := proto.Name("e\x1b[2J\u202evil")
		for _, m := range []proto.Message{proto.NotIntroduced, proto.Welcome{Name: "mia"}, proto.Chat{From: evil, Text: "\x1b]0;x\a\x1b[31mhi"}} {
			_, _ = conn.Write(m.Append(nil))
		}
		_, _ = conn.Write([]byte("PLAYERZ LIST R:\n" + evil + "\t10.0.0.1:1\n\n"))
		x.pass(0)
		x.see("e[2Jvil: ]0;x[31mhi")

		x.pass(20 * time.Second)
		x.see("Lost the lobby")
	})
}

func TestANewHostKeyIsAskedAbout(t *testing.T) {
	for answer, want := range map[string]string{"y": "1 player", "n": "Not trusted.", escape: "Quick play"} {
		bubble(t, func(t *testing.T) {
			open := machineTo(newLobby(t))
			x := start(t, Config{Open: inMain, Machine: &Machine{Join: func(_ context.Context, _ string, trust Trust) (Lobby, error) {
				if !trust("example.org", "SHA256:abc") {
					return Lobby{}, errors.New("not trusted")
				}
				return open.Host()
			}}})
			x.see("SHA256:abc")
			x.press(answer)
			x.see(want)
		})
	}
}

func TestAHostIsAskedBeforeSendingFriendsHome(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		x := start(t, Config{Machine: machineTo(lobby)})
		x.choose("Host a game")
		start(t, visitor(lobby, inMain))
		x.press(escape)
		x.see("Stop hosting?")
		x.press(escape)
		x.act("rooms")
		x.press(escape)
		x.see("Stop hosting?")
		x.press("y")
		x.see("Quick play")
	})
}

func TestPastedLinesAreOneLineOfChat(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, visitor(newLobby(t), inMain))
		x.do(tea.PasteMsg{Content: "hi\nI CAN HAZ A TETRIS!!!"})
		x.press(enter)
		x.see("mia: hi I CAN HAZ A TETRIS!!!")
	})
}

func TestEscWithAKeyCloseBehindIsBoth(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, Config{})
		x.press("?", escape+down)
		x.see("▸ Against bots")
		x.press(enter, "?", escape+escape)
		x.see("Quick play")
		x.press("?", escape+"?")
		x.see("How to play")
		if x.press(escape + "\x03"); !x.quit {
			t.Error("Ctrl+C was lost")
		}
	})
}

func TestOnlyOthersChatWaitsForALull(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		config := visitor(lobby, inMain)
		config.MaxFrameDelay = 200 * time.Millisecond
		x, other := start(t, config), start(t, visitor(lobby, inMain))
		x.write("o hai")
		x.see("mia: o hai")
		other.write("o rly")
		x.seeNo("o rly")
		x.pass(config.MaxFrameDelay)
		x.see("mia2: o rly")
	})
}

func TestChatWrapsANameThatIsWiderThanItsPanel(t *testing.T) {
	bubble(t, func(t *testing.T) {
		config := visitor(newLobby(t), inMain)
		config.Name = "ceiling kitteh"
		x := start(t, config)
		x.write("o hai")
		x.resize(14, 24)
		x.see("│ ceiling    │\n│ kitteh: o  │\n│ hai ")
	})
}

func TestChatScrollsAndStaysInItsRoom(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, visitor(newLobby(t), inMain))
		x.write("o rly")
		x.write("/help")
		x.seeNo("o rly")
		x.press("\x1b[5~")
		x.see("o rly", "pgdn newer")
		x.write("/private")
		x.see("private", "O hai!")
	})
}

func TestHundredsWithOneNameEachGetANumber(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lobby := newLobby(t)
		for range 120 {
			start(t, visitor(lobby, Opening{Screen: Watch})).see("type to chat")
		}
	})
}

func TestALongLineScrollsWithItsCursor(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, visitor(newLobby(t), inMain))
		x.do(tea.PasteMsg{Content: "first" + strings.Repeat("猫", 60) + "final"})
		x.see("猫final")
		x.seeNo("first")
		x.do(tea.KeyPressMsg{Code: tea.KeyHome})
		x.see("› first猫")
		x.seeNo("final")
	})
}

func TestEditingKeysStayInTheChat(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, visitor(newLobby(t), inMain))
		x.press(escape+"\x7f", escape+enter, "\x1b[1;3D") // with Alt, on an empty line
		x.press("h", "i", "\x1b[122::119;5u")             // Ctrl+Z on AZERTY
		x.see("› hi", "1 player")
	})
}

func TestChatStartsAfreshOnComingBackToARoom(t *testing.T) {
	bubble(t, func(t *testing.T) {
		x := start(t, visitor(newLobby(t), inMain))
		x.write("hi")
		x.act("rooms")
		x.press(enter)
		x.see("O hai! /help")
	})
}
