package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

// What follows a challenge that does not lead to a duel.
const (
	repeatInterval = 10 * time.Minute // before the same account may challenge that one again
	quietInterval  = time.Minute      // before anybody else may
)

// How many challenges one address may make, a second and at once.
const challengeRate, challengeBurst = 0.2, 30

// challengeLimits keeps challenges from becoming a nuisance. It goes by accounts, so
// a new name or connection resets nothing.
type challengeLimits struct {
	*env
	members *registry

	addresses *throttle
	repeats   cooldowns[[2]record.AccountID] // by challenger and target
	quiet     cooldowns[record.AccountID]    // by target
}

// admit counts a challenge and returns its target, or says why it cannot be made.
func (c *challengeLimits) admit(by *member, name proto.Name) (*member, error) {
	if err := c.checkRanked(by); err != nil {
		return nil, err
	}
	target, err := c.members.findOther(by, name)
	if err != nil {
		return nil, err
	}
	pair := [2]record.AccountID{by.Account, target.Account}
	switch {
	case by.silenced:
		return nil, room.Denial("An admin has silenced you, so you cannot challenge anybody.")
	case by.duel != nil:
		return nil, room.Denyf("Your duel with %s is still to be answered.", by.duel.opponent(by).Name)
	case by.sharesAccount(target):
		return nil, room.Denial("That is you, in another window.")
	case c.checkRanked(target) != nil:
		return nil, room.Denyf("%s has no account here, so cannot play a ranked duel. Try /private.", target.Name)
	case c.repeats.holds(c.now, pair):
		return nil, room.Denyf("You have challenged %s already. You can ask again %.0f minutes after that.", target.Name, repeatInterval.Minutes())
	case !c.available(target) || target.muted[by.Key] || c.quiet.holds(c.now, target.Account):
		// One answer for all, so that it does not give a mute away.
		return nil, room.Denyf("%s cannot take a challenge now.", target.Name)
	case !c.addresses.allow(c.now, by.subscriber):
		return nil, room.Denial("Your address has made too many challenges. Wait a minute.")
	}
	c.repeats[pair], c.quiet[target.Account] = c.now+repeatInterval, c.now+quietInterval
	return target, nil
}

// forget forgets a challenge that led to a duel.
func (c *challengeLimits) forget(by, target *member) {
	delete(c.repeats, [2]record.AccountID{by.Account, target.Account})
	delete(c.quiet, target.Account)
}

func (c *challengeLimits) prune() {
	c.addresses.prune(c.now)
	c.repeats.prune(c.now)
	c.quiet.prune(c.now)
}
