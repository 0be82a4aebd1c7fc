package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/app/theme"
)

// accountScreen is a visitor's career, and what they may do to their account.
type accountScreen struct {
	m       *Model
	account Account
	career  store.Career
}

func (m *Model) showAccount() {
	account := m.config.Host.Account
	if account == nil {
		m.push(&cardScreen{m: m, title: "Guest", text: "You came without an ssh key, so your settings and games last until you leave.\n\n" +
			"Make a key with ssh-keygen and connect again: the key is your account."})
		return
	}
	s := &accountScreen{m: m, account: account}
	fetch(m, "Cannot read your account", account.Career, func(career store.Career) { s.career = career })
	m.push(s)
}

func (s *accountScreen) keys() []binding {
	return s.m.exits([]binding{
		bind("l", "l", "link another machine", s.showCode),
		bind("c", "c", "enter a code", s.askCode),
		bind("d", "d", "delete", s.askDelete),
	}, "back", s.m.pop)
}

func (s *accountScreen) showCode() {
	fetch(s.m, "Cannot make a code", s.account.LinkCode, func(code string) {
		if s.m.top() == screen(s) {
			s.m.push(&cardScreen{m: s.m, title: "Link another machine", text: "On the other machine, open Account, press c and type\n\n" +
				draw.Paint(theme.Bright, code) + fmt.Sprintf("\n\nThe code works once, for %.0f minutes.\nWhoever has it gets your account.", store.LinkCodeLife.Minutes())})
		}
	})
}

func (s *accountScreen) askCode() {
	s.m.ask("Enter a code", "Type the code that your other machine shows. This key then joins that account, and brings its games along.", "", func(code string) error {
		s.change("Not linked", func(ctx context.Context) error { return s.account.Link(ctx, code) }, "This key is linked. Connect again to play under that account.")
		return nil
	})
}

func (s *accountScreen) askDelete() {
	s.m.ask("Delete account", "This deletes your name, settings, replays and rating for good. Type delete to go on.", "", func(text string) error {
		if !strings.EqualFold(text, "delete") {
			return errors.New("type delete, or press Esc to keep your account")
		}
		s.change("Not deleted", s.account.Delete, "Your account is gone. Kthxbye!")
		return nil
	})
}

// change ends the visit once it succeeds, for the visitor is then someone else.
func (s *accountScreen) change(failure string, work func(context.Context) error, farewell string) {
	m := s.m
	m.pop()
	attempt(m, failure, work, func() {
		quit := func() { m.quitting = true }
		m.unsaved = false
		m.home()
		m.push(&cardScreen{m: m, title: "Done", text: farewell, back: quit, choices: []binding{bind("enter", "enter", "quit", quit)}})
	})
}

func (s *accountScreen) draw(f *draw.Frame) {
	career := s.career
	area := f.Page("Account", 52, 5+max(min(len(career.Recent), 12), 1))
	claim := "is not claimed yet: set it in Settings"
	if s.m.settings.Name != "" {
		claim = "is yours on this host"
	}
	f.Text(f.Text(area.Min.X+2, area.Min.Y, draw.Name(s.m.name()), theme.Bright)+1, area.Min.Y, claim, theme.Quiet)
	f.Text(area.Min.X+2, area.Min.Y+2, fmt.Sprintf("Rating %d · %s · %s", career.Points, count(career.Games, "game"), count(career.Wins, "win")), theme.Plain)
	area.Min.Y += 4
	if len(career.Recent) == 0 {
		f.Paragraph(draw.At(area.Min.X+2, area.Min.Y, area.Dx()-2, area.Dy()), theme.Quiet, "Games against other people on this host move your rating.")
		return
	}
	f.Table(area, draw.Table{
		Columns: []draw.Column{{Title: "played", Width: 16}, {Title: "place", Width: 14}, {Title: "rating", Width: 7, Right: true}},
		Rows:    len(career.Recent),
		Cursor:  -1,
		Row: func(at int) draw.Row {
			game := career.Recent[at]
			return draw.Row{
				{Text: day(game.Played)}, {Text: fmt.Sprintf("%s of %d", ordinal(game.Place), game.Players)},
				{Text: fmt.Sprintf("%+d", game.Change), Style: theme.Strong},
			}
		},
	})
}
