package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/creack/pty"
)

// localProgram is a program on a pseudo-terminal.
type localProgram struct {
	process
	*terminal
	pty *os.File
}

// startLocal returns once the program shows the cue.
func startLocal(ctx context.Context, binary string, ready cue, args ...string) (*localProgram, error) {
	p, err := newProcess(ctx, binary, args...)
	if err != nil {
		return nil, err
	}
	program, err := p.startInTerminal(usualWindow)
	if err != nil {
		return nil, err
	}
	if err := program.await(ready); err != nil {
		program.close()
		return nil, err
	}
	return program, nil
}

func (p process) startInTerminal(size window) (*localProgram, error) {
	file, err := pty.StartWithSize(p.Cmd, &pty.Winsize{Cols: uint16(size.columns), Rows: uint16(size.rows)})
	if err != nil {
		p.close()
		return nil, err
	}
	return &localProgram{p, newTerminal(file, file), file}, nil
}

func (p *localProgram) close() {
	p.process.close()
	_ = p.pty.Close()
}

func measureLocal(ctx context.Context, c config) (all result, err error) {
	for _, measure := range []func(context.Context, config) (result, error){localKeys, localStart, localIdle} {
		r, err := measure(ctx, c)
		if err != nil {
			return nil, err
		}
		all = append(all, r...)
	}
	return all, nil
}

func localKeys(ctx context.Context, c config) (result, error) {
	program, err := startLocal(ctx, c.binary, pieceInPlay, "sprint")
	if err != nil {
		return nil, err
	}
	defer program.close()
	keys := playAll(ctx, []terminalPlayer{{sprinter, program.terminal}}, c.duration)
	if len(keys) == 0 {
		return nil, errNoKeys
	}
	return keys.summary(), nil
}

// localStart times the way to the menu, as for a first visit.
func localStart(ctx context.Context, c config) (result, error) {
	starts := make(delays, 20)
	for i := range starts {
		began := time.Now()
		program, err := startLocal(ctx, c.binary, menuShown)
		if err != nil {
			return nil, err
		}
		starts[i] = time.Since(began)
		program.close()
	}
	return result{{starts.percentile(50), "start-ms"}}, nil
}

func localIdle(ctx context.Context, c config) (result, error) {
	program, err := startLocal(ctx, c.binary, menuShown)
	if err != nil {
		return nil, err
	}
	defer program.close()
	sleep(ctx, time.Second)
	received := program.bytesReceived()
	before, beforeErr := program.resources()
	sleep(ctx, c.duration)
	after, afterErr := program.resources()
	return result{
		{after.cpuSince(before), "idle-cpu%"}, {float64(program.bytesReceived() - received), "idle-B"}, {after.memory, "idle-MiB"},
	}, errors.Join(beforeErr, afterErr)
}
