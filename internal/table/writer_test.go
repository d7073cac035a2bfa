package table

import (
	"encoding/csv"
	"errors"
	"strings"
	"testing"
)

func TestWriter(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out)
	w.Int(-5)
	w.Float(-0.0000001)
	if err := errors.Join(w.Row("", "=1+1", "-5", "\t@x", "a;=b", `say "hi"`), w.Row("'t", "＝1"), w.Flush()); err != nil {
		t.Fatal(err)
	}
	if want := "-5,-0.0000001,,'=1+1,'-5,\"'\t@x\",\"a;=b\",\"say \"\"hi\"\"\"\n't,'＝1\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func FuzzTextIsNoFormulaAndComesBack(f *testing.F) {
	for _, seed := range []string{"", "=1+1", "'=1", "''+1", "'", " =1", "@a,\"b\"\nc", "红包"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "") // encoding/csv drops it before LF
		var out strings.Builder
		w := NewWriter(&out)
		if err := errors.Join(w.Row(text, "end"), w.Flush()); err != nil {
			t.Fatal(err)
		}
		cells, err := csv.NewReader(strings.NewReader(out.String())).Read()
		if err != nil || strings.IndexAny(strings.TrimSpace(cells[0]), "=+-@") == 0 || string(Unguard([]byte(cells[0]))) != text {
			t.Errorf("%q was written as %q: %v", text, out.String(), err)
		}
	})
}
