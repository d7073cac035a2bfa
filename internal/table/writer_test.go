package table

import (
	"encoding/csv"
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWriter(t *testing.T) {
	for format, want := range map[string]string{
		"csv": "\ufeffa,b,c\n-5,-0.0000001,\n'=1+1,'-5,\"'\t@x\"\n\"a;=b\",\"say \"\"hi\"\"\",'＝1\n",
		"json": `{"rows":[
{"a":-5,"b":-0.0000001,"c":""},
{"a":"=1+1","b":"-5","c":"\t@x"},
{"a":"a;=b","b":"say \"hi\"","c":"＝1"}
]}
`,
	} {
		var out strings.Builder
		w, err := NewWriter(&out, format, "rows", []string{"a", "b", "c"})
		if err != nil {
			t.Fatal(err)
		}
		w.Int(-5)
		w.Float(-0.0000001)
		for _, cells := range [][]string{{""}, {"=1+1", "-5", "\t@x"}, {"a;=b", `say "hi"`, "＝1"}} {
			w.Text(cells...)
			err = errors.Join(err, w.EndRow())
		}
		if err := errors.Join(err, w.Finish()); err != nil || out.String() != want {
			t.Errorf("got %q (%v), want %q", out.String(), err, want)
		}
	}
}

func FuzzTextIsNoFormulaAndComesBack(f *testing.F) {
	for _, seed := range []string{"", "=1+1", "'=1", "''+1", "'", " =1", "@a,\"b\"\nc", "红包"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "") // encoding/csv drops it before LF
		var out strings.Builder
		w, err := NewWriter(&out, "csv", "rows", []string{text, "end"})
		if err := errors.Join(err, w.Finish()); err != nil {
			t.Fatal(err)
		}
		cells, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(out.String(), "\ufeff"))).Read()
		if err != nil || strings.IndexAny(strings.TrimSpace(cells[0]), "=+-@") == 0 || string(Unguard([]byte(cells[0]))) != text {
			t.Errorf("%q was written as %q: %v", text, out.String(), err)
		}
	})
}

func TestExportsComeBackUnchanged(t *testing.T) {
	texts := []string{"2022072512345928259", "00123", "1.0", "=1+1", "'=1", `="a"`, "红包 <&>", "a\r\nb", "_x0041_", `a\"b`, "a|b;c", "'t Zandt"}
	for _, format := range []string{"csv", "xlsx"} {
		var out strings.Builder
		w, err := NewWriter(&out, format, "rows", []string{"text", "number"})
		must(t, err)
		for _, text := range texts {
			w.Text(text)
			w.Float(-0.0000001)
			must(t, w.EndRow())
		}
		must(t, w.Finish(), w.Close())
		f, err := Open(strings.NewReader(out.String()), Options{})
		must(t, err)
		rows, err := f.Rows()
		must(t, err)
		for i, text := range append([]string{"text"}, texts...) {
			row, err := rows.Next()
			if number, _ := Number(row.Cell(1)); err != nil || string(Unguard(row.Cell(0))) != text || i > 0 && number != -0.0000001 {
				t.Errorf("%s: %q came back as %q (%v)", format, text, row.Cells, err)
			}
		}
		must(t, f.Close())
	}
}

func TestAFullSheetIsRefusedBeforeWriting(t *testing.T) {
	var out strings.Builder
	w, err := NewWriter(&out, "xlsx", "rows", []string{"a"})
	must(t, err)
	defer w.Close()
	w.encoder.(*xlsxEncoder).rows = excelize.TotalRows - 1
	must(t, w.EndRow())
	if err := w.EndRow(); !errors.Is(err, errSheetFull) || out.Len() > 0 {
		t.Errorf("got %v after %d bytes", err, out.Len())
	}
}
