package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"charm.land/ssh"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/app/term"
	"github.com/lolgrid/lolgrid/proto"
)

// maxFrameDelay is about the time from one key to the next.
const maxFrameDelay = 200 * time.Millisecond

// play runs the full client on the session's terminal, until it quits or is ended.
func (s *session) play(client ssh.Session, words []string) error {
	c, h := s.connection, s.connection.host
	opening, err := app.ParseOpening(words)
	if err != nil {
		return err
	}
	pty, _, hasPty := client.Pty()
	if !hasPty {
		return fmt.Errorf("this game needs a terminal; connect with: %s", strings.Join(slices.Insert(words, 0, h.invite.SSH), " "))
	}
	environ := append(client.Environ(), "TERM="+pty.Term)

	ctx, end := context.WithCancelCause(s.open)
	defer end(nil)
	defer context.AfterFunc(h.graceOver, func() { end(errClosing) })()
	cpu := cpuMeter{c.allowance.cpu, ctx}
	config := s.appConfig(cpu, byTerminal)
	config.Open, config.ASCII = opening, term.NeedsASCII(environ)
	model := &hostedModel{model: h.newModel(config), host: h, loginFailed: s.visitor.loginFailed, end: end}
	defer model.Close()

	err = term.Run(ctx, model, term.Config{
		Conn:    &limitedTerminal{client, ctx, end, perMinute(h.config.Limits.InputPerMinute), c.allowance.input},
		Environ: environ,
		Size:    <-s.sizes, // the pty request left one
		Resizes: s.sizes,
		Meter:   cpu,
		Stalled: func() { c.abort(errStalled) },
	})
	if err == nil && h.closing.started() {
		return errClosing
	}
	if reason, ok := errors.AsType[*closeReason](err); ok {
		return c.refuse(reason)
	}
	return err
}

// appConfig is all that the host offers to a visitor, wherever their game runs.
func (s *session) appConfig(cpu cpuMeter, by transport) app.Config {
	c, h := s.connection, s.connection.host
	services := &app.HostServices{Network: s.visitor.network, SSH: h.invite.SSH, MaxBots: h.config.Limits.Bots}
	boards := h.store.Leaderboards()
	solo := referee.Solo{
		Profile: profile.InMemory(), Trusted: by == byTerminal,
		DealDaily: func(_ context.Context, now time.Time) (int, bool, error) { return h.store.DailySeed(now), true, nil },
	}
	if s.visitor.account != nil {
		account := limitedAccount{s.visitor.account, c, cpu}
		services.Account, boards = account, account.Leaderboards()
		solo.Profile, solo.DealDaily = account, account.DealDaily
	}
	services.Store, services.Solo = limitedLeaderboards{boards, cpu}, solo
	return app.Config{Profile: solo.Profile, Name: proto.Suggest(c.ctx.User()), MaxFrameDelay: maxFrameDelay, Thinking: h.thinking, Host: services}
}

// limitedTerminal ends a session whose terminal sends too much, and reads slowly from
// an address that does.
type limitedTerminal struct {
	io.ReadWriter
	ctx     context.Context
	end     context.CancelCauseFunc
	own     *rate.Limiter
	address *throttle
}

func (t *limitedTerminal) Read(p []byte) (int, error) {
	n, err := t.ReadWriter.Read(p)
	if !t.own.AllowN(time.Now(), n) {
		t.end(errInputRate)
	}
	t.address.charge(n)
	t.address.wait(t.ctx)
	return n, err
}
