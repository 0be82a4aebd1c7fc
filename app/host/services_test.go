package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/referee"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// soloPlayer plays a refereed game as the model does.
type soloPlayer struct {
	*testHost
	*player.Player
	game referee.Game
}

func startSolo(h *testHost, services *ui.HostServices, mode engine.Mode) soloPlayer {
	game := must(services.Solo.Deal(h.Context(), mode, "ann"))
	config := player.Config{SendTrack: true}
	config.Name = "ann"
	s := soloPlayer{h, player.SoloFrom(time.Now(), config, game.Setup()), game}
	s.step(player.Countdown, player.Tick{})
	return s
}

func (s soloPlayer) step(after time.Duration, msg player.Msg) {
	time.Sleep(after)
	s.Step(time.Now(), msg)
	s.game.Follow(s.Round())
}

// enoughToScore is more pieces than the well holds, so lines are cleared whatever the deal.
// A marathon with no score is nobody's best.
const enoughToScore = 60

// drop places pieces as a good player would.
func (s soloPlayer) drop(pieces int) soloPlayer {
	game, skilled := s.Round().Game(), bot.New(4, 3, 1)
	for goal := game.Stats().Pieces + pieces; game.Stats().Pieces < goal && !s.Round().Over(); {
		s.step(50*time.Millisecond, player.Tick{})
		if game.Now() >= skilled.Deadline() {
			s.step(0, player.Taps(skilled.Keys(game)))
		}
	}
	return s
}

func (s soloPlayer) finish() (profile.Entry, error) {
	s.step(0, player.Quit{})
	return s.game.Finish(s.Context(), s.Round().Replay())
}

// visitWith returns what a model is given when it comes with these keys.
type visitWith func(keys ...gossh.Signer) (profile.Profile, *ui.HostServices)

// bothWays runs one test in the host's process, and again through a tunnel.
func bothWays(t *testing.T, test func(*testHost, visitWith)) {
	t.Helper()
	t.Run("in process", func(t *testing.T) {
		configs := make(chan app.Config, 1)
		newModel := func(config app.Config) model {
			configs <- config
			return newFakeModel(config)
		}
		inMemoryWith(t, newModel, unchanged, func(h *testHost) {
			test(h, func(keys ...gossh.Signer) (profile.Profile, *ui.HostServices) {
				h.visit("", keys...).see("kitteh")
				config := <-configs
				return config.Profile, config.Host
			})
		})
	})
	t.Run("through a tunnel", func(t *testing.T) {
		inMemory(t, unchanged, func(h *testHost) {
			test(h, func(keys ...gossh.Signer) (profile.Profile, *ui.HostServices) {
				client := h.tunnel(keys...)
				return client.Profile(), client.Services()
			})
		})
	})
}

func (h *testHost) want(ok bool, what string, got any) {
	h.Helper()
	if !ok {
		h.Errorf("want %s, got %+v", what, got)
	}
}

func TestASoloGameReachesTheLeaderboard(t *testing.T) {
	bothWays(t, func(h *testHost, visit visitWith) {
		ctx := h.Context()
		own, services := visit(newKey(1))
		settings := must(own.Settings(ctx))
		settings.Name = "ann"
		must(0, own.SaveSettings(ctx, settings))
		entry := must(startSolo(h, services, engine.Marathon).drop(enoughToScore).finish())
		h.want(entry.Best && entry.Stats.Pieces == enoughToScore && entry.Unranked == "", "a best with all its pieces", entry)

		history := must(own.History(ctx))
		h.want(len(history) == 1 && history[0].ID == entry.ID, "the game in the history", history)
		h.want(must(own.Replay(ctx, entry.ID)).Summary().Stats == entry.Stats, "its replay", entry)
		_, err := own.Replay(ctx, "404")
		h.want(errors.Is(err, profile.ErrNoReplay), "ErrNoReplay", err)

		best, progress := must(own.Best(ctx, engine.Marathon)), must(own.Progress(ctx, engine.Marathon))
		h.want(best.Summary.Stats == entry.Stats && len(progress) == 1, "the game as the best and the progress", best)

		paused := startSolo(h, services, engine.Marathon).drop(20)
		paused.step(0, player.Pause(true))
		paused.step(time.Minute, player.Pause(false))
		later := must(paused.drop(20).finish())
		h.want(later.Paused && later.Stats.Pieces == 40 && later.Unranked != "", "a paused game that is not ranked", later)

		_, guest := visit()
		rows := must(guest.Store.Leaders(ctx, engine.Marathon, 10))
		if len(rows) != 1 || rows[0].Name != "ann" {
			h.Fatalf("the leaderboard is %+v", rows)
		}
		h.want(must(guest.Store.Replay(ctx, rows[0].ReplayID)).Summary().Stats == entry.Stats, "the row's replay", rows)
		h.want(len(must(guest.Store.Ratings(ctx, 10))) == 0, "no ratings", nil)
	})
}

func TestZenIsPutAway(t *testing.T) {
	bothWays(t, func(h *testHost, visit visitWith) {
		own, _ := visit(newKey(1))
		game := engine.New(engine.Setup{Mode: engine.Zen})
		for _, saved := range []profile.ZenGame{must(profile.NewZenGame(game.Position())), nil} {
			must(0, own.SaveZen(h.Context(), saved))
			got := must(own.Zen(h.Context()))
			h.want(bytes.Equal(got, saved), "the saved game", got)
		}
	})
}

func TestEverybodyGetsTheSameDaily(t *testing.T) {
	bothWays(t, func(h *testHost, visit visitWith) {
		_, services := visit(newKey(1))
		_, guest := visit()
		first := startSolo(h, services, engine.Daily).drop(200)
		firstEntry := must(first.finish())
		second := startSolo(h, services, engine.Daily).drop(200)
		secondEntry := must(second.finish())
		h.want(first.game.Unranked() == "" && second.game.Unranked() != "", "a warning for the second attempt", second.game.Unranked())
		h.want(firstEntry.Rank == 1 && secondEntry.Unranked != "", "only the first attempt to rank", []profile.Entry{firstEntry, secondEntry})
		theirs := startSolo(h, guest, engine.Daily)
		defer theirs.game.Abandon()
		h.want(theirs.game.Setup().PieceSeed == first.game.Setup().PieceSeed, "the same seed for a guest", theirs.game.Setup())
	})
}

func TestAGuestHasGamesButNoAccount(t *testing.T) {
	bothWays(t, func(h *testHost, visit visitWith) {
		own, services := visit()
		h.want(services.Account == nil && services.SSH == h.Invite().SSH && services.MaxBots == DefaultLimits.Bots, "a guest's services", services)
		game := startSolo(h, services, engine.Marathon).drop(20)
		must(game.finish())
		must(own.Record(h.Context(), game.Round().Replay()))
		history, rows := must(own.History(h.Context())), must(services.Store.Leaders(h.Context(), engine.Marathon, 10))
		h.want(len(history) == 2 && len(rows) == 0, "two games and no row", history)
	})
}

func TestManagingAnAccount(t *testing.T) {
	bothWays(t, func(h *testHost, visit visitWith) {
		ctx := h.Context()
		own, first := visit(newKey(1))
		theirs, second := visit(newKey(2))
		settings := must(own.Settings(ctx))
		settings.Name = "ann"
		must(0, own.SaveSettings(ctx, settings))
		h.wantError(theirs.SaveSettings(ctx, settings), "ann")
		h.want(must(first.Account.Career(ctx)).Provisional, "a provisional rating", nil)

		code := must(first.Account.LinkCode(ctx))
		preview := must(second.Account.PreviewLink(ctx, code))
		h.want(preview.Name == "ann", "ann's account", preview)
		must(0, second.Account.Link(ctx, code))
		keys := must(first.Account.Keys(ctx))
		h.want(len(keys) == 2, "two keys", keys)
		for _, key := range keys {
			err := first.Account.RemoveKey(ctx, key.ID)
			h.want((err != nil) == key.Current, "only the key in use to stay", err)
		}

		must(0, first.Account.Delete(ctx))
		again, _ := visit(newKey(1))
		h.want(must(again.Settings(ctx)).Name == "", "no name after the deletion", nil)
	})
}

func TestARemoteGameCountsOnlyIfRefereed(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		computer := h.newRemote(newKey(1))
		client := must(computer.connect())
		stalling := startSolo(h, client.Services(), engine.Marathon).drop(20)
		time.Sleep(match.MaxSilence)
		_, err := stalling.finish()
		h.wantError(err, match.Silent.String())

		game := stalling.Round().Replay()
		_, err = client.Profile().Record(h.Context(), game)
		h.wantError(err, "only if the host referees it")
		game.Setup.Mode = engine.Classic
		_, err = client.Profile().Record(h.Context(), game)
		h.want(errors.Is(err, profile.ErrKeptLocally), "no complaint of a ring's game", err)
		game.Setup.Mode = engine.Zen
		must(client.Profile().Record(h.Context(), game))

		onHost, kept := must(client.Profile().History(h.Context())), must(computer.local.History(h.Context()))
		h.want(len(onHost) == 1 && len(kept) == 3, "zen on the host and the rest on the computer", onHost)
	})
}

// ask is ssh with no terminal.
func (h *testHost) ask(command string, keys ...gossh.Signer) (output []byte, err error) {
	session := must(h.login(keys...).NewSession())
	var stderr bytes.Buffer
	session.Stderr = &stderr
	if output, err = session.Output(command); err != nil {
		return output, errors.Join(err, errors.New(stderr.String()))
	}
	return output, nil
}

func TestQueries(t *testing.T) {
	inMemory(t, unchanged, func(h *testHost) {
		services := h.tunnel(newKey(1)).Services()
		best := must(startSolo(h, services, engine.Marathon).drop(enoughToScore).finish())
		worse := must(startSolo(h, services, engine.Marathon).drop(2).finish())

		var row modeRow
		must(0, json.Unmarshal(must(h.ask("leaders Marathon")), &row))
		h.want(row.Rank == 1 && row.Name == "~ann" && row.Lines == best.Stats.Lines, "ann's best", row)
		game := must(replay.Read(bytes.NewReader(must(h.ask("replay " + row.Replay)))))
		h.want(game.Summary().Stats == best.Stats, "its replay", game.Summary())
		h.want(len(must(h.ask("leaders rating"))) == 0, "no ratings", nil)

		for command, reason := range map[string]string{
			"leaders": "one of: rating, ", "leaders classic": "no leaderboard", "replay": "replay ID > FILE",
			"replay nonsense": "no replay", "replay " + worse.ID: "no replay",
		} {
			output, err := h.ask(command, newKey(2))
			h.wantError(err, "status 1")
			h.wantError(err, reason)
			h.want(len(output) == 0, "no output", output)
		}
		must(h.ask("replay "+worse.ID, newKey(1)))
		h.visit("replay "+row.Replay).ends(1, "leave out -t")
	})
}
