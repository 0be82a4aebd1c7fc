package host

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app"
)

const (
	// noticeableRoundTrip is the round trip from which a player feels each key lag.
	noticeableRoundTrip = 50 * time.Millisecond
	// maxTipRecipients bounds the accounts that are remembered. Past it, all may be told again.
	maxTipRecipients = 100_000
)

var openSSHVersion = regexp.MustCompile(`^SSH-2\.0-OpenSSH_(?:for_Windows_)?(\d{1,3})\.(\d{1,3})`)

// delaysKeys reports whether a client is OpenSSH 9.5 or later. Older ones refuse the
// option that stops the delay.
func delaysKeys(clientVersion string) bool {
	match := openSSHVersion.FindStringSubmatch(clientVersion)
	if match == nil {
		return false
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return major > 9 || major == 9 && minor >= 5
}

// speedTip returns the one command that would make a player's game faster, if there is one.
func speedTip(sshCommand, clientVersion string, roundTrip time.Duration) app.Tip {
	switch {
	case roundTrip >= noticeableRoundTrip:
		return app.Tip(fmt.Sprintf("Your keys take %d ms to show. For no lag, install lolgrid and run: lolgrid %s", roundTrip.Milliseconds(), sshCommand))
	case delaysKeys(clientVersion):
		return app.Tip("Your ssh can hold each key for 20 ms. To stop that: " + strings.Replace(sshCommand, "ssh", "ssh -o ObscureKeystrokeTiming=no", 1))
	}
	return ""
}

// tipRecipients remembers the accounts that have had a tip, because the host cannot see
// whether they follow it.
type tipRecipients struct {
	mu       sync.Mutex
	accounts map[record.AccountID]bool
}

// add reports whether this is the account's first tip. A guest's always is.
func (t *tipRecipients) add(account record.AccountID) (first bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.accounts == nil || len(t.accounts) == maxTipRecipients {
		t.accounts = map[record.AccountID]bool{}
	}
	told := t.accounts[account]
	t.accounts[account] = true
	return account == 0 || !told
}

// measureRoundTrip tells the model how far its new terminal is, and what would help.
func (s *session) measureRoundTrip(v *visit) {
	c, h := s.connection, s.connection.host
	c.ping(keepAliveInterval)
	if !c.ping(keepAliveInterval) {
		return
	}
	tip := speedTip(h.invite.SSH, c.ctx.ClientVersion(), c.usualRoundTrip())
	if tip != "" && h.tipRecipients.add(s.visitor.accountID()) {
		v.program.Send(tip)
	}
	v.reportRoundTrip()
}

// reportRoundTrip tells the model only of a change, because each message costs a frame.
func (v *visit) reportRoundTrip() {
	v.reporting.Lock()
	defer v.reporting.Unlock()
	measured := v.connection.Load().usualRoundTrip()
	if measured == 0 {
		return // not known yet
	}
	if latest := measured.Round(time.Millisecond); latest != v.roundTrip {
		v.roundTrip = latest
		v.program.Send(app.RoundTrip(latest))
	}
}
