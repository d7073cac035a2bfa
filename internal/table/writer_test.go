package table

import (
	"encoding/csv"
	"errors"
	"strings"
	"testing"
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
