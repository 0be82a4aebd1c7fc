package term

import (
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	escapeWait     = 50 * time.Millisecond  // before a lone escape byte is the Esc key
	gameEscapeWait = 300 * time.Millisecond // the same in a game, where an arrow that came in pieces must not end it
	sequenceWait   = time.Second            // for the rest of a sequence that the network split
	pasteWait      = 10 * time.Second

	maxSequence = 1024 // an input method sends a whole phrase in one
	maxPaste    = 4096 // the rest of a paste is dropped

	escape           = "\x1b"
	backgroundReport = "\x1b]11;"
)

// deviceAttributesMsg is the terminal's answer to a request for its attributes.
type deviceAttributesMsg struct{}

// decoder turns a terminal's bytes into messages, however the network split them.
// uv.EventDecoder takes its input to be complete, so it gets one sequence at a time.
type decoder struct {
	events   uv.EventDecoder
	pending  string // the start of a sequence
	lastRead time.Time
	afterCR  bool // the last sequence was a carriage return
	kitty    bool // the terminal's last report says that Esc has a sequence of its own
	pasting  bool
	paste    []byte
}

func (d *decoder) read(now time.Time, input string) (msgs []tea.Msg) {
	// Alt and a key come together; after a pause, the escape byte was the Esc key.
	continues := strings.IndexAny(input, "[O]") == 0
	if d.pending == escape && !d.pasting && !continues && now.Sub(d.lastRead) > escapeWait {
		msgs = d.flush()
	}
	d.lastRead = now
	d.pending += input
	for d.pending != "" {
		if d.pasting {
			if !d.readPaste() {
				break
			}
			msgs = append(msgs, d.endPaste())
			continue
		}
		n := sequenceLength(d.pending[:min(len(d.pending), maxSequence)])
		if n == 0 && len(d.pending) < maxSequence {
			break
		}
		if n == 0 {
			n = maxSequence
		}
		msgs, d.pending = d.decode(msgs, d.pending[:n]), d.pending[n:]
	}
	return msgs
}

// timeout is how long to wait for the rest of a sequence or paste before a flush.
func (d *decoder) timeout(inGame bool) (_ time.Duration, waiting bool) {
	switch {
	case d.pasting:
		return pasteWait, true
	case d.pending == escape && !d.kitty && inGame:
		return gameEscapeWait, true
	case d.pending == escape && !d.kitty:
		return escapeWait, true
	}
	return sequenceWait, d.pending != ""
}

// flush decodes an unfinished sequence or paste as it stands.
func (d *decoder) flush() []tea.Msg {
	unfinished := d.pending
	d.pending = ""
	if d.pasting {
		return []tea.Msg{d.endPaste()}
	}
	return d.decode(nil, unfinished)
}

// readPaste reports whether the paste has ended. It leaves pending what may be the
// start of the end mark.
func (d *decoder) readPaste() bool {
	text, rest, ended := strings.Cut(d.pending, ansi.BracketedPasteEnd)
	if i := strings.LastIndex(text, escape); !ended && i >= 0 && isPrefixOf(text[i:], ansi.BracketedPasteEnd) {
		text, rest = text[:i], text[i:]
	}
	d.paste, d.pending = append(d.paste, text[:min(len(text), maxPaste-len(d.paste))]...), rest
	return ended
}

func (d *decoder) endPaste() tea.Msg {
	text := strings.ToValidUTF8(string(d.paste), "")
	d.pasting, d.paste = false, nil
	return tea.PasteMsg{Content: text}
}

// decode appends a sequence's message, if it is of a kind that was asked for.
func (d *decoder) decode(msgs []tea.Msg, sequence string) []tea.Msg {
	// Some clients send a line feed for Enter, and some send it after the carriage return.
	afterCR := d.afterCR
	d.afterCR = sequence == "\r"
	switch {
	case !utf8.ValidString(sequence), sequence == "\n" && afterCR:
		return msgs
	case sequence == "\n":
		return append(msgs, tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	_, event := d.events.Decode([]byte(sequence))
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return append(msgs, tea.KeyPressMsg(event))
	case uv.KeyReleaseEvent:
		return append(msgs, tea.KeyReleaseMsg(event))
	case uv.BlurEvent:
		return append(msgs, tea.BlurMsg{})
	case uv.BackgroundColorEvent:
		if event.Color != nil {
			return append(msgs, tea.BackgroundColorMsg(event))
		}
	case uv.KeyboardEnhancementsEvent:
		d.kitty = event.Flags > 0
		return append(msgs, tea.KeyboardEnhancementsMsg(event))
	case uv.CursorPositionEvent:
		return append(msgs, tea.CursorPositionMsg(event))
	case uv.PrimaryDeviceAttributesEvent:
		return append(msgs, deviceAttributesMsg{})
	case uv.PasteStartEvent:
		d.pasting = true
	}
	return msgs
}

// sequenceLength is the length of the key or report that input starts with, or 0
// if more of it is to come.
func sequenceLength(input string) int {
	rest, escaped := strings.CutPrefix(input, escape)
	switch {
	case !escaped:
		return runeLength(input, 0)
	case rest == "":
		return 0
	case rest[0] < ' ': // Esc, then another key
		return len(escape)
	case rest[0] == '[', rest[0] == 'O':
		return controlLength(input)
	case strings.HasPrefix(input, backgroundReport), isPrefixOf(input, backgroundReport):
		return reportLength(input)
	}
	return runeLength(input, len(escape)) // a key with Alt
}

func isPrefixOf(start, whole string) bool { return strings.HasPrefix(whole, start) }

func runeLength(input string, start int) int {
	if !utf8.FullRuneInString(input[start:]) {
		return 0
	}
	_, size := utf8.DecodeRuneInString(input[start:])
	return start + size
}

// controlLength finds the end of a CSI or SS3 sequence.
func controlLength(input string) int {
	for i := len("\x1b["); i < len(input); i++ {
		switch b := input[i]; {
		case b < ' ' || b > '~': // cut short by another key
			return i
		case b >= '@' || b == '$': // rxvt ends shifted keys with $
			return i + 1
		}
	}
	return 0
}

// reportLength finds the end of an OSC sequence: BEL, or an escape and a backslash.
func reportLength(input string) int {
	for i := len(escape); i < len(input); i++ {
		switch rest := input[i:]; {
		case rest[0] == ansi.BEL:
			return i + 1
		case rest == escape:
			return 0
		case strings.HasPrefix(rest, escape+`\`):
			return i + 2
		case rest[0] < ' ':
			return i
		}
	}
	return 0
}
