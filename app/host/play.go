package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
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

// terminalRequest reads what a session that wants the full client asks for.
func (s *session) terminalRequest(client ssh.Session) (opening app.Opening, environ []string, err error) {
	words := strings.Fields(client.RawCommand())
	opening, err = app.ParseOpening(words)
	if err != nil {
		return opening, nil, err
	}
	pty, _, hasPty := client.Pty()
	if !hasPty {
		command := slices.Insert(words, 0, s.connection.host.invite.SSH)
		return opening, nil, fmt.Errorf("this game needs a terminal; connect with: %s", strings.Join(command, " "))
	}
	return opening, append(client.Environ(), "TERM="+pty.Term), nil
}

// play begins a visit on the session's terminal. It returns when the visit is over,
// which may be on the terminal of a later session.
func (s *session) play(client ssh.Session) error {
	c, h := s.connection, s.connection.host
	opening, environ, err := s.terminalRequest(client)
	if err != nil {
		return err
	}
	ctx, end := s.visitor.ctx, s.visitor.end
	config := s.appConfig(ctx, cpuMeter{&c.allowance.cpu, ctx}, byTerminal)
	config.Open, config.ASCII = opening, term.NeedsASCII(environ)
	model := &hostedModel{model: h.newModel(config), host: h, loginFailed: s.visitor.loginFailed, end: end}
	defer model.Close()

	v := &visit{visitor: s.visitor, program: term.Start(ctx, model, c.allowance.gate), opening: opening, ascii: config.ASCII, takeover: make(chan struct{})}
	v.connection.Store(c)
	defer h.visits.add(v)()
	h.connections.every(ctx, keepAliveInterval, v.reportRoundTrip)
	err = s.serveTerminal(v, environ)
	programErr := v.program.Wait()
	if err == nil && errors.Is(programErr, tea.ErrProgramPanic) {
		return programErr
	}
	return err
}

// serveTerminal shows a visit on the session's terminal. If that hangs up, it keeps the
// visit for a later session to take over.
func (s *session) serveTerminal(v *visit, environ []string) error {
	c, h := s.connection, s.connection.host
	v.connection.Store(c)
	h.background.Go(func() { s.measureRoundTrip(v) })
	err := v.program.Serve(s.open, term.Config{
		Conn: &limitedTerminal{
			ReadWriter: s.channel, ctx: s.open, end: v.visitor.end,
			own: perMinute(h.config.Limits.InputPerMinute), address: &c.allowance.input,
		},
		Environ: environ,
		Size:    <-s.sizes, // the pty request left one
		Resizes: s.sizes,
		Meter:   cpuMeter{&c.allowance.cpu, s.open},
		Stalled: func() { c.abort(errStalled) },
	})
	switch reason, isReason := errors.AsType[*closeReason](err); {
	case errors.Is(err, context.Canceled):
		v.awaitTakeover(c)
		return nil
	case err == nil && h.closing.started():
		return errClosing
	case isReason:
		return c.refuse(reason)
	}
	return err
}

// appConfig is all that the host offers to a visitor, wherever their game runs.
func (s *session) appConfig(visit context.Context, cpu cpuMeter, by transport) app.Config {
	c, h := s.connection, s.connection.host
	services := &app.HostServices{Network: s.visitor.network, SSH: h.invite.SSH, MaxBots: h.config.Limits.Bots}
	boards, replays := h.store.Leaderboards(), &replayLimit{limiter: h.limiter, allowance: c.allowance, visit: visit}
	solo := referee.Solo{
		Profile: profile.InMemory(), Trusted: by == byTerminal,
		DealDaily: func(_ context.Context, now time.Time) (int, bool, error) { return h.store.DailySeed(now), true, nil },
	}
	if s.visitor.account != nil {
		account := limitedAccount{s.visitor.account, c, cpu, replays}
		services.Account, boards = account, account.Leaderboards()
		solo.Profile, solo.DealDaily = account, account.DealDaily
	}
	services.Store, services.Solo = limitedLeaderboards{boards, cpu, replays}, solo
	budget := h.thinking.WithQueue(c.allowance.reviews)
	return app.Config{Profile: solo.Profile, Name: proto.SuggestName(c.ctx.User()), MaxFrameDelay: maxFrameDelay, Thinking: budget, Host: services}
}

// limitedTerminal ends a session whose terminal sends too much, and reads slowly from
// an address that does.
type limitedTerminal struct {
	io.ReadWriter
	ctx     context.Context
	end     context.CancelCauseFunc
	own     rate.Limiter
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
