package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

// show returns each row as its line and cells, and then the error, if any.
func show(file io.Reader) string {
	var rows []string
	r, err := NewReader(file)
	for err == nil {
		var row Row
		if row, err = r.Next(); err == nil {
			rows = append(rows, fmt.Sprintf("%d:%s", row.Line, bytes.Join(row.Cells, []byte("|"))))
		}
	}
	if !errors.Is(err, io.EOF) {
		rows = append(rows, err.Error())
	}
	return strings.Join(rows, " ")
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
		"a,b\n1,Caf\xe9\n":                           `line 2, column 2: "Caf\xe9" is not UTF-8`,
		"a,b\n1," + strings.Repeat("x", maxRowBytes): "line 2: the row is longer than 1 MiB",
		"a,b\n" + strings.Repeat(",", maxColumns):    "more than 16384 columns",
		packed[:len(packed)-20]:                      "cut short",
		"\xff\xfea\x00":                              "UTF-16",
		"a\x00,\x00":                                 "UTF-16",
		"PK\x03\x04":                                 "Excel workbook",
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
	r, err := NewReader(strings.NewReader(strings.Repeat("\"a \"\"b\"\"\";48,5\n", 200)))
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

func TestCells(t *testing.T) {
	for _, cell := range []string{"", "-", "NaN", "Inf", "1e999", "0x10", "1_0", "1,234.5", "1.2.3", "48 5", "31°N"} {
		if value, ok := Number([]byte(cell)); ok {
			t.Errorf("read %q as %v", cell, value)
		}
	}
	for cell, want := range map[string]bool{"2.02207E+18": true, "2,5E+11": true, "1E+15": true, "1E+2": false, "E+": false, "12E+18": false, "1e18": false} {
		if IsRounded([]byte(cell)) != want {
			t.Errorf("IsRounded(%q) is not %v", cell, want)
		}
	}
	if got := Normalize(" Ｓtop_Länge (緯\ufa01)"); got != "stoplange緯度" {
		t.Errorf("normalised to %q", got)
	}
}
