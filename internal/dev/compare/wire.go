package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"strconv"
)

// wire is a client that does as little as it can, since it shares the cores
// with the server. It speaks just enough HTTP/1.1, or Redis's protocol.
type wire struct {
	net.Conn
	answers *bufio.Reader
	buffer  []byte
	request func(buffer []byte, n int) []byte
	skip    func(*bufio.Reader) error
}

// wireSide sends what request appends, and reads each answer with skipHTTP or skipRedis.
func wireSide(name string, s *server, request func(buffer []byte, n int) []byte, skip func(*bufio.Reader) error) *side {
	return &side{name: name, servers: []*server{s}, connections: usualConnections, connect: func() (client, error) {
		conn, err := net.Dial("tcp", s.address)
		return &wire{Conn: conn, answers: bufio.NewReaderSize(conn, 64<<10), request: request, skip: skip}, err
	}}
}

func (w *wire) ask(n int) error {
	w.buffer = w.request(w.buffer[:0], n)
	if _, err := w.Write(w.buffer); err != nil {
		return err
	}
	return w.skip(w.answers)
}

// inTurn sends prepared requests round and round.
func inTurn(requests [][]byte) func([]byte, int) []byte {
	return func(buffer []byte, n int) []byte { return append(buffer, requests[n%len(requests)]...) }
}

func httpGet(target string) []byte {
	return []byte("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
}

// skipHTTP passes over an answer of 200 that states its length.
func skipHTTP(r *bufio.Reader) error {
	line, err := r.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 200")) {
		status := string(line)
		rest, _ := r.Peek(r.Buffered()) // what is buffered can always be had
		return fmt.Errorf("answered %s%s", status, rest)
	}
	length := -1
	for err == nil && len(line) > len("\r\n") {
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(digits))); err != nil {
				return err
			}
		}
		line, err = r.ReadSlice('\n')
	}
	if err == nil {
		_, err = r.Discard(length)
	}
	return err
}

func appendRedis(buffer []byte, args ...string) []byte {
	buffer = append(strconv.AppendInt(append(buffer, '*'), int64(len(args)), 10), "\r\n"...)
	for _, arg := range args {
		buffer = append(strconv.AppendInt(append(buffer, '$'), int64(len(arg)), 10), "\r\n"...)
		buffer = append(append(buffer, arg...), "\r\n"...)
	}
	return buffer
}

// skipRedis passes over one reply that is no error.
func skipRedis(r *bufio.Reader) error {
	for pending := 1; pending > 0; pending-- {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return err
		}
		kind := line[0]
		if kind == '-' {
			return fmt.Errorf("answered %s", line)
		}
		if kind != '*' && kind != '$' {
			continue
		}
		length, err := strconv.Atoi(string(line[1 : len(line)-len("\r\n")]))
		switch {
		case err != nil:
			return err
		case length < 0: // nil
		case kind == '*':
			pending += length
		default:
			if _, err := r.Discard(length + len("\r\n")); err != nil {
				return err
			}
		}
	}
	return nil
}
