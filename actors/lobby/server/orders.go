package server

import (
	"context"
	"log/slog"
	"runtime/debug"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine/bot"
)

// carryOut does what the last step asked for. Orders go first, so that routes
// are in place before anyone hears of their neighbours.
func (s *Server) carryOut() {
	for orders := s.lobby.Orders(); len(orders) > 0; orders = s.lobby.Orders() {
		for _, order := range orders {
			s.obey(order)
		}
	}
	s.hub.Do(s.fx.Take())
}

func (s *Server) obey(order lobby.Order) {
	switch o := order.(type) {
	case lobby.Probe:
		s.inBackground(func() lobby.News { return s.probe(o) })
	case lobby.OpenGates:
		s.lobby.Learn(s.now(), lobby.GatesOpened{Game: o.Game, Ports: s.openGates(o)})
	case lobby.Route:
		s.route(o)
	case lobby.Release:
		s.release(o.Game)
	case lobby.RunBot:
		ctx, stop := context.WithCancel(s.ctx)
		s.bots[o.Bot] = stop
		s.inBackground(func() lobby.News {
			s.hostBot(ctx, o)
			return lobby.BotEnded{Bot: o.Bot}
		})
	case lobby.StopBot:
		s.bots[o.Bot]()
		delete(s.bots, o.Bot)
	case lobby.Save:
		if s.config.Store != nil {
			s.inBackground(func() lobby.News { return s.save(o) })
		}
	case lobby.Ban:
		s.inBackground(func() lobby.News { return s.ban(o) })
	case lobby.Unban:
		s.inBackground(func() lobby.News { return s.unban(o) })
	case lobby.Note:
		s.note(o)
	}
}

// inBackground does slow work off the lobby's goroutine, and brings back its news.
func (s *Server) inBackground(work func() lobby.News) {
	s.tasks.Go(func() {
		news := work()
		send(s.ctx, s.calls, func() { s.lobby.Learn(s.now(), news) })
	})
}

func (s *Server) probe(order lobby.Probe) lobby.Probed {
	ctx, cancel := context.WithTimeout(s.ctx, lobby.ProbeTimeout)
	defer cancel()
	conn, err := network.TCP{}.Dial(ctx, order.Door.String())
	if err == nil {
		_ = conn.Close()
	}
	return lobby.Probed{Link: order.Link, Open: err == nil}
}

func (s *Server) hostBot(ctx context.Context, order lobby.RunBot) {
	berth := s.Admit(lobby.Visitor{Bot: order.Bot})
	defer berth.Close()
	defer func() {
		if fault := recover(); fault != nil {
			s.config.Log.Error("bot panicked", "player", order.Name, "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	err := s.runBot(ctx, berth, player.BotConfig{Lobby: network.Lobby, Name: order.Name, Level: bot.Level(order.Level)})
	if err != nil && ctx.Err() == nil {
		s.config.Log.Info("bot stopped", "player", order.Name, "error", err)
	}
}

func (s *Server) note(note lobby.Note) {
	var attrs []slog.Attr
	if note.Player != "" {
		attrs = append(attrs, slog.String("player", string(note.Player)))
	}
	if note.Detail != "" {
		attrs = append(attrs, slog.String("detail", note.Detail))
	}
	s.config.Log.LogAttrs(s.ctx, slog.LevelInfo, note.Event, attrs...)
}
