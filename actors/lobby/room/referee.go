package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/proto"
)

// referee plays the running game's tracks, and says who is out and who has won. In a
// game that is not refereed it takes that from the players' reports.
type referee struct{ *state }

// clock includes the time for which the host was frozen, because the players' clocks ran on.
func (r referee) clock() time.Duration { return r.now + r.game.frozen }

func (r referee) tick() { r.apply(r.game.tracks.Tick(r.clock())) }

func (r referee) takeTrack(m *member, track proto.Track) {
	if e := m.entry; e != nil && e.tracked() && r.game.running() {
		r.apply(r.game.tracks.Play(r.clock(), e.seat, track.Chunk))
	}
}

// takeReport ends a player's game. Only a game that is not refereed believes the report.
func (r referee) takeReport(m *member, report proto.Report) {
	if !m.playing() {
		return
	}
	switch g, e := r.game, m.entry; {
	case g.stopped:
		r.finish(e)
	case g.refereed:
		r.apply(g.tracks.Resign(r.clock(), e.seat))
	case report.Won && g.won:
		r.disputeWin()
		r.finish(e)
	default:
		r.believe(e, report)
	}
}

// remove takes a player who has gone out of the game, which they lose.
func (r referee) remove(m *member) {
	if !m.playing() {
		return
	}
	g, e := r.game, m.entry
	if m.HostBot && g.people() <= 1 {
		r.stop("A bot was taken out of it.") // Otherwise removing bots would win the game.
	}
	if g.refereed {
		r.apply(g.tracks.Remove(r.clock(), e.seat))
	}
	r.takeReport(m, proto.Report{})
	if e.Endpoint.Hosted {
		r.emit(CutLinks{g.id, e.Endpoint.Address})
	}
}

func (r referee) apply(events []match.Event) {
	g := r.game
	for _, event := range events {
		if accepted, ok := event.(match.Accepted); ok {
			broadcaster(r).addChunk(g.entries[accepted.Seat], accepted.Chunk)
		} else if g.refereed {
			r.enforce(event)
		}
	}
}

func (r referee) enforce(event match.Event) {
	switch g := r.game; event := event.(type) {
	case match.Penalty:
		r.emit(Penalty{g.entries[event.To].Endpoint.Address, g.entries[event.From].Name, event.Lines})
	case match.Out:
		e := g.entries[event.Seat]
		r.knockOut(e, event.By, event.Failure.String())
		if m := r.members.seatOf(e); m != nil && event.Cause == match.Failed {
			r.tell(m, "You lost that game. "+event.Failure.String())
		}
	case match.Placed:
		r.place(g.entries[event.Seat], event.Place, event.Won)
	case match.Ended:
		if event.Stopped {
			r.stop("It was paused for too long, or had more moves than the host can keep.")
		}
	}
}

func (r referee) believe(e *entry, report proto.Report) {
	g := r.game
	if !e.tracked() {
		e.stats = engine.Stats{Sent: report.Sent, Pieces: report.Pieces}
	}
	if report.Won && len(g.entries) > 1 {
		r.place(e, 1, true)
	} else {
		by := proto.Nobody
		if attacker := g.entryNamed(report.By); attacker != nil && attacker != e {
			by = attacker.seat
		}
		r.knockOut(e, by, "")
		// If the last two lose together, they share second place.
		r.place(e, max(len(g.entries)-g.losers(), min(len(g.entries), 2)), false)
	}
	// A player's game does not begin until they are linked to a neighbour.
	r.infer2011Place(report.By != "" || e.tracked() && e.lasted > 0)
	if g.decided() {
		g.endBy = min(g.endBy, r.now+ReturnTimeout)
	}
}

// infer2011Place places a 2011 client, which reports nothing, if the others' places leave
// no doubt. Unless the ring was linked, it may never have come to the game.
func (r referee) infer2011Place(linked bool) {
	g := r.game
	unplaced := slices.DeleteFunc(slices.Clone(g.entries), func(e *entry) bool { return e.place > 0 })
	switch {
	case len(unplaced) != 1 || unplaced[0].Level > 0:
	case !g.won && linked:
		r.place(unplaced[0], 1, true)
	case g.won && len(g.entries) == 2:
		r.place(unplaced[0], 2, false)
	}
}

// disputeWin takes back a win that was only reported, and stops the game.
func (r referee) disputeWin() {
	g := r.game
	for _, e := range g.entries {
		if e.won {
			e.won, e.place = false, 0
			e.standing.Wins--
		}
	}
	g.won, g.endBy = false, proto.Never
	r.stop("Its players do not agree on who won.")
}

// playsOn reports whether a track shows that its player is still in the game.
func (r referee) playsOn(e *entry) bool {
	g := r.game
	return e.playing && e.tracked() && r.clock()-g.startedAt-g.tracks.Game(e.seat).Now() < match.MaxSilence
}

func (r referee) knockOut(e *entry, by int, failure string) {
	e.knockedOutBy = by
	broadcaster(r).addVerdict(proto.Out{Seat: e.seat, By: by, Failure: failure})
	r.finish(e)
}

func (r referee) place(e *entry, place int, won bool) {
	e.place, e.won = place, won
	if won {
		r.game.won = true
		e.standing.Wins++
	}
	broadcaster(r).addVerdict(proto.Placed{Seat: e.seat, Place: place, Won: won})
	r.finish(e)
}

// finish notes a player's figures, and begins to wait for their Return.
func (r referee) finish(e *entry) {
	g := r.game
	r.unsent.view = true
	if !e.playing {
		return
	}
	e.playing, e.lasted = false, max(r.now-g.startedAt-firstPieceDelay, 0)
	if board := g.tracks.Game(e.seat); e.tracked() {
		e.stats, e.lasted = board.Stats(), board.Now()
	}
	if m := r.members.seatOf(e); m != nil {
		m.due = r.now + ReturnTimeout
		if m.Level == 1 && m.Connected {
			r.unsent.arrivals.Add(m) // They now need the others' boards.
		}
	}
	if e.IsPerson() {
		r.setPaused(false)
	}
}

// pause lets the one person of a game stop the host's bots. Their own game has
// already stopped, so a refusal sets it going again.
func (r referee) pause(m *member, paused bool) {
	switch g := r.game; {
	case !m.playing():
	case g.refereed && m.IsPerson() && count(g.entries, func(e *entry) bool { return !e.HostBot }) == 1:
		r.setPaused(paused)
	case paused:
		r.send(m, proto.Pause{})
	}
}

func (r referee) setPaused(paused bool) {
	g := r.game
	if g.paused == paused {
		return
	}
	g.paused = paused
	for _, m := range r.members.seats {
		if m.HostBot && m.playing() {
			r.send(m, proto.Pause{Paused: paused})
		}
	}
	r.apply(g.tracks.Pause(r.clock(), paused))
}

// stop ends the running game with no loser.
func (r referee) stop(reason string) {
	g := r.game
	if g.stopped || g.won {
		return
	}
	g.stopped, g.endBy = true, min(g.endBy, r.now+ReturnTimeout)
	g.unrated = "A game that was stopped is unrated."
	r.unsent.view = true
	g.tracks.Stop(r.clock())
	r.placeThoseOut()
	broadcaster(r).flush()
	for _, m := range r.members.seats {
		if !m.playing() || !m.Connected {
			continue
		}
		if m.IsPerson() {
			r.tell(m, "The game was stopped, and nobody lost it. "+reason)
		}
		if m.Level >= 2 {
			r.send(m, proto.Stop)
		} else {
			r.send(m, proto.GiveUp)
		}
	}
}

// placeThoseOut gives the places that waited only for other tracks to catch up. Without
// them, leaving at once would keep a loss to bots out of a player's history.
func (r referee) placeThoseOut() {
	for _, e := range r.game.entries {
		if r.game.refereed && !e.playing && e.place == 0 && e.team == 0 {
			e.place = count(r.game.entries, func(other *entry) bool { return other.playing || other.lasted >= e.lasted })
		}
	}
}
