package lobby

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// onlineInterval is the least time between two counts, each of which may go to thousands.
const onlineInterval = 2 * time.Second

// onlineCounter tells those who are in no room how many people are online.
type onlineCounter struct {
	*env
	members *registry

	here, count proto.Online // on this host, and on all
	countAt     time.Duration
}

// sendCount answers a member who has just become idle. They are online, even if the
// last count was made before they came.
func (c *onlineCounter) sendCount(m *member) {
	m.online = proto.Online{People: max(c.count.People, 1), Waiting: c.count.Waiting}
	c.send(m, m.online)
}

func (c *onlineCounter) sweep() {
	if c.now < c.countAt {
		return
	}
	c.here, c.countAt = proto.Online{}, c.now+onlineInterval
	for m := range c.members.all.All() {
		if m.phase == present && m.IsPerson() && !m.isProxy() {
			c.here.People++
		}
		if m.waiting() {
			c.here.Waiting++
		}
	}
	c.count = c.here
	for _, h := range c.peers.hosts {
		c.count.People += h.Online.People
		c.count.Waiting += h.Online.Waiting
	}
	for m := range c.members.all.All() {
		if m.idle() && m.online != c.count {
			m.online = c.count
			c.send(m, c.count)
		}
	}
}
