package lobby

import (
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

const banned = "You are banned from this host."

func (l *Lobby) kick(m, target *member) refusal {
	switch {
	case m.Admin:
	case target.room != m.room:
		return refusef("%s is not in your room.", target.name)
	case target.Admin:
		return refusef("%s is an admin.", target.name)
	case target.entry != nil && !target.hired():
		// Or a master who has lost could take the win from whoever leads.
		return refusef("%s is in a game. Kick them when it is over.", target.name)
	}
	if target.room != m.room || m.room == nil {
		l.tell(m, "You kicked %s.", target.name)
	}
	if target.room != nil {
		target.room.bar(target, l.now)
		l.announce(target.room, "%s kicked %s.", m.name, target.name)
	}
	l.refuse(target, string(m.name)+" kicked you out.")
	return ""
}

// barTime is how long a kick keeps a player out of that room.
const barTime = 5 * time.Minute

// bar is a kick that still holds. It knows a player by account, or else by name.
type bar struct {
	account record.AccountID
	key     string
	until   time.Duration
}

func (r *room) bar(m *member, now time.Duration) {
	r.bars = append(slices.DeleteFunc(r.bars, func(b bar) bool { return now >= b.until }), bar{m.Account, m.key, now + barTime})
}

func (r *room) barred(m *member, now time.Duration) bool {
	return !m.Admin && slices.ContainsFunc(r.bars, func(b bar) bool {
		return now < b.until && b.account == m.Account && (b.account != 0 || b.key == m.key)
	})
}

func (l *Lobby) who(m *member, text string) refusal {
	found, wanted := 0, proto.Name(text).Key()
	for other := range l.members.all() {
		if other.stage != present || !strings.Contains(other.key, wanted) {
			continue
		}
		if found++; found <= maxListed {
			l.tell(m, "%s (%s) in %s", other.name, other.kind, other.whereabouts())
		}
	}
	l.tell(m, "Shown: %d of %d", min(found, maxListed), found)
	return ""
}

func (m *member) whereabouts() string {
	switch {
	case m.room == nil:
		return "no room"
	case m.room.private():
		return "a private room"
	}
	return m.room.name
}

func (l *Lobby) silence(m, target *member) refusal {
	if target.silenced = !target.silenced; target.silenced {
		l.tell(m, "%s is silenced. The same command undoes it.", target.name)
		l.order(Note{"player silenced", target.name, "by " + string(m.name)})
	} else {
		l.tell(m, "%s can chat again.", target.name)
	}
	return ""
}

func (l *Lobby) ban(m, target *member) refusal {
	ban := Ban{m.link, target.name, target.Account, proto.SubscriberPrefix(target.Address)}
	switch {
	case l.config.Records == nil:
		return noRecords
	case target.Admin:
		return refusef("%s is an admin.", target.name)
	case ban.Account == 0 && !ban.Network.IsValid():
		return refusef("%s has no account and is on the host's own machine, so there is nothing to ban. Try /kick.", target.name)
	}
	l.order(ban)
	l.order(Note{"player banned", target.name, "by " + string(m.name)})
	for other := range l.members.all() {
		if !other.Admin && ban.covers(other) {
			l.refuse(other, banned)
		}
	}
	return ""
}

const noRecords refusal = "This host stores nothing, so it keeps no bans. Try /kick."

func (b Ban) covers(m *member) bool {
	return b.Account != 0 && b.Account == m.Account || b.Network.IsValid() && b.Network == proto.SubscriberPrefix(m.Address)
}

func (l *Lobby) unban(m *member, name string) refusal {
	if l.config.Records == nil {
		return noRecords
	}
	if err := proto.Name(name).Check(); err != nil {
		return refusef("That is no name: %v.", err)
	}
	l.order(Unban{m.link, proto.Name(name)})
	l.order(Note{"player unbanned", proto.Name(name), "by " + string(m.name)})
	return ""
}

func (l *Lobby) filed(news Filed) {
	switch m := l.links[news.Admin]; {
	case m == nil:
	case news.Err != nil:
		l.tell(m, "The list of bans is unchanged: %.200s", proto.Clean(news.Err.Error()))
	case news.Lifted:
		l.tell(m, "%s is banned no more.", news.Name)
	default:
		l.tell(m, "%s is banned.", news.Name)
	}
}
