package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/proto"
)

// measureLobby has 2011 clients arrive over five seconds and ping once a second.
// Pongs are timed once everybody is in.
func measureLobby(ctx context.Context, c config) (result, error) {
	const arrival, settling = 5 * time.Second, 2 * time.Second
	host, err := startHost(ctx, c)
	if err != nil {
		return nil, err
	}
	defer host.close()
	baseMemory, err := host.steadyMemory()
	if err != nil {
		return nil, err
	}

	from := time.Now().Add(arrival + settling)
	until := from.Add(c.duration)
	pongs := make([]delays, c.players)
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()
	var clients errgroup.Group
	for i := range pongs {
		clients.Go(func() error {
			sleep(ctx, arrival*time.Duration(i)/time.Duration(c.players))
			conn, err := dial(connected, host.lobby)
			if err != nil {
				return err
			}
			pongs[i], err = ping(conn, proto.Name(fmt.Sprint("cat", i)), from, until)
			return err
		})
	}
	sleep(ctx, time.Until(from))
	var clientErr error
	spent, err := host.costOf(c.players, baseMemory, func() { clientErr = clients.Wait() })
	if err := errors.Join(clientErr, err); err != nil {
		return nil, err
	}
	all := slices.Concat(pongs...)
	if len(all) == 0 {
		return nil, errors.New("no ping was timed; give a longer -duration")
	}
	return append(all.summary(), spent.summary()...), nil
}

// ping enters the lobby, and times the pings that it sends between from and until.
func ping(conn net.Conn, name proto.Name, from, until time.Time) (d delays, err error) {
	_ = conn.SetDeadline(until.Add(timeout))
	if _, err := conn.Write(proto.Intro{Port: 1, Name: name}.Append(nil)); err != nil {
		return nil, err
	}
	reader := proto.NewReader(conn, proto.FromLobby)
	for sent := time.Now(); sent.Before(until); sent = time.Now() {
		if _, err := conn.Write(proto.Ping.Append(nil)); err != nil {
			return nil, err
		}
		for msg := proto.Message(nil); msg != proto.Pong; {
			if msg, err = reader.Read(); err != nil {
				return nil, err
			}
		}
		if sent.After(from) {
			d = append(d, time.Since(sent))
		}
		time.Sleep(min(time.Until(sent.Add(time.Second)), time.Until(until)))
	}
	return d, nil
}
