package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/redrain/redrain/internal/message"
)

// show returns each row as its line and cells, and then the error or the warnings.
func show(file io.Reader) string { return showWith(file, Options{}) }

func showWith(file io.Reader, o Options) string {
	f, err := Open(file, o)
	if err != nil {
		return textOf(err)
	}
	defer f.Close()
	var rows []string
	r, err := f.Rows()
	for err == nil {
		var row Row
		if row, err = r.Next(); err == nil {
			rows = append(rows, fmt.Sprintf("%d:%s", row.Line, bytes.Join(row.Cells, []byte("|"))))
		}
	}
	if !errors.Is(err, io.EOF) {
		rows = append(rows, textOf(err))
	}
	for _, warning := range f.Warnings() {
		rows = append(rows, textOf(warning))
	}
	return strings.Join(rows, " ")
}

// textOf withholds the text of an error or a warning that has no code, which fails the test that expects it.
func textOf(err error) string {
	if message.Of(err).Code == "" {
		return fmt.Sprintf("(no code: %x)", err)
	}
	return err.Error()
}

func gzipped(t *testing.T, text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal("could not pack")
	}
	return packed.String()
}

func TestReader(t *testing.T) {
	for file, want := range map[string]string{
		"":                                     "",
		"a,b\n1,2":                             "1:a|b 2:1|2",
		"\ufeff\"a\";b\r\n\r\n;\r\n1,5;2,5":    "1:a|b 4:1,5|2,5",
		"a\tb, c\r1\t2, 3\r":                   "1:a|b, c 2:1|2, 3",
		"1,5;2,5\n3,5;4,5\n":                   "1:1,5|2,5 2:3,5|4,5",
		"a;b,c\n1,2\n":                         "1:a;b|c 2:1|2",
		"code\nA,B\n":                          "1:code 2:A|B",
		"a,b\n\"x\r\n\"\"y\"\"\", \"z,\" \n3,": "1:a|b 2:x\r\n\"y\"|z, 4:3|",
		"a,b\n12\" Pizza,\"Joe\" Diner\n":      "1:a|b 2:12\" Pizza|\"Joe\" Diner",
		"a|b\n1,5|2,5\n":                       "1:a|b 2:1,5|2,5",
		"Stores, March\n\na;b\n1;2\n":          "1:Stores, March 3:a|b 4:1|2",
		"[Draft] <Stores>\na,b\n":              "1:[Draft] <Stores> 2:a|b",
		"\ufeffsep=;\r\na,b;c\r\n":             "2:a,b|c",
		"a,b\r\n1,2\r\n\x1a":                   "1:a|b 2:1|2",
		"a,b\n\ufeff1\u200b,\u00a02\u3000":     "1:a|b 2:1|2",
		`="007","=""008""",=1+1`:               "1:007|008|=1+1",
		`"say \"hi\", Jo","12\"",x`:            `1:say "hi", Jo|12"|x`,
		`"The "Best" Diner, NY","C:\",x`:       `1:The "Best" Diner, NY|C:\|x`,
		"'a','b'\n'Jo''s, NY',2\n":             "1:a|b 2:Jo's, NY|2",
		"a,b\n's-Hertogenbosch,'t Zandt":       "1:a|b 2:'s-Hertogenbosch|'t Zandt",
		gzipped(t, "\ufeffa,b\n"):              "1:a|b",
	} {
		if got := show(strings.NewReader(file)); got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func TestReaderRefuses(t *testing.T) {
	packed := gzipped(t, strings.Repeat("é,b\n", 100_000))
	for file, want := range map[string]string{
		"a,b\n1,\"x\n2,y\n":                          "line 2 of the file: column 2: a quotation mark is never closed",
		"a,b\n1,\"x\n2,\"y\"\n":                      "line 2 of the file: column 2: text follows",
		"a,b\n1," + strings.Repeat("x", maxRowBytes): "line 2: the row is longer than 1 MiB",
		"a,b\n" + strings.Repeat(",", maxColumns):    "more than 16384 columns",
		"\xd0\xcf\x11\xe0":                           "legacy Excel workbook",
		"PK\x03\x04":                                 "damaged or cut short",
		"\x89PNG\x00\x00\x00\x00":                    "binary",
		"\n<html><table>":                            "HTML or XML",
		`<?xml version="1.0"?>`:                      "HTML or XML",
		packed[:len(packed)-20]:                      "cut short",
		`{"type":"FeatureCollection"}`:               "JSON",
	} {
		if got := show(strings.NewReader(file)); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %.200q, want %q", file, got, want)
		}
	}
}

func FuzzRowsDoNotDependOnHowBytesArrive(f *testing.F) {
	for _, seed := range []string{"1,2\r\n3,4\r5,6\n", "\"x\"\"\r\n\" ,\"\"\n", "\"a\" b,c\n\"d", "\"a,\"b"} {
		f.Add(seed)
	}
	// Bytes arrive one at a time only after the sample.
	start := strings.Repeat("a,"+strings.Repeat("b", 1021)+"\n", sampleBytes/1024)
	f.Fuzz(func(t *testing.T, text string) {
		whole, trickled := show(strings.NewReader(start+text)), show(io.MultiReader(strings.NewReader(start), iotest.OneByteReader(strings.NewReader(text))))
		if whole != trickled {
			t.Errorf("%q ends in %q or in %q", text, whole[len(whole)-60:], trickled[len(trickled)-60:])
		}
	})
}

func TestRowsAndNumbersAllocateNothing(t *testing.T) {
	f, err := Open(strings.NewReader(strings.Repeat("\"a \"\"b\"\"\";48,5\n", 200)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := f.Rows()
	if err != nil {
		t.Fatal(err)
	}
	allocations := testing.AllocsPerRun(100, func() {
		row, err := r.Next()
		if value, _ := Number(row.Cell(1)); err != nil || value != 48.5 {
			t.Fatal(value, err)
		}
	})
	if allocations > 0 {
		t.Errorf("a row costs %v allocations", allocations)
	}
}

func BenchmarkRows(b *testing.B) {
	file := "id,name,lat,lng\n" + strings.Repeat("store-0012345,人民广场店,31.2304162,121.4737013\n", 200_000)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		f, err := Open(strings.NewReader(file), Options{})
		must(b, err)
		rows, err := f.Rows()
		for err == nil {
			_, err = rows.Next()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}

func TestACellEndsAtItsFirstSeparatorOrLineEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		p, data := csvParser{separator: ",;\t|"[random.IntN(4)]}, make([]byte, random.IntN(80))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		want := slices.IndexFunc(append(data, '\n'), p.endsCell)
		if got := p.plainSize(data); got != want {
			t.Fatalf("%q with %q ends at %d, want %d", data, p.separator, got, want)
		}
	}
}
