package lobby

import (
	"fmt"

	"github.com/lolgrid/lolgrid/proto"
)

// A refusal is a sentence for the player who asked. The empty one is a yes.
type refusal string

func refusef(format string, args ...any) refusal { return refusal(fmt.Sprintf(format, args...)) }

func (l *Lobby) hear(m *member, message proto.Message) {
	m.heardAt = l.now
	switch {
	case m.stage == stranger:
		l.hearStranger(m, message)
	case message == proto.Ping:
		l.fx.Send(m.link, proto.Pong)
	case message == proto.Leave, message == proto.Ack && m.stage == parting:
		l.drop(m)
	case m.stage == parting, !l.hearClassic(m, message) && !l.hearMore(m, message):
		l.fx.Send(m.link, proto.NotUnderstood)
	}
}

func (l *Lobby) hearStranger(m *member, message proto.Message) {
	intro, isIntro := message.(proto.Intro)
	visit, isVisit := message.(proto.Join)
	switch {
	case isIntro && intro.Name.Check() == nil:
		l.introduce(m, intro)
	case message == proto.AskMore:
		if !m.extended() {
			m.kind = proto.Person
		}
		if m.Nickname != "" {
			l.fx.Send(m.link, proto.Nickname(m.Nickname))
		}
		l.fx.Send(m.link, proto.Level)
	case message == proto.IAmBot && m.extended():
		m.kind = proto.Bot
	case isVisit && m.extended():
		m.wish = visit
	default:
		l.fx.Send(m.link, proto.NotIntroduced)
	}
}

// hearClassic reports whether the message was one of the 2011 text, in its place.
func (l *Lobby) hearClassic(m *member, message proto.Message) bool {
	say, isSay := message.(proto.Say)
	switch {
	case isSay:
		l.act(m, func() refusal { return l.say(m, say.Text) })
	case message == proto.Start && m.isMaster():
		if l.allow(m, m.requests) {
			m.room.starter = m
		}
		l.stir(m)
	case message == proto.Ack && m.extended():
		m.acknowledge()
	default:
		return false
	}
	return true
}

// hearMore reports whether the message was an extension that m may use.
func (l *Lobby) hearMore(m *member, message proto.Message) bool {
	if !m.extended() {
		return false
	}
	switch said := message.(type) {
	case proto.Join:
		l.act(m, func() refusal { return l.visit(m, said) })
	case proto.PlayerBoard:
		l.show(m, said)
	case proto.Report:
		l.report(m, said)
	case proto.Return:
		l.comeBack(m, said.Port)
	default:
		if message != proto.AskRooms {
			return false
		}
		if l.allow(m, m.requests) {
			l.fx.Send(m.link, l.rooms.list(proto.MaxRows))
		}
	}
	return true
}
