// Package tbp speaks the Tetris Bot Protocol (github.com/tetris-bot-protocol/tbp-spec) both
// ways: as the frontend for another program's bot, and as a bot for another program.
// As in the --engine flag, "an engine" here is another program's bot.
package tbp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// messageType is a message's "type". A reader ignores the types that it does not know.
type messageType string

const (
	typeRules    messageType = "rules"
	typeStart    messageType = "start"
	typeStop     messageType = "stop"
	typeSuggest  messageType = "suggest"
	typePlay     messageType = "play"
	typeNewPiece messageType = "new_piece"
	typeQuit     messageType = "quit"

	typeInfo       messageType = "info"
	typeReady      messageType = "ready"
	typeError      messageType = "error"
	typeSuggestion messageType = "suggestion"
)

// header is what every message has, and all that some have.
type header struct {
	Type messageType `json:"type"`
}

type (
	rulesMessage struct {
		header
		Randomizer string `json:"randomizer"`
	}
	startMessage struct {
		header
		Hold       *kind       `json:"hold"`
		Queue      []kind      `json:"queue"`
		Combo      int         `json:"combo"`
		BackToBack bool        `json:"back_to_back"`
		Board      [][]*string `json:"board"` // from the floor up
		Randomizer *randomizer `json:"randomizer,omitempty"`
	}
	playMessage struct {
		header
		Move move `json:"move"`
	}
	newPieceMessage struct {
		header
		Piece kind `json:"piece"`
	}
	infoMessage struct {
		header
		Name     string   `json:"name"`
		Version  string   `json:"version"`
		Author   string   `json:"author"`
		Features []string `json:"features"`
	}
	errorMessage struct {
		header
		Reason string `json:"reason"`
	}
	suggestionMessage struct {
		header
		Moves []move `json:"moves"`
	}
)

type randomizer struct {
	Type     string `json:"type"`
	BagState []kind `json:"bag_state,omitempty"`
}

type move struct {
	Location location `json:"location"`
	Spin     spin     `json:"spin"`
}

// location places a piece by its centre, with row 0 on the floor.
type location struct {
	Kind        kind        `json:"type"`
	Orientation orientation `json:"orientation"`
	X           int8        `json:"x"`
	Y           int8        `json:"y"`
}

// These hold the numbers of package engine, and are words on the wire.
type (
	kind        engine.Cell
	orientation uint8
	spin        engine.Spin
)

var (
	kindWords        = []string{engine.I: "I", engine.S: "S", engine.Z: "Z", engine.J: "J", engine.L: "L", engine.T: "T", engine.O: "O"}
	orientationWords = []string{"north", "east", "south", "west"}
	spinWords        = []string{engine.NoSpin: "none", engine.MiniSpin: "mini", engine.FullSpin: "full"}
)

func (k kind) MarshalText() ([]byte, error)        { return []byte(kindWords[k]), nil }
func (o orientation) MarshalText() ([]byte, error) { return []byte(orientationWords[o]), nil }
func (s spin) MarshalText() ([]byte, error)        { return []byte(spinWords[s]), nil }

func (k *kind) UnmarshalText(word []byte) error { return parseWord(k, word, "piece", kindWords) }
func (s *spin) UnmarshalText(word []byte) error { return parseWord(s, word, "spin", spinWords) }
func (o *orientation) UnmarshalText(word []byte) error {
	return parseWord(o, word, "orientation", orientationWords)
}

func parseWord[T ~uint8](value *T, word []byte, what string, words []string) error {
	i := slices.Index(words, string(word))
	if i < 0 || len(word) == 0 {
		return fmt.Errorf("there is no %s %.20q", what, word)
	}
	*value = T(i)
	return nil
}

func (l location) String() string {
	return fmt.Sprintf("%s facing %s at x=%d, y=%d", kindWords[l.Kind], orientationWords[l.Orientation], l.X, l.Y)
}

// centre returns where the protocol's centre of a piece lies in the box of an [engine.Piece].
func centre(k engine.Cell, facing int) engine.Point {
	switch k {
	case engine.I:
		return [...]engine.Point{{X: 1, Y: 1}, {X: 2, Y: 1}, {X: 2, Y: 2}, {X: 1, Y: 2}}[facing]
	case engine.O:
		return [...]engine.Point{{X: 1, Y: 1}, {X: 1, Y: 0}, {X: 2, Y: 0}, {X: 2, Y: 1}}[facing]
	default:
		return engine.Point{X: 1, Y: 1}
	}
}

func encodeMove(m search.Move) move {
	box, c := m.Piece.Box(), centre(m.Piece.Kind, m.Piece.Facing())
	x, y := box.X+c.X, engine.Height-1-box.Y-c.Y
	return move{location{kind(m.Piece.Kind), orientation(m.Piece.Facing()), int8(x), int8(y)}, spin(m.Spin)}
}

// decode returns false for a move that names no piece, or a place off the board.
func (m move) decode() (search.Move, bool) {
	l := m.Location
	k, facing := engine.Cell(l.Kind), int(l.Orientation)
	if k == engine.Empty || l.X < 0 || l.X >= engine.Width || l.Y < 0 || l.Y >= maxHeight {
		return search.Move{}, false
	}
	c := centre(k, facing)
	box := engine.Point{X: int(l.X) - c.X, Y: engine.Height - 1 - int(l.Y) - c.Y}
	return search.Move{Piece: engine.PieceAt(k, facing, box), Spin: engine.Spin(m.Spin)}, true
}

// maxLine is the longest message, in bytes.
const maxLine = 1 << 20

// stream carries one message on each line.
type stream struct {
	lines *bufio.Scanner
	out   *json.Encoder
}

func newStream(in io.Reader, out io.Writer) stream {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	return stream{lines, json.NewEncoder(out)}
}

// next reads a line and returns its type, which a blank line lacks. At the end it returns io.EOF.
func (s stream) next() (messageType, error) {
	if !s.lines.Scan() {
		switch err := s.lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return "", errors.New("a message is over 1 MiB long")
		case err != nil:
			return "", err
		default:
			return "", io.EOF
		}
	}
	var h header
	if len(s.line()) == 0 {
		return "", nil
	}
	err := s.decode(&h)
	return h.Type, err
}

func (s stream) line() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(s.lines.Bytes(), []byte("\ufeff")))
}

// decode reads the last line into a message.
func (s stream) decode(message any) error {
	if err := json.Unmarshal(s.line(), message); err != nil {
		return fmt.Errorf("cannot read the message %.60q: %w", s.line(), err)
	}
	return nil
}
