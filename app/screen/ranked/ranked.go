// Package ranked is the screen that finds a rival for a ranked duel.
package ranked

import (
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/bots"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/modes"
	"github.com/lolgrid/lolgrid/app/screen/playerpage"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

const whilePractising = "You keep your place in the queue. When a rival is found, the top row asks you."

// New makes the screen, or for a guest a card on how to get an account.
func New(env *ui.Env) ui.Screen {
	if env.IsGuest() {
		return dialog.NeedsAccount("Ranked duel", "A ranked duel needs an account, and you came without an ssh key.")
	}
	return &dialog.Form{Title: "Ranked duel", Items: items, Picture: drawPair, PictureRows: 11}
}

// drawPair shows the player beside the rival who is yet to be found.
func drawPair(env *ui.Env, f *draw.Frame, area draw.Rect) {
	pair := [...]draw.Avatar{{Name: draw.Name(env.Name()), Own: true}, {Name: "your rival", Absent: true}}
	if env.Queued() {
		pair[1].Note = draw.Span{Text: "searching…", Style: theme.Title}
	}
	draw.LineUp(f, area, len(pair), 0, func(at int) draw.Avatar { return pair[at] })
}

func items(env *ui.Env) []ui.Item {
	queue := ui.Item{
		Label: "Find a rival", Value: env.Online(), Verb: "join the queue", Choose: ui.Ask(proto.Queue{Queued: true}),
		About: "First to 3 under modern rules, against a player near your rating. The range widens as you wait.",
	}
	if env.Queued() {
		queue.Label, queue.Verb, queue.Choose = "Leave the queue", "leave the queue", ui.Ask(proto.Queue{})
	}
	all := []ui.Item{
		queue,
		{Label: "Practise alone", Value: "while you wait", About: whilePractising, Choose: ui.Push{Screen: &modes.Screen{}}},
		{Label: "Practise with bots", Value: "while you wait", About: whilePractising, Choose: ui.Push{Screen: bots.New()}},
		{Label: "Challenge…", Value: "a player, by name", About: "They are asked, wherever they are on this host.", Choose: ui.Push{Screen: askRival()}},
	}
	if name := env.Settings.Name; name != "" {
		all = append(all, ui.Item{
			Label: "Your page", Value: "as others see it", About: "Your rating over time, your bests and your recent games.",
			Choose: ui.Push{Screen: playerpage.New(name, name)},
		})
	}
	return all
}

func askRival() ui.Screen {
	return &dialog.Prompt{Title: "Challenge", Text: "Whom do you challenge to a ranked duel?", Parse: func(answer string) (ui.Request, error) {
		name := proto.Name(answer)
		return ui.Ask(proto.Challenge{Name: name}), name.Check()
	}}
}
