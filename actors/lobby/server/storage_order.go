package server

import (
	"sync"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// accountOrder has a request wait for the earlier ones that share an account with it.
type accountOrder struct {
	mu   sync.Mutex
	last map[record.AccountID]chan struct{} // the done of each account's latest turn, until that has left
}

// turn is one request's place in an accountOrder.
type turn struct {
	accounts []record.AccountID
	earlier  []chan struct{}
	done     chan struct{}
}

func (o *accountOrder) join(accounts []record.AccountID) turn {
	o.mu.Lock()
	defer o.mu.Unlock()
	t := turn{accounts: accounts, done: make(chan struct{})}
	for _, account := range accounts {
		if last := o.last[account]; last != nil && last != t.done { // An account may have two seats.
			t.earlier = append(t.earlier, last)
		}
		o.last[account] = t.done
	}
	return t
}

func (t turn) wait() {
	for _, done := range t.earlier {
		<-done
	}
}

func (o *accountOrder) leave(t turn) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, account := range t.accounts {
		if o.last[account] == t.done {
			delete(o.last, account)
		}
	}
	close(t.done)
}
