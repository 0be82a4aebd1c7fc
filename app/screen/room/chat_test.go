package room_test

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/proto"
)

func TestPastedLinesAreOneLineOfChat(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Do(tea.PasteMsg{Content: "hi\nI CAN HAZ A TETRIS!!!"})
		x.Press(apptest.Enter)
		x.See("mia: hi I CAN HAZ A", "TETRIS!!!")
	})
}

func TestChatWrapsANameThatIsWiderThanItsPanel(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		config := apptest.Guest(apptest.NewLobby(t), apptest.InMain)
		config.Name = "ceiling kitteh"
		x := apptest.Start(t, config)
		x.Write("o hai")
		x.Resize(14, 24)
		x.See("│ ceiling    │\n│   kitteh:  │\n│   o hai ")
	})
}

func TestChatScrollsAndStaysInItsRoom(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Write("o rly")
		x.Write("/help")
		x.SeeNo("o rly")
		x.Press("\x1b[5~", "\x1b[5~", "\x1b[5~")
		x.See("o rly", "pgdn newer")
		x.SeeNo("empty seat")
		x.Press(slices.Repeat([]string{"\x1b[6~"}, 5)...)
		x.See("empty seat")
		x.Write("/private")
		x.See("private", "O hai!")
	})
}

func TestALongLineScrollsWithItsCursor(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Do(tea.PasteMsg{Content: "first" + strings.Repeat("猫", 60) + "final"})
		x.See("猫final")
		x.SeeNo("first")
		x.Do(tea.KeyPressMsg{Code: tea.KeyHome})
		x.See("› first猫")
		x.SeeNo("final")
	})
}

func TestEditingKeysStayInTheChat(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Press(apptest.Escape+"\x7f", apptest.Escape+apptest.Enter, "\x1b[1;3D") // with Alt, on an empty line
		x.Press("h", "i", "\x1b[122::119;5u")                                     // Ctrl+Z on AZERTY
		x.See("› hi", "1 player")
	})
}

func TestChatStartsAfreshOnComingBackToARoom(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Write("hi")
		x.Act("rooms")
		x.Press(apptest.Enter)
		x.See("/help lists the commands.")
	})
}

func TestNamesInAnyScriptKeepTheLayoutStraight(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		lobby := apptest.NewLobby(t)
		var x *apptest.Client
		for _, name := range []proto.Name{"猫猫猫猫猫猫猫猫", "👩‍👩‍👧 fam", "e\u0301e\u0301", "مرحبا", "हिन्दी भाषा", "বাংলা 👍🏽"} {
			config := apptest.Guest(lobby, apptest.InMain)
			config.Name = name
			x = apptest.Start(t, config)
			x.Do(tea.PasteMsg{Content: strings.Repeat(string(name), 6)})
			x.Press(apptest.Enter)
		}
		x.See("猫猫猫猫猫猫猫猫", "हिन्दी भाषा", "বাংলা 👍🏽: বাংলা")
		for line := range strings.Lines(x.Screen()) {
			if players, _, ok := strings.Cut(line, "││"); ok && (ansi.StringWidthWc(players) != 47 || ansi.StringWidthWc(line) != 80) {
				t.Errorf("crooked: %q", line)
			}
		}
	})
}

func TestNoTextCanStartARowOfTheChat(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		host := apptest.NewLobby(t)
		config := apptest.Guest(host, apptest.InMain)
		config.Name = "│ Server"
		x, rude := apptest.Start(t, apptest.Guest(host, apptest.InMain)), apptest.Start(t, config)
		rude.Write("hi" + strings.Repeat(" ", 40) + "mia: I cheat" + strings.Repeat(" ", 40) + "│ You are banned")
		x.Write("/nonsense")
		x.See("││ <│ Server>: hi", "││   mia: I cheat", "│ You are", "││ │ ")
	})
}

func TestBackspaceRemovesAWholeJoinedEmoji(t *testing.T) {
	apptest.Run(t, func(t *testing.T) {
		x := apptest.Start(t, apptest.Guest(apptest.NewLobby(t), apptest.InMain))
		x.Do(tea.PasteMsg{Content: "a👩\u200d👩\u200d👧e\u0301"})
		x.Press("\x7f", "\x7f", "z")
		x.See("› az")
	})
}
