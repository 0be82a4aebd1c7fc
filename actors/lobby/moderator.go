package lobby

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/command"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const maxListed = 40 // chat lines in one answer

const (
	errBanned    room.Denial = "You are banned from this host."
	errNoRecords room.Denial = "This host stores nothing, so it keeps no bans and no leaderboards. Try /kick."
)

// moderator kicks, silences and bans. What an admin does is always logged.
type moderator struct {
	*env
	members *registry
	rooms   *directory
	unsaved []record.Ban // in force at once, even if the store fails to save them
}

func (mod *moderator) kick(by *member, name proto.Name) error {
	target, err := mod.members.findOther(by, name)
	if err != nil {
		return err
	}
	elsewhere := target.room == nil || target.room != by.room
	if elsewhere && !by.Admin {
		return room.Denyf("%s is not in your room.", target.Name)
	}
	if elsewhere {
		mod.tell(by, "You kicked %s.", target.Name)
	}
	if target.room == nil {
		mod.members.refuse(target, string(by.Name)+" kicked you out.")
		return nil
	}
	return mod.rooms.edit(target.room).Kick(mod.now, by.Player, target.ID)
}

func (mod *moderator) who(admin *member, text string) {
	var found []peer.Presence
	wanted := proto.Name(text).Key()
	for m := range mod.members.all.All() {
		if m.phase == present && !m.HostBot && !m.isProxy() && strings.Contains(m.Key, wanted) {
			found = append(found, peer.Presence{Name: m.Name, Kind: m.Kind, Room: m.seat().Room})
		}
	}
	for _, h := range mod.peers.hosts {
		for _, id := range slices.Sorted(maps.Keys(h.people)) {
			if p := h.people[id]; p.atHome() && strings.Contains(p.Key, wanted) {
				found = append(found, p.Presence)
			}
		}
	}
	shown := found[:min(len(found), maxListed)]
	for _, p := range shown {
		mod.tell(admin, "%s (%s) in %s", p.Name, p.Kind, describeRoom(p.Room))
	}
	mod.tell(admin, "Shown: %d of %d", len(shown), len(found))
}

func describeRoom(name string) string {
	switch {
	case name == "":
		return "no room"
	case isCode(name):
		return "a private room"
	}
	return name
}

func (mod *moderator) silence(admin *member, name proto.Name) error {
	target, err := mod.members.findOther(admin, name)
	if err != nil {
		return err
	}
	target.silenced = !target.silenced
	mod.syncProxies(target)
	if target.silenced {
		mod.tell(admin, "%s is silenced. The same command undoes it.", target.Name)
		mod.emit(Log{"player silenced", target.Name, "by " + string(admin.Name)})
	} else {
		mod.tell(admin, "%s can chat again.", target.Name)
	}
	return nil
}

// ban looks the name up in the store if nobody here has it, or if somebody here only has
// a name that looks like it.
func (mod *moderator) ban(admin *member, name proto.Name) error {
	target, owner := mod.members.find(name), mod.members.ownerOf(name)
	switch {
	case mod.config.Records == nil:
		return errNoRecords
	case target == nil || target.Name != name && owner != 0 && owner != target.Account:
		mod.emit(FindAccount{admin.ID, name})
	case target.Admin:
		return room.Denyf("%s is an admin.", target.Name)
	case target.Account == 0 && !target.subscriber.IsValid():
		return room.Denyf("%s has no account and is on the host's own machine, so there is nothing to ban. Try /kick.", target.Name)
	default:
		mod.impose(admin, record.Ban{Name: target.Name, Account: target.Account, Network: target.subscriber})
	}
	return nil
}

func (mod *moderator) accountFound(result AccountFound) {
	name := result.Request.Name
	switch admin := mod.members.byID[result.Request.Admin]; {
	case admin == nil:
	case result.Err != nil:
		mod.tell(admin, "Nobody was banned: %s", brief(result.Err))
	case result.Account == 0:
		mod.tell(admin, "Nobody was banned: no player or account is called %.32q.", name)
	case result.Account == admin.Account:
		mod.tell(admin, "That is you.")
	default:
		mod.impose(admin, record.Ban{Name: name, Account: result.Account})
	}
}

func (mod *moderator) impose(admin *member, ban record.Ban) {
	mod.unsaved = append(mod.unsaved, ban)
	mod.emit(SaveBan{admin.ID, ban})
	mod.emit(Log{"player banned", ban.Name, "by " + string(admin.Name)})
	for m := range mod.members.all.All() {
		if covers(ban, m) {
			mod.members.refuse(m, string(errBanned))
		}
	}
}

// enforceBans drops those whom another host has banned.
func (mod *moderator) enforceBans() {
	for m := range mod.members.all.All() {
		if m.phase != connecting && !m.Admin && !m.HostBot && mod.banned(m) {
			mod.members.refuse(m, string(errBanned))
		}
	}
}

func covers(ban record.Ban, m *member) bool {
	return !m.Admin && !m.HostBot && (ban.Account != 0 && ban.Account == m.Account || ban.Network.IsValid() && ban.Network == m.subscriber)
}

func (mod *moderator) banned(m *member) bool {
	records := mod.config.Records
	return records != nil && records.Banned(m.Account, m.RealAddress) ||
		slices.ContainsFunc(mod.unsaved, func(ban record.Ban) bool { return covers(ban, m) })
}

func (mod *moderator) banSaved(result BanSaved) {
	admin, ban := mod.members.byID[result.Request.Admin], result.Request.Ban
	if result.Err != nil {
		mod.tell(admin, "%.32s is banned until the host restarts, but the ban is not stored: %s", ban.Name, brief(result.Err))
		return
	}
	mod.unsaved = slices.DeleteFunc(mod.unsaved, func(other record.Ban) bool { return other == ban })
	mod.tell(admin, "%.32s is banned.", ban.Name)
}

func (mod *moderator) unban(admin *member, name proto.Name) error {
	if mod.config.Records == nil {
		return errNoRecords
	}
	mod.unsaved = slices.DeleteFunc(mod.unsaved, func(ban record.Ban) bool { return ban.Name.Is(name) })
	mod.emit(LiftBan{admin.ID, name})
	mod.emit(Log{"player unbanned", name, "by " + string(admin.Name)})
	return nil
}

func (mod *moderator) banLifted(result BanLifted) {
	admin := mod.members.byID[result.Request.Admin]
	if result.Err != nil {
		mod.tell(admin, "The stored bans are unchanged: %s", brief(result.Err))
	} else {
		mod.tell(admin, "%.32s is banned no more.", result.Request.Name)
	}
}

func (mod *moderator) strike(admin *member, request command.Strike) error {
	if mod.config.Records == nil {
		return errNoRecords
	}
	mod.emit(StrikeRow{admin.ID, request.Board, request.Name})
	mod.emit(Log{"row struck", request.Name, "by " + string(admin.Name)})
	return nil
}

func (mod *moderator) rowStruck(result RowStruck) {
	admin := mod.members.byID[result.Request.Admin]
	if result.Err != nil {
		mod.tell(admin, "The leaderboard is unchanged: %s", brief(result.Err))
	} else {
		mod.tell(admin, "%.32s is off that leaderboard.", result.Request.Name)
	}
}

// brief makes an error fit a line of chat.
func brief(err error) string { return fmt.Sprintf("%.200s", proto.Clean(err.Error())) }
