package segfile

import (
	"bytes"
	"encoding/binary"
	"io"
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
