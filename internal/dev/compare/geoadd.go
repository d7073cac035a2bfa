package main

import (
	"bufio"
	"io"
	"net"

	"golang.org/x/sync/errgroup"
)

const (
	geoKey = "stores"
	// pointsPerGeoadd spares Redis most of the cost of a command.
	pointsPerGeoadd = 100
)

// writeGeoadds writes the commands that give Redis a world's ids and positions. It gets no names.
func (w *world) writeGeoadds(out io.Writer) error {
	buffered := bufio.NewWriterSize(out, 1<<20)
	var args []string
	for from := 0; from < w.points; from += pointsPerGeoadd {
		args = append(args[:0], "GEOADD", geoKey)
		for i := from; i < min(from+pointsPerGeoadd, w.points); i++ {
			p := w.position(i)
			args = append(args, degrees(p.Lng), degrees(p.Lat), string(appendID(nil, i)))
		}
		if _, err := buffered.Write(appendRedis(buffered.AvailableBuffer(), args...)); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// pipeGeoadds sends what write gives, without waiting, and returns once all of the world is loaded.
func pipeGeoadds(redis *server, w *world, write func(io.Writer) error) error {
	conn, err := net.Dial("tcp", redis.address)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.Go(func() error { return write(conn) })
	group.Go(func() (err error) {
		defer func() { _ = conn.Close() }() // also frees the writer after an error
		replies := bufio.NewReader(conn)
		for from := 0; from < w.points && err == nil; from += pointsPerGeoadd {
			err = skipRedis(replies)
		}
		return err
	})
	return group.Wait()
}
