package segfile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func TestWritesOfAnySizeKeepTheirOrderAcrossBuffers(t *testing.T) {
	noise, want := rand.NewChaCha8([32]byte{}), make([]byte, 9*bufferBytes)
	if _, err := noise.Read(want); err != nil {
		t.Fatal(err)
	}
	var got bytes.Buffer
	b, rest := &behind{out: &got}, want
	for _, size := range []int{bufferBytes, 0, 1, bufferBytes - 2, 2, 3*bufferBytes + 7, 100, len(want)} {
		size = min(size, len(rest))
		if err := b.write(rest[:size]); err != nil {
			t.Fatal(err)
		}
		rest = rest[size:]
	}
	if err := b.flush(); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("%d of %d bytes came, or others: %v", got.Len(), len(want), err)
	}
}

// flakyDisk fails one write, and takes all others.
type flakyDisk struct{ writesBefore int }

func (d *flakyDisk) Write(p []byte) (int, error) {
	if d.writesBefore--; d.writesBefore == -1 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestAnyFailedWriteSpoilsTheFile(t *testing.T) {
	const writes = 4 // two full buffers, the rest, and the hash
	for before := range writes {
		w := NewWriter(&flakyDisk{before})
		_, _ = w.Section("a").Write(make([]byte, 2*bufferBytes)) // Finish repeats the error
		if _, err := w.Finish(); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("write %d failed, and Finish gave %v", before+1, err)
		}
	}
}
