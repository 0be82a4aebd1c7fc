package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// rejoinTime is how soon a room can be joined again after its host has died.
const rejoinTime = 15 * time.Second

var errSlowRejoin = errors.New("could not be joined again in time")

// checkRejoin has a newcomer ask for each room, from the moment that a host died.
func checkRejoin(ctx context.Context, lobby string, rooms int, died time.Time) error {
	ctx, cancel := context.WithDeadline(ctx, died.Add(absence))
	defer cancel()
	waits := make([]time.Duration, rooms)
	errs := make([]error, rooms)
	var newcomers sync.WaitGroup
	for i := range rooms {
		newcomers.Go(func() {
			errs[i] = enterRoom(ctx, lobby, proto.Name(fmt.Sprint(namePrefix, "new", i)), roomName(i))
			waits[i] = time.Since(died)
		})
	}
	newcomers.Wait()
	return judgeRejoin(waits, errs)
}

// judgeRejoin takes how long each room's newcomer tried, and why they failed if they did.
func judgeRejoin(waits []time.Duration, errs []error) error {
	log.Printf("  the last room was joined again after %.1f s", slices.Max(waits).Seconds())
	for i, wait := range waits {
		if errs[i] != nil || wait > rejoinTime {
			return errors.Join(fmt.Errorf("%s %w: it was tried for %.1f s", roomName(i), errSlowRejoin, wait.Seconds()), errs[i])
		}
	}
	return nil
}

// enterRoom returns once it is in a room. It asks as a watcher, so that it changes no game.
func enterRoom(ctx context.Context, lobby string, name proto.Name, room string) error {
	var asking sync.WaitGroup
	defer asking.Wait()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	conn, err := dial(ctx, lobby)
	if err != nil {
		return err
	}
	asking.Go(func() {
		var lines []byte
		for _, message := range []proto.Message{
			proto.AskMore, proto.ClientLevel(2), proto.Join{Intent: proto.Idle},
			proto.Intro{Port: network.AddrPort(conn.LocalAddr()).Port(), Name: name},
		} {
			lines = message.Append(lines)
		}
		for more := true; more; more = sleep(ctx, time.Second/2) {
			_, _ = conn.Write(proto.Join{Intent: proto.Watch, Room: room}.Append(lines)) // The reader meets any error too.
			lines = nil
		}
	})
	reader := proto.NewReader(conn, proto.FromLobby)
	for {
		message, err := reader.Read()
		if view, _ := message.(proto.Room); err != nil || view.Name == room {
			return err
		}
	}
}
