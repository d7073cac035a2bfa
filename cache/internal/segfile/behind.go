package segfile

import (
	"io"

	"golang.org/x/sync/errgroup"
)

const bufferBytes = 1 << 20

// behind is a buffered writer that empties one buffer on another goroutine
// while the next one fills. A small file needs no large buffer and no goroutine.
type behind struct {
	filling []byte

	writing errgroup.Group // has the rest until it is waited for
	full    []byte
	out     io.Writer
}

func (b *behind) write(p []byte) error {
	for len(b.filling)+len(p) > bufferBytes {
		room := bufferBytes - len(b.filling)
		b.filling, p = append(b.filling, p[:room]...), p[room:]
		if err := b.writing.Wait(); err != nil {
			return err
		}
		b.full, b.filling = b.filling, b.full[:0]
		b.writing.Go(func() error {
			_, err := b.out.Write(b.full)
			return err
		})
	}
	b.filling = append(b.filling, p...)
	return nil
}

func (b *behind) flush() error {
	if err := b.writing.Wait(); err != nil {
		return err
	}
	_, err := b.out.Write(b.filling)
	b.filling = b.filling[:0]
	return err
}
