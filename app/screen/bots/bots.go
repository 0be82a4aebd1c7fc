// Package bots is the form that sets up a game against bots.
package bots

import (
	"fmt"
	"strconv"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/bot"
)

var levelNames = map[bot.Level]string{
	1: "kitteh", 2: "house cat", 3: "alley cat", 4: "basement cat", 5: "ceiling cat",
	6: "long cat", 7: "nyan cat", 8: "monorail cat",
}

var ringModes = ui.RingModes()

// New makes the form.
func New() ui.Screen { return &dialog.Form{Title: "Against bots", Items: items} }

func items(env *ui.Env) []ui.Item {
	count, level := min(env.Settings.Bots, env.MaxBots()), env.Settings.BotLevel
	play := ui.PlayBots{Count: count, Level: level}
	withCount := func(count int) ui.Request {
		settings := env.Settings
		settings.Bots = max(min(count, env.MaxBots()), 1)
		return ui.ChangeSettings(settings)
	}
	rules := env.Settings.BotRules
	withRules := func(by int) ui.Request {
		settings := env.Settings
		settings.BotRules = ui.Step(ringModes, rules, by)
		return ui.ChangeSettings(settings)
	}
	return []ui.Item{{
		Label: "Bots", Value: strconv.Itoa(count), Choose: play, Verb: "play",
		About: "You attack the first of them, and the last attacks you.",
		Less:  withCount(count - 1), More: withCount(count + 1),
	}, {
		Label: "Level", Value: fmt.Sprintf("%d %s", level, levelNames[level]), Choose: play, Verb: "play",
		About: "Level 1 is slow and makes mistakes. Level 5 drops three pieces a second. From level 6 they tuck, spin and dig.",
		Less:  ui.StepBotLevel(env.Settings, -1), More: ui.StepBotLevel(env.Settings, 1),
	}, {
		Label: "Rules", Value: rules.Info().Title, Choose: play, Verb: "play",
		About: ui.Sentence(rules.Info().Description) + " Quick play uses these rules too.",
		Less:  withRules(-1), More: withRules(1),
	}}
}
