package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"
)

// floodConnections outnumber the places in the ledger's queue.
const floodConnections = 6000

// flood sends draws at a fixed rate, whether or not earlier ones are answered.
// It is one goroutine on bare sockets, to leave the server what it can of the cores.
type flood struct {
	drawer  *drawer
	tokens  []string
	sockets *sockets

	sent, completed, dropped int64

	idle    []int          // a stack, so that few are in use and those stay in the caches
	partial map[int][]byte // answers of which only a part has come
	request []byte
}

// withFlood connects, lets use offer its draws, and waits for the last answers.
func withFlood(d *drawer, use func(*flood) error) (err error) {
	f := &flood{drawer: d, partial: map[int][]byte{}}
	if f.tokens, err = playerTokens(); err != nil {
		return err
	}
	if f.sockets, err = openSockets(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.sockets.close()) }()
	for range floodConnections {
		socket, err := f.sockets.dial(d.servers[0].address)
		if err != nil {
			return err
		}
		f.idle = append(f.idle, socket)
	}
	if err := use(f); err != nil {
		return err
	}
	return f.drain()
}

// offer skips the draws for which no connection is free, so sent tells the rate that it reached.
func (f *flood) offer(perSecond float64, duration time.Duration) error {
	for start, due := time.Now(), 0.0; time.Since(start) < duration; time.Sleep(time.Millisecond) {
		if err := f.sockets.receive(f.take); err != nil {
			return err
		}
		for now := time.Since(start).Seconds(); due < now*perSecond; due++ {
			if err := f.send(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *flood) send() error {
	last := len(f.idle) - 1
	if last < 0 {
		return nil
	}
	socket, n := f.idle[last], int(f.drawer.sent.Add(1)-1)
	f.idle, f.sent = f.idle[:last], f.sent+1
	f.request = appendDraw(f.request[:0], nthDraw(n), f.tokens[n%drawingPlayers])
	return f.sockets.send(socket, f.request)
}

// take counts an answer once it is whole. A 503 must say overloaded, and when to come back.
func (f *flood) take(socket int, answer []byte) error {
	if len(answer) == 0 { // the server has closed it, as it may one that has long been idle
		f.idle = slices.DeleteFunc(f.idle, func(idle int) bool { return idle == socket })
		return nil
	}
	if start, ok := f.partial[socket]; ok {
		answer = append(start, answer...)
		delete(f.partial, socket)
	}
	has := func(text string) bool { return bytes.Contains(answer, []byte(text)) }
	switch {
	case !bytes.HasSuffix(answer, []byte("}\n")):
		f.partial[socket] = bytes.Clone(answer)
		return nil
	case has("HTTP/1.1 503") && has("\nRetry-After: ") && has(`"code":"overloaded"`):
		f.dropped++
	case has("HTTP/1.1 200") && has(`"result":"won"`):
		f.completed++
		f.drawer.toldOfWins.Add(1)
	default:
		return fmt.Errorf("answered %s", answer)
	}
	f.idle = append(f.idle, socket)
	return nil
}

func (f *flood) drain() error {
	for start := time.Now(); f.completed+f.dropped < f.sent; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			return errors.New("some draws were never answered")
		}
		if err := f.sockets.receive(f.take); err != nil {
			return err
		}
	}
	return nil
}
