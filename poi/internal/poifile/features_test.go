package poifile

import (
	"strings"
	"testing"
)

func TestFeaturesKnowTheirLinesInsideAndBeyondTheSample(t *testing.T) {
	r, err := Open(strings.NewReader(strings.Repeat("\n"+record+"\n", maxSampleRows+2)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	for range maxSampleRows + 2 {
		if row, err := r.Next(); err != nil || r.StartLine(row.Line) != 2*row.Line {
			t.Fatalf("feature %d is not on line %d: %v", row.Line, 2*row.Line, err)
		}
	}
}

func TestDistrictsLoseOnlyTheZeroOfAWholeNumber(t *testing.T) {
	for written, want := range map[string]string{"310101.0": "310101", "01.10": "01.10", "A1.0": "A1.0", "#N/A": ""} {
		r, err := Open(strings.NewReader("lat,lng,adcode\n48.5,2.25,"+written), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
		if row, err := r.Next(); err != nil || string(row.District) != want {
			t.Errorf("%s gave %q, %v; want %q", written, row.District, err, want)
		}
	}
}

func TestAWrappedListThatIsCutShortIsRefused(t *testing.T) {
	file := `{"note":"a \"b\"","data":{"list":[` + record + `,` + record + `],"n":2},"ok":true}`
	for size := range len(file) {
		if got := describe(t, file[:size], Options{}); strings.HasSuffix(got, "$") {
			t.Errorf("%s was read as %s", file[:size], got)
		}
	}
}
