// Package account has the screens for a visitor's account on a host: its rating,
// its ssh keys, and its deletion.
package account

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

var (
	keyShowCode  = ui.Bind("l", "link another machine", "l")
	keyEnterCode = ui.Bind("c", "enter a code", "c")
	keyListKeys  = ui.Bind("k", "keys", "k")
	keyDelete    = ui.Bind("d", "delete", "d")
)

// linkCodeMsg is a new code for linking another key.
type linkCodeMsg string

// previewMsg is what entering a code would do.
type previewMsg struct {
	code    string
	preview record.LinkPreview
}

type screen struct {
	account ui.Account
	career  *record.Career // nil until it is loaded
}

// New makes the account screen, or for a guest a card on how to get an account.
func New(env *ui.Env) ui.Screen {
	if env.IsGuest() {
		return dialog.NeedsAccount("Guest", "You came without an ssh key, so your settings and games last until you leave.")
	}
	return &screen{account: env.Host.Account}
}

func (s *screen) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	account := s.account
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return ui.Command{Failure: "Cannot read your account", Run: func(ctx context.Context) (tea.Msg, error) { return account.Career(ctx) }}
	case record.Career:
		s.career = &msg
	case linkCodeMsg:
		return ui.Push{Screen: showCode(string(msg))}
	case previewMsg:
		return ui.Push{Screen: confirmLink(account, msg)}
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyShowCode):
			return ui.Command{Failure: "Cannot make a code", Run: func(ctx context.Context) (tea.Msg, error) {
				code, err := account.LinkCode(ctx)
				return linkCodeMsg(code), err
			}}
		case key.Matches(msg, keyEnterCode):
			return ui.Push{Screen: askCode(account)}
		case key.Matches(msg, keyListKeys):
			return ui.Push{Screen: &keyList{account: account}}
		case key.Matches(msg, keyDelete):
			return ui.Push{Screen: askDelete(account)}
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
	}
	return nil
}

func showCode(code string) ui.Screen {
	return &dialog.Card{Title: "Link another machine", Text: fmt.Sprintf(
		"On the other machine, open Account, press c and type\n\n%s\n\nThe code works once, for %.0f minutes.\nWhoever has it gets your account.",
		draw.Paint(theme.Bright, proto.Clean(code)), record.LinkCodeLife.Minutes())}
}

func askCode(account ui.Account) ui.Screen {
	return &dialog.Prompt{
		Title: "Enter a code", Text: "Type the code that your other machine shows. This key then joins that account, and brings its games along.",
		Parse: func(code string) (ui.Request, error) {
			return ui.Command{Failure: "Not linked", Run: func(ctx context.Context) (tea.Msg, error) {
				preview, err := account.PreviewLink(ctx, code)
				return previewMsg{code, preview}, err
			}}, nil
		},
	}
}

func confirmLink(account ui.Account, msg previewMsg) ui.Screen {
	link := ui.Command{Failure: "Not linked", Run: func(ctx context.Context) (tea.Msg, error) {
		return ui.SignOut("This key is linked. Connect again to play under that account."), account.Link(ctx, msg.code)
	}}
	return &dialog.Card{
		Title: "Link this key?", Alarm: true, Text: proto.Clean(msg.preview.Warning),
		Choices: []dialog.Choice{{Key: ui.Bind("y", "link", "y"), Request: ui.Batch{ui.Pop{}, link}}},
	}
}

func askDelete(account ui.Account) ui.Screen {
	return &dialog.Prompt{
		Title: "Delete account", Text: "This deletes your name, settings, replays and rating for good. Type delete to go on.",
		Parse: func(answer string) (ui.Request, error) {
			if !strings.EqualFold(answer, "delete") {
				return nil, errors.New("type delete, or press Esc to keep your account")
			}
			return ui.Command{Failure: "Not deleted", Run: func(ctx context.Context) (tea.Msg, error) {
				return ui.SignOut("Your account is gone. Kthxbye!"), account.Delete(ctx)
			}}, nil
		},
	}
}

// SignedOut is the last screen of a visit whose account is gone.
func SignedOut(text string) ui.Screen {
	return &dialog.Card{
		Title: "Done", Text: text, Back: ui.Quit{},
		Choices: []dialog.Choice{{Key: ui.Described(ui.KeyEnter, "quit"), Request: ui.Quit{}}},
	}
}

func (*screen) Keys(*ui.Env) []key.Binding {
	return []key.Binding{keyShowCode, keyEnterCode, keyListKeys, keyDelete, ui.KeyBack, ui.KeyHelp}
}

func (s *screen) Draw(env *ui.Env, f *draw.Frame) {
	var recent []record.PastGame
	if s.career != nil {
		recent = s.career.Recent
	}
	area := f.Page("Account", 56, 5+max(min(len(recent), 12), 1))
	claim := "is not claimed yet: set it in Settings"
	if env.Settings.Name != "" {
		claim = "is yours on this host"
	}
	f.Text(f.Text(area.Min.X+2, area.Min.Y, draw.Name(env.Name()), theme.Bright)+1, area.Min.Y, claim, theme.Quiet)
	if s.career == nil {
		return
	}
	f.Text(area.Min.X+2, area.Min.Y+2, ui.Career(*s.career), theme.Plain)
	area.Min.Y += 4
	if len(recent) == 0 {
		f.Paragraph(draw.At(area.Min.X+2, area.Min.Y, area.Dx()-2, area.Dy()), theme.Quiet, "Games against other people on this host move your rating.")
		return
	}
	draw.Table{
		Columns: []draw.Column{{Title: "played", Width: 16}, {Title: "place", Width: 14}, {Title: "rating", Width: 7, Right: true}},
		Rows:    len(recent),
		Cursor:  -1,
		Row: func(at int) draw.Row {
			game := recent[at]
			return draw.Row{{Text: ui.Date(game.Played)}, {Text: ui.PlaceOf(game.Place, game.Players)}, ui.RatingChange(game)}
		},
	}.Draw(f, area)
}
