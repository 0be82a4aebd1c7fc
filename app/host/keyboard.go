package host

import (
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	escapeWait   = 50 * time.Millisecond  // before a lone escape byte is the Esc key
	gameWait     = 300 * time.Millisecond // the same in a game, where an arrow that came in pieces must not end it
	sequenceWait = time.Second            // for the rest of a sequence that the network split
	pasteWait    = 10 * time.Second

	maxSequence = 1024 // an input method sends a whole phrase in one
	maxPaste    = 4096 // the rest of a paste is dropped

	escape       = "\x1b"
	colourReport = "\x1b]11;"
)

// keyboard turns a terminal's bytes into messages, however they were split.
// uv.EventDecoder takes whatever it is given for whole, so it gets one whole
// sequence at a time.
type keyboard struct {
	decoder uv.EventDecoder
	pending string    // the start of a sequence
	heard   time.Time // when the last bytes came
	kitty   bool      // Esc has a sequence of its own
	inGame  bool
	pasting bool
	paste   []byte
}

func (k *keyboard) read(now time.Time, input string) (msgs []tea.Msg) {
	// Alt and a key come together; after a pause, the escape byte was the Esc key.
	if k.pending == escape && !k.pasting && now.Sub(k.heard) > escapeWait && !strings.ContainsAny(input[:min(len(input), 1)], "[O]") {
		msgs, k.pending = k.decode(msgs, escape), ""
	}
	k.heard, k.pending = now, k.pending+input
	for k.pending != "" {
		if k.pasting {
			if !k.readPaste() {
				break
			}
			msgs = append(msgs, k.endPaste())
			continue
		}
		n := sequenceLength(k.pending[:min(len(k.pending), maxSequence)])
		if n == 0 && len(k.pending) < maxSequence {
			break
		}
		if n == 0 {
			n = maxSequence
		}
		msgs, k.pending = k.decode(msgs, k.pending[:n]), k.pending[n:]
	}
	return msgs
}

// deadline is when to stop waiting for the rest of what has begun.
func (k *keyboard) deadline() (_ time.Time, waiting bool) {
	switch {
	case k.pasting:
		return k.heard.Add(pasteWait), true
	case k.pending == escape && !k.kitty && k.inGame:
		return k.heard.Add(gameWait), true
	case k.pending == escape && !k.kitty:
		return k.heard.Add(escapeWait), true
	}
	return k.heard.Add(sequenceWait), k.pending != ""
}

// expire takes what has begun for all there is, if the rest is overdue.
func (k *keyboard) expire(now time.Time) []tea.Msg {
	if deadline, waiting := k.deadline(); !waiting || now.Before(deadline) {
		return nil
	}
	begun := k.pending
	if k.pending = ""; k.pasting {
		return []tea.Msg{k.endPaste()}
	}
	return k.decode(nil, begun)
}

// readPaste reports whether the paste has ended. It leaves pending what may be the
// start of the end mark.
func (k *keyboard) readPaste() bool {
	text, rest, ended := strings.Cut(k.pending, ansi.BracketedPasteEnd)
	if i := strings.LastIndex(text, escape); !ended && i >= 0 && mayBecome(text[i:], ansi.BracketedPasteEnd) {
		text, rest = text[:i], text[i:]
	}
	k.paste, k.pending = append(k.paste, text[:min(len(text), maxPaste-len(k.paste))]...), rest
	return ended
}

func (k *keyboard) endPaste() tea.Msg {
	text := strings.ToValidUTF8(string(k.paste), "")
	k.pasting, k.paste = false, nil
	return tea.PasteMsg{Content: text}
}

// decode appends a sequence's message, if it is of a kind that was asked for.
func (k *keyboard) decode(msgs []tea.Msg, sequence string) []tea.Msg {
	if !utf8.ValidString(sequence) {
		return msgs
	}
	_, event := k.decoder.Decode([]byte(sequence))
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
		k.kitty = event.Flags > 0
		return append(msgs, tea.KeyboardEnhancementsMsg(event))
	case uv.PasteStartEvent:
		k.pasting = true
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
	case strings.HasPrefix(input, colourReport), mayBecome(input, colourReport):
		return reportLength(input)
	}
	return runeLength(input, len(escape)) // a key with Alt
}

func mayBecome(start, whole string) bool { return strings.HasPrefix(whole, start) }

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
