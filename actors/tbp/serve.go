package tbp

import (
	"errors"
	"fmt"
	"io"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// Serve is lolgrid's bot for a frontend, until that quits or its input ends.
// It thinks only when it is asked for a move.
func Serve(in io.Reader, out io.Writer, level bot.Level, rules engine.Rules, version string) error {
	s := server{stream: newStream(in, out), rules: rules, planner: search.NewPlanner(level.Skill(1), 0)}
	err := s.out.Encode(infoMessage{header{typeInfo}, fmt.Sprintf("lolgrid level %d", level), version, "lolgrid", []string{}})
	for err == nil {
		err = s.answer()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type server struct {
	stream
	rules   engine.Rules
	planner *search.Planner
	game    *game // nil while stopped
}

// answer handles one message. It returns io.EOF when the frontend is done.
func (s *server) answer() error {
	messageType, err := s.next()
	if err != nil {
		return err
	}
	if s.game == nil && (messageType == typeSuggest || messageType == typePlay) {
		return fmt.Errorf("a %s message came before start", messageType)
	}
	switch messageType {
	case typeRules:
		return s.out.Encode(header{typeReady})
	case typeStart:
		return s.start()
	case typeSuggest:
		return s.suggest()
	case typePlay:
		return s.play()
	case typeNewPiece:
		return s.newPiece()
	case typeStop:
		s.game = nil
	case typeQuit:
		return io.EOF
	}
	return nil
}

func (s *server) start() error {
	var m startMessage
	if err := s.decode(&m); err != nil {
		return err
	}
	g, err := m.game()
	s.game = &g
	return err
}

func (s *server) suggest() error {
	moves := []move{}
	if position, ok := s.game.position(s.rules); ok {
		position.NoHalfTurns = true
		moves = append(moves, encodeMove(s.planner.Choose(&position)))
	}
	return s.out.Encode(suggestionMessage{header{typeSuggestion}, moves})
}

func (s *server) play() error {
	var m playMessage
	if err := s.decode(&m); err != nil {
		return err
	}
	if played, ok := m.Move.decode(); !ok || !s.game.play(&s.rules, played) {
		return fmt.Errorf("cannot play %v: that piece is not in play, or does not fit there", m.Move.Location)
	}
	return nil
}

func (s *server) newPiece() error {
	var m newPieceMessage
	if err := s.decode(&m); err != nil || s.game == nil {
		return err
	}
	return s.game.add(m.Piece)
}
