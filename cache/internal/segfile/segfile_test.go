package segfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
)

var sample = [][2]string{{"a", "one"}, {"empty", ""}, {"b", strings.Repeat("two", 30)}}

func writeSample(t testing.TB) (data []byte, hash string) {
	var file bytes.Buffer
	w := NewWriter(&file)
	for _, section := range sample {
		if _, err := io.WriteString(w.Section(section[0]), section[1]); err != nil {
			t.Fatal(err)
		}
	}
	hash, err := w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), hash
}

func TestSectionsComeBack(t *testing.T) {
	data, hash := writeSample(t)
	sections, claimed, err := Parse(data)
	if err != nil || claimed != hash || len(sections) != len(sample) {
		t.Fatalf("Parse = %q, %s, %v", sections, claimed, err)
	}
	for _, want := range sample {
		if got := sections[want[0]]; string(got) != want[1] || cap(got) != len(got) {
			t.Errorf("section %s = %q, with room for %d", want[0], got, cap(got))
		}
	}
	if err := Verify(t.Context(), bytes.NewReader(data), int64(len(data)), hash); err != nil {
		t.Error(err)
	}
}

func TestEveryFlippedByteAndEveryCutIsNoticed(t *testing.T) {
	data, hash := writeSample(t)
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		if Verify(t.Context(), bytes.NewReader(flipped), int64(len(data)), hash) == nil {
			t.Errorf("byte %d was flipped unnoticed", i)
		}
		if _, _, err := Parse(data[:i]); err == nil {
			t.Errorf("the header check passed a file cut to %d bytes", i)
		}
	}
}

func TestMisuseSpoilsTheFile(t *testing.T) {
	for want, misuse := range map[string]func(*Writer){
		"used once":   func(w *Writer) { w.Section("a"); w.Section("a") },
		"1 to 255":    func(w *Writer) { w.Section(strings.Repeat("a", 256)) },
		"one section": func(w *Writer) { a := w.Section("a"); w.Section("b"); _, _ = a.Write([]byte("late")) },
	} {
		w := NewWriter(io.Discard)
		misuse(w)
		if _, err := w.Finish(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Finish = %v, want %q", err, want)
		}
	}
}

// FuzzParse mends the directory's checksum, to reach the code behind it.
func FuzzParse(f *testing.F) {
	data, _ := writeSample(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		if end := len(data) - trailerBytes; end >= 0 {
			start := min(binary.LittleEndian.Uint64(data[end:]), uint64(end))
			binary.LittleEndian.PutUint64(data[end+8:], xxhash.Sum64(data[start:end]))
		}
		sections, hash, err := Parse(data)
		if err != nil {
			return
		}
		for name, section := range sections {
			if len(section) > len(data)-trailerBytes {
				t.Errorf("section %q reaches into the trailer", name)
			}
		}
		if Verify(t.Context(), bytes.NewReader(data[1:]), int64(len(data)), hash) == nil {
			t.Error("a short file passed")
		}
	})
}

func TestWritesOfAnySizeKeepTheirOrderAcrossBuffers(t *testing.T) {
	noise, want := rand.NewChaCha8([32]byte{}), make([]byte, 9*bufferBytes)
	if _, err := noise.Read(want); err != nil {
		t.Fatal(err)
	}
	var got bytes.Buffer
	b, rest := &asyncWriter{out: &got}, want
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
