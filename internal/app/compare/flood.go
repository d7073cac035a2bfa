package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// floodConnections outnumber the places in the ledger's queue.
const floodConnections = 6000

// flood sends draws at a fixed rate, whether or not earlier ones are answered.
type flood struct {
	drawer *drawer
	tokens []string

	sent, completed, dropped atomic.Int64
	failure                  atomic.Pointer[error]

	all     []net.Conn
	readers sync.WaitGroup
	mu      sync.Mutex
	idle    []net.Conn // a stack, so that few are in use and those stay in the caches
}

func (f *flood) connect() error {
	for range floodConnections {
		conn, err := net.Dial("tcp", f.drawer.servers[0].address)
		if err != nil {
			return err
		}
		f.all = append(f.all, conn)
		f.rest(conn)
		f.readers.Go(func() { f.read(conn) })
	}
	return nil
}

func (f *flood) close() {
	for _, conn := range f.all {
		_ = conn.Close() // all answers are in, or the contest has failed
	}
	f.readers.Wait()
}

func (f *flood) rest(conn net.Conn) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.idle = append(f.idle, conn)
}

func (f *flood) takeIdle() (conn net.Conn) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if last := len(f.idle) - 1; last >= 0 {
		conn, f.idle = f.idle[last], f.idle[:last]
	}
	return conn
}

// offer skips the draws for which no connection is free, so sent tells the rate that it reached.
func (f *flood) offer(perSecond float64, duration time.Duration) error {
	var buffer []byte
	for start, due := time.Now(), 0.0; time.Since(start) < duration; due++ {
		if due > time.Since(start).Seconds()*perSecond {
			time.Sleep(time.Millisecond)
		}
		conn := f.takeIdle()
		if conn == nil {
			continue
		}
		n := int(f.drawer.sent.Add(1) - 1)
		buffer = appendDraw(buffer[:0], nthDraw(n), f.tokens[n%drawingPlayers])
		if _, err := conn.Write(buffer); err != nil {
			return err
		}
		f.sent.Add(1)
	}
	if err := f.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (f *flood) read(conn net.Conn) {
	for answers := bufio.NewReaderSize(conn, 1024); ; f.rest(conn) {
		dropped, err := readDrawOrDrop(answers, f.drawer.toldOfWins)
		switch {
		case err != nil:
			f.failure.CompareAndSwap(nil, &err)
			return
		case dropped:
			f.dropped.Add(1)
		default:
			f.completed.Add(1)
		}
	}
}

// drain waits for the last answers.
func (f *flood) drain() error {
	for start := time.Now(); f.completed.Load()+f.dropped.Load() < f.sent.Load(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			return errors.New("some draws were never answered")
		}
	}
	return nil
}

// readDrawOrDrop takes a 503 only if it says overloaded, and when to come back.
func readDrawOrDrop(r *bufio.Reader, wins *atomic.Int64) (dropped bool, err error) {
	const status = "HTTP/1.1 503"
	if start, _ := r.Peek(len(status)); string(start) != status { // readDraw meets the same error
		return false, readDraw(r, wins)
	}
	for retryAfter := false; ; {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return false, err
		}
		retryAfter = retryAfter || bytes.HasPrefix(line, []byte("Retry-After: "))
		if line[0] != '{' {
			continue
		}
		if !retryAfter || !bytes.Contains(line, []byte(`"code":"overloaded"`)) {
			return false, fmt.Errorf("answered %s", line)
		}
		return true, nil
	}
}
