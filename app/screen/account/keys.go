package account

import (
	"cmp"
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

var keyRemove = ui.Bind("d", "remove", "d")

// keyList lists the ssh keys that reach the account, and removes them.
type keyList struct {
	account ui.Account
	keys    []record.Key
	cursor  ui.Cursor
}

func (s *keyList) Update(_ *ui.Env, msg tea.Msg) ui.Request {
	account := s.account
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return ui.Command{Failure: "Cannot read your keys", Run: func(ctx context.Context) (tea.Msg, error) { return account.Keys(ctx) }}
	case []record.Key:
		s.keys = msg
	case ui.KeyMsg:
		if key.Matches(msg, ui.KeyBack) {
			return ui.Pop{}
		}
		if chosen, ok := s.removable(); ok && key.Matches(msg, keyRemove) {
			return ui.Push{Screen: confirmRemoval(account, chosen)}
		}
		s.cursor.Update(msg, len(s.keys))
	}
	return nil
}

// removable is the key under the cursor, unless this visit came with it.
func (s *keyList) removable() (record.Key, bool) {
	if len(s.keys) == 0 {
		return record.Key{}, false
	}
	chosen := s.keys[s.cursor.In(len(s.keys))]
	return chosen, !chosen.Current
}

func confirmRemoval(account ui.Account, k record.Key) ui.Screen {
	remove := ui.Command{Failure: "Key not removed", Run: func(ctx context.Context) (tea.Msg, error) {
		if err := account.RemoveKey(ctx, k.ID); err != nil {
			return nil, err
		}
		return account.Keys(ctx)
	}}
	return &dialog.Card{
		Title: "Remove this key?", Text: fingerprint(k) + "\n\nIt will no longer reach your account.",
		Choices: []dialog.Choice{{Key: ui.Bind("y", "remove it", "y"), Request: ui.Batch{ui.Pop{}, remove}}},
	}
}

func fingerprint(k record.Key) string {
	return cmp.Or(proto.Clean(k.Fingerprint), "A key that has not connected lately")
}

func (s *keyList) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{ui.KeyUp, ui.KeyDown}
	if _, ok := s.removable(); ok {
		keys = append(keys, keyRemove)
	}
	return append(keys, ui.KeyBack, ui.KeyHelp)
}

func (s *keyList) Draw(_ *ui.Env, f *draw.Frame) {
	draw.Table{
		Columns: []draw.Column{{Title: "key", Width: 51}, {Title: "added", Width: 14, Right: true}},
		Rows:    len(s.keys),
		Cursor:  s.cursor.In(len(s.keys)),
		Row: func(at int) draw.Row {
			var added draw.Span
			switch k := s.keys[at]; {
			case k.Current:
				added = draw.Span{Text: "in use now", Style: theme.Bright}
			case !k.Added.IsZero():
				added = draw.Span{Text: ui.Date(k.Added), Style: theme.Quiet}
			}
			return draw.Row{{Text: fingerprint(s.keys[at])}, added}
		},
	}.Draw(f, f.Page("Your ssh keys", 68, max(len(s.keys)+1, 4)))
}
