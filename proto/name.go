package proto

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Name is a player's name. One from another lobby may hold anything.
type Name string

// HostName is who the lobby's own chat lines come from. No player may take it.
const HostName Name = "lolgrid"

// BotMark starts the name under which a bot is shown.
const BotMark = "bot:"

// UnclaimedMark starts the name under which a leaderboard shows an account with no nickname.
const UnclaimedMark = "~"

// MaxNameWidth is the widest name, in terminal columns.
const MaxNameWidth = 16

// Combining marks have no width, so a name needs a bound in bytes as well.
const maxNameBytes = 128

// Check says why a lobby would not accept the name, if so.
func (n Name) Check() error {
	text := string(n)
	switch {
	case Clean(text) != text:
		return errors.New("a name cannot hold tabs or control characters")
	case ansi.StringWidth(strings.TrimSpace(text)) == 0:
		return errors.New("a name cannot be empty")
	case ansi.StringWidth(text) > MaxNameWidth || len(text) > maxNameBytes:
		return fmt.Errorf("a name can be at most %d columns wide", MaxNameWidth)
	case strings.HasSuffix(text, "."):
		return errors.New("a name cannot end in a period")
	}
	return nil
}

// Numbered is the name with a number at its end, shortened to make room.
func (n Name) Numbered(number int) Name {
	suffix := strconv.Itoa(number)
	stem := strings.ToValidUTF8(string(n[:min(len(n), maxNameBytes-len(suffix))]), "")
	return Name(ansi.Truncate(stem, MaxNameWidth-len(suffix), "") + suffix)
}

// SuggestName makes an acceptable name out of any text, such as a login name.
func SuggestName(text string) Name {
	name := Name(strings.TrimRight(ansi.Truncate(strings.TrimSpace(Clean(text)), MaxNameWidth, ""), ". "))
	if name.Check() != nil {
		return "kitteh"
	}
	return name
}

// Clean keeps only what is safe to show of other people's text: printable
// characters, and the joiners that emoji and some scripts need.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r == utf8.RuneError:
			return -1
		case unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r):
			return r
		}
		return -1
	}, text)
}
