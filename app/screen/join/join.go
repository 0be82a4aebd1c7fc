// Package join has the screens that lead to somebody else's lobby.
package join

import (
	"errors"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
)

const addressForms = "HOST or HOST:PORT for a lobby. ssh://HOST:2222, or whichever port its ssh has, works from behind any router."

// New offers the recent hosts, or asks for one if there are none.
func New(env *ui.Env) ui.Screen {
	if len(env.Settings.Recent) == 0 {
		return askHost()
	}
	return &dialog.Form{Title: "Join", Items: recentHosts}
}

func recentHosts(env *ui.Env) (items []ui.Item) {
	for _, address := range env.Settings.Recent {
		items = append(items, ui.Item{Label: address, About: address, Verb: "join", Choose: ui.Connect{Address: address}})
	}
	return append(items, ui.Item{Label: "Another host…", About: addressForms, Choose: ui.Push{Screen: askHost()}})
}

func askHost() ui.Screen {
	return &dialog.Prompt{Title: "Join", Text: "Where to? " + addressForms, Parse: func(address string) (ui.Request, error) {
		if address == "" {
			return nil, errors.New("type the host's name or address")
		}
		return ui.Connect{Address: address}, nil
	}}
}
